import type { InferredOptionTypes } from 'yargs';
import { UsageError } from '../errors.js';
import { fixOptionsOf } from '../fix-flags.js';
import type { InputError } from '../languages/language.js';
import { encode } from '../project/encoding.js';
import type { RunResult } from '../run/results.js';
import type { RunOptions } from '../run/run.js';
import {
  FIX_OPTIONS,
  FLAG,
  REPORT_OPTIONS,
  SERVER_OPTIONS,
  single,
  WALK_OPTIONS,
} from './options.js';
import { finish } from './output.js';
import { forbidReadOnly, printDiff, writePatches } from './patches.js';
import { openSession, STDIN, type Session } from './session.js';
import { writeAndVerify } from './verify.js';

/** The options of the commands that write. */
export const WRITE_OPTIONS = {
  'dry-run': { ...FLAG, describe: 'Write nothing. Print a diff, and the report on standard error' },
  verify: {
    ...single('verify'),
    describe: 'Start the server with this command, and keep the patch only if it agrees',
  },
  ...REPORT_OPTIONS,
  ...WALK_OPTIONS,
  ...FIX_OPTIONS,
  ...SERVER_OPTIONS,
} as const;

/** What `fix` and `add` share: gets patches from `run`, writes or shows them, and reports. */
export async function runAndWrite(
  args: InferredOptionTypes<typeof WRITE_OPTIONS>,
  paths: readonly string[],
  run: (session: Session, options: RunOptions) => Promise<RunResult>,
): Promise<void> {
  const { verify, url, header, stdio, timeout, exclude, format, 'dry-run': dryRun } = args;
  const options = fixOptionsOf(args);
  if (verify !== undefined && (dryRun || stdio !== undefined || paths.includes('-'))) {
    throw new UsageError(
      '--verify needs files to patch. It does not go with --dry-run, --stdio or "-".',
    );
  }
  if (verify === undefined && (url ?? stdio) !== undefined && (!dryRun || paths.length > 0)) {
    throw new UsageError(
      'A running server cannot be written to. Add --dry-run to see the fix of its list, or name its source files alone, with --verify to ask the server.',
    );
  }

  const session = openSession(verify === undefined ? { ...args, paths } : { paths, exclude });
  const errors: InputError[] = [];
  const forbids = forbidReadOnly(session, errors);
  let result = await run(session, { ...options, fix: true, forbids });
  result = { ...result, errors: [...result.errors, ...errors] };

  if (dryRun) await printDiff(session, result.patches);
  else if (session.stream) printDocument(session, result);
  else if (verify === undefined || result.patches.every(({ tools }) => tools.length === 0))
    result = writePatches(session, result);
  else result = await writeAndVerify(session, result, verify, { url, header, timeout });

  // What came from standard input or a server changes no file.
  if (session.stream) result = { ...result, patches: [] };
  const stream = dryRun || session.stream ? process.stderr : process.stdout;
  const mode = dryRun ? 'dry-run' : 'fix';
  finish({ ...result, mode, sources: session.sources }, format, stream);
}

/** A filter passes on what it could not fix, and nothing of what it could not read. */
function printDocument({ disk }: Session, { errors, patches }: RunResult): void {
  if (errors.length > 0) return;
  const text = patches[0]?.changes[0]?.after ?? disk.read(STDIN) ?? '';
  process.stdout.write(encode(text, disk.encoding(STDIN)));
}
