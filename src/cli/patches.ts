import { InputError } from '../languages/language.js';
import { memoize } from '../memo.js';
import { foldersFrom, isInside, labelOf } from '../project/top.js';
import { encode } from '../project/encoding.js';
import { isReadOnly } from '../project/scope.js';
import { replaceFiles, type Replacement } from '../project/write.js';
import { printable } from '../report/printable.js';
import { withoutPatches, type FileChange, type Patch, type RunResult } from '../run/results.js';
import { say } from './output.js';
import type { Session } from './session.js';

/** Why a fix may not write a file. A read-only one is also an error, which goes into `errors`. */
export function forbidReadOnly(
  { sources }: Session,
  errors: InputError[],
): (file: string) => string | undefined {
  return memoize((file: string) => {
    if (!isReadOnly(file)) return undefined;
    errors.push(new InputError('It is read-only.', file));
    return `The fix would edit ${sources.label(file)}, which is read-only.`;
  });
}

export function replacementsOf({ disk }: Session, changes: readonly FileChange[]): Replacement[] {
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

export async function printDiff(
  { disk, stream }: Session,
  patches: readonly Patch[],
): Promise<void> {
  const { unifiedDiff } = await import('../report/diff.js');
  const changes = patches.flatMap((patch) => patch.changes);
  // `git apply` follows no link, and takes no path that leads upwards.
  const files = stream ? [] : changes.map(({ file }) => disk.real(file));
  const base =
    foldersFrom(disk.root).find((folder) => files.every((file) => isInside(folder, file))) ??
    disk.root;
  if (base !== disk.root)
    say(`Apply this diff in ${labelOf(disk.root, base)}, where its paths start.`);
  for (const { file, before, edits } of changes) {
    const name = stream ? 'tools.json' : labelOf(base, disk.real(file));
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
