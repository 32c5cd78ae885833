import { sep } from 'node:path';
import { InputError, type Tool } from '../languages/language.js';
import type { ServerOptions } from '../live/server.js';
import { printable } from '../report/printable.js';
import type { FileChange, Outcome, Patch, RunResult } from '../run/results.js';
import { labelOf } from './discover.js';
import { encode } from './encoding.js';
import type { Session } from './session.js';
import { isReadOnly, realFile, replaceFiles, reversed, type Replacement } from './write.js';

/** Why a fix may not edit a file. A read-only one is also an error, which goes into `errors`. */
export function forbidding(
  { sources }: Session,
  errors: InputError[],
): (file: string) => string | undefined {
  const reasons = new Map<string, string | undefined>();
  const reasonFor = (file: string): string | undefined => {
    const name = sources.label(file);
    if (name.split('/').includes('node_modules') || file.includes(`${sep}site-packages${sep}`)) {
      return `The fix would edit ${name}, which belongs to an installed package.`;
    }
    if (!isReadOnly(file)) return undefined;
    errors.push(new InputError('It is read-only.', file));
    return `The fix would edit ${name}, which is read-only.`;
  };
  return (file) => (reasons.has(file) ? reasons : reasons.set(file, reasonFor(file))).get(file);
}

function replacementsOf({ disk }: Session, changes: readonly FileChange[]): Replacement[] {
  return changes.map(({ file, after }) => ({
    file,
    before: disk.bytes(file),
    after: encode(after, disk.encoding(file)),
  }));
}

/** Writes each patch whole or not at all. The tools of one that fails stay unfixed. */
export function writePatches(session: Session, result: RunResult): RunResult {
  const failures = new Map<Patch, InputError>();
  for (const patch of result.patches) {
    try {
      replaceFiles(replacementsOf(session, patch.changes));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      failures.set(patch, error);
    }
  }
  return {
    ...withoutPatches(result, [...failures.keys()]),
    errors: [...result.errors, ...failures.values()],
  };
}

/** Writes all the patches, and keeps them only if the user's server then lists what was proved. */
export async function writeAndVerify(
  session: Session,
  result: RunResult,
  command: string,
  server: ServerOptions,
): Promise<RunResult> {
  const { verify } = await import('../live/verify.js');
  const replacements = replacementsOf(
    session,
    result.patches.flatMap(({ changes }) => changes),
  );
  const verification = await verify({
    ...server,
    command,
    expected: result.tools.flatMap(({ tool, outcome }) =>
      outcome?.kind === 'fixed' ? { name: tool.name, headers: outcome.fix.headers } : [],
    ),
    write: () => replaceFiles(replacements),
    restore(interrupted) {
      replaceFiles(replacements.map(reversed));
      if (interrupted) process.stderr.write('Interrupted. Every file is restored.\n');
    },
  });

  if (verification.ok) {
    if (!verification.listedBefore) {
      process.stderr.write(
        'The server could not be listed before the patch, so only the patched tools were compared.\n',
      );
    }
    return mapFixed(result, (outcome) => ({ ...outcome, proof: 'server' }));
  }
  const lines = verification.differences.map((difference) => `  ${printable(difference, '\n')}\n`);
  process.stderr.write(
    `The server contradicts the static proof, so every file is restored:\n${lines.join('')}\n`,
  );
  const reason = 'The server did not list what the static proof expects.';
  const remedy = 'Check that the command starts the code that was patched.';
  const refused = mapFixed(result, (_, { place }) => ({
    kind: 'refused',
    refusals: [{ pointer: '', reason, remedy, place }],
  }));
  return { ...refused, patches: [] };
}

function withoutPatches(result: RunResult, patches: readonly Patch[]): RunResult {
  if (patches.length === 0) return result;
  const unfixed = new Set(patches.flatMap(({ tools }) => tools));
  return {
    ...mapFixed(result, (outcome, tool) =>
      unfixed.has(tool) ? { kind: 'fixable', fix: outcome.fix } : outcome,
    ),
    patches: result.patches.filter((patch) => !patches.includes(patch)),
  };
}

function mapFixed(
  result: RunResult,
  change: (outcome: Outcome & { kind: 'fixed' }, tool: Tool) => Outcome,
): RunResult {
  const tools = result.tools.map((each) =>
    each.outcome?.kind === 'fixed' ? { ...each, outcome: change(each.outcome, each.tool) } : each,
  );
  return { ...result, tools };
}

export async function printDiff(
  { disk, stream }: Session,
  patches: readonly Patch[],
): Promise<void> {
  const { unifiedDiff } = await import('../report/diff.js');
  for (const { file, before, edits } of patches.flatMap(({ changes }) => changes)) {
    // `git apply` does not follow links.
    const name = stream ? 'tools.json' : labelOf(disk.root, realFile(file));
    const encoding = disk.encoding(file);
    if (process.stdout.isTTY)
      process.stdout.write(printable(unifiedDiff(name, before, edits), '\t\r\n'));
    else if (encoding === 'utf-8') process.stdout.write(unifiedDiff(name, before, edits));
    else {
      // Git patches bytes, so each byte of such a file goes through the diff as one character.
      const bytes = (text: string): string => encode(text, encoding).toString('latin1');
      const wide = edits.map(({ start, end, text }) => ({
        start: start * 2,
        end: end * 2,
        text: bytes(text),
      }));
      process.stdout.write(unifiedDiff(name, bytes(before ?? ''), wide), 'latin1');
    }
  }
}
