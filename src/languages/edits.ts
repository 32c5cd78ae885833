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
  sortEdits(edits).forEach((edit) => {
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  });
  return result + text.slice(done, end);
}
