export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** In the order of the text. Insertions at one offset keep their order, ahead of a replacement. */
export function sortEdits<T extends Splice>(edits: readonly T[]): T[] {
  return edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
}

/** The range `[start, end)` of `text` after `edits`, which lie inside it and do not overlap. */
export function applyEdits(
  text: string,
  edits: readonly Splice[],
  start = 0,
  end = text.length,
): string {
  if (edits.length === 0) return text.slice(start, end);
  let result = '';
  let done = start;
  for (const edit of edits.length > 1 ? sortEdits(edits) : edits) {
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done, end);
}

/** The one splice that leads from one text to the other, and leaves their common lines at both ends. */
export function spliceBetween(before: string, after: string): Splice {
  const shorter = Math.min(before.length, after.length);
  let same = 0;
  while (same < shorter && before[same] === after[same]) same++;
  const start = same === 0 ? 0 : before.lastIndexOf('\n', same - 1) + 1;
  let tail = 0;
  while (tail < shorter - start && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const end = before.indexOf('\n', before.length - tail) + 1 || before.length;
  return { start, end, text: after.slice(start, after.length - (before.length - end)) };
}
