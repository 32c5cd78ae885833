import type { Argv } from 'yargs';
import type { InputError } from '../../languages/language.js';
import type { RunResult } from '../../run/results.js';
import { encode } from '../../project/encoding.js';
import {
  FIX_OPTIONS,
  FLAG,
  fixOptionsOf,
  pathsOf,
  REPORT_OPTIONS,
  SERVER_OPTIONS,
  single,
  WALK_OPTIONS,
  withUsage,
} from '../options.js';
import { finish } from '../output.js';
import { forbidReadOnly, printDiff, writePatches } from '../patches.js';
import { openSession, STDIN, type Session } from '../session.js';
import { UsageError } from '../terminal.js';
import { writeAndVerify } from '../verify.js';

const SUMMARY = 'Rewrite those annotations, prove the result, and write it';

export function addFix(cli: Argv): Argv {
  return cli.command(
    'fix',
    SUMMARY,
    (parser) =>
      withUsage(
        parser,
        'fix [paths…]',
        `${SUMMARY}. Paths are files, folders or globs. "fix -" reads JSON on standard input and prints it fixed.`,
      )
        .options({
          'dry-run': {
            ...FLAG,
            describe: 'Write nothing. Print a diff, and the report on standard error',
          },
          verify: {
            ...single('verify'),
            describe: 'Start the server with this command, and keep the patch only if it agrees',
          },
          ...REPORT_OPTIONS,
          ...WALK_OPTIONS,
          ...FIX_OPTIONS,
          ...SERVER_OPTIONS,
        })
        .example('$0 fix --dry-run', 'See the diff for the working folder')
        .example('$0 fix tools.json --keep Zone=to.zone', 'Choose between two arguments')
        .example('$0 fix src --verify "node src/server.js"', 'Prove the patch on the real server'),
    async (args) => {
      const { verify, url, header, stdio, timeout, exclude, format, dryRun } = args;
      const options = fixOptionsOf(args);
      const paths = pathsOf(args);
      if (verify !== undefined && (dryRun || stdio !== undefined || paths.includes('-'))) {
        throw new UsageError(
          '--verify needs files to patch. It does not go with --dry-run, --stdio or "-".',
        );
      }
      if (verify === undefined && !dryRun && (url ?? stdio) !== undefined) {
        throw new UsageError(
          'A running server cannot be written to. Add --dry-run to see the fix, or name its source files.',
        );
      }

      const session = await openSession(
        verify === undefined ? { ...args, paths } : { paths, exclude },
      );
      const errors: InputError[] = [];
      const forbids = forbidReadOnly(session, errors);
      let result = await session.run({ ...options, fix: true, forbids });
      result = { ...result, errors: [...result.errors, ...errors] };

      if (dryRun) await printDiff(session, result.patches);
      else if (session.stream) printDocument(session, result);
      else if (verify === undefined || result.patches.length === 0)
        result = writePatches(session, result);
      else result = await writeAndVerify(session, result, verify, { url, header, timeout });

      // What came from standard input or a server changes no file.
      if (session.stream) result = { ...result, patches: [] };
      const stream = dryRun || session.stream ? process.stderr : process.stdout;
      finish(
        { ...result, mode: dryRun ? 'dry-run' : 'fix', sources: session.sources },
        format,
        stream,
      );
    },
  );
}

/** A filter passes on what it could not fix, and nothing of what it could not read. */
function printDocument({ disk }: Session, { errors, patches }: RunResult): void {
  if (errors.length > 0) return;
  const text = patches[0]?.changes[0]?.after ?? disk.read(STDIN) ?? '';
  process.stdout.write(encode(text, disk.encoding(STDIN)));
}
