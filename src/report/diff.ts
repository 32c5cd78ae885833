import { FILE_HEADERS_ONLY, formatPatch, structuredPatch, type StructuredPatchHunk } from 'diff';
import { applyEdits, sortEdits, type Splice } from '../languages/edits.js';

const CONTEXT = 3;

/** Whole lines of the old text, with the edits inside them. */
interface Window {
  readonly start: number;
  end: number;
  readonly edits: Splice[];
}

/**
 * A unified diff that `git apply` takes. `before` is undefined for a new file. Only the lines
 * around the edits are compared, since comparing whole catalogues takes minutes.
 */
export function unifiedDiff(
  name: string,
  before: string | undefined,
  edits: readonly Splice[],
): string {
  const text = before ?? '';
  const hunks: StructuredPatchHunk[] = [];
  let [linesBefore, counted, growth] = [0, 0, 0];

  for (const { start, end, edits: inside } of windowsOf(text, edits)) {
    for (
      let at = text.indexOf('\n', counted);
      at >= 0 && at < start;
      at = text.indexOf('\n', at + 1)
    )
      linesBefore++;
    counted = start;
    const after = applyEdits(text, inside, start, end);
    const found = structuredPatch('', '', text.slice(start, end), after, '', '', {
      context: CONTEXT,
    }).hunks;
    const shift = growth;
    for (const hunk of found) {
      hunk.oldStart += linesBefore;
      hunk.newStart += linesBefore + shift;
      growth += hunk.newLines - hunk.oldLines;
      hunks.push(hunk);
    }
    const last = found.at(-1);
    if (last) padEnd(last, text, end);
  }

  const names = {
    oldFileName: before === undefined ? '/dev/null' : `a/${name}`,
    newFileName: `b/${name}`,
  };
  return formatPatch(
    { ...names, oldHeader: undefined, newHeader: undefined, hunks },
    FILE_HEADERS_ONLY,
  );
}

function windowsOf(text: string, edits: readonly Splice[]): Window[] {
  const windows: Window[] = [];
  for (const edit of sortEdits(edits)) {
    let last = windows.at(-1);
    if (!last || edit.start >= last.end) {
      const start = linesBack(text, edit.start, CONTEXT + 1);
      // Windows stay far enough apart for the first to borrow context from between them.
      if (!last || start >= linesOn(text, last.end, CONTEXT))
        windows.push((last = { start, end: start, edits: [] }));
    }
    last.edits.push(edit);
    if (last.end < text.length) last.end = Math.max(last.end, linesOn(text, edit.end, CONTEXT + 1));
  }
  return windows;
}

/**
 * Among equal lines a change can be placed late, in the window's last lines. `git apply` takes a
 * hunk with no context after it for one at the end of the file.
 */
function padEnd(hunk: StructuredPatchHunk, text: string, end: number): void {
  const context = hunk.lines.length - 1 - hunk.lines.findLastIndex((line) => !line.startsWith(' '));
  const more = text.slice(end, linesOn(text, end, CONTEXT - context));
  for (const line of more.match(/[^\n]*\n|[^\n]+/g) ?? []) {
    hunk.lines.push(
      ...(line.endsWith('\n')
        ? [` ${line.slice(0, -1)}`]
        : [` ${line}`, '\\ No newline at end of file']),
    );
    hunk.oldLines++;
    hunk.newLines++;
  }
}

/** The offset after the `count`th line end before `offset`. */
function linesBack(text: string, offset: number, count: number): number {
  let at = offset;
  for (let left = count; left > 0 && at >= 0; left--)
    at = at > 0 ? text.lastIndexOf('\n', at - 1) : -1;
  return at + 1;
}

/** The offset after the `count`th line end from `offset` on. */
function linesOn(text: string, offset: number, count: number): number {
  let at = offset;
  for (let left = count; left > 0; left--) at = text.indexOf('\n', at) + 1 || text.length;
  return at;
}
