import type { Place } from '../languages/language.js';

export interface LineAndColumn {
  /** Both count from 1. A column counts UTF-16 code units, as editors and SARIF do. */
  readonly line: number;
  readonly column: number;
}

/** What a report needs to know of the files as they were read. */
export interface Sources {
  /** A file's name for the user: relative, and with forward slashes. */
  label(file: string): string;
  /** The same from the top of its repository, as code scanning wants it. */
  inRepository(file: string): string;
  locate(place: Pick<Place, 'file' | 'offset'>): LineAndColumn;
  /** The text of a line without its end, or undefined past the last. */
  line(file: string, line: number): string | undefined;
}

export function createSources(
  read: (file: string) => string | undefined,
  label: (file: string) => string,
  inRepository = label,
): Sources {
  const indexes = new Map<string, { text: string; starts: Uint32Array }>();
  const indexOf = (file: string): { text: string; starts: Uint32Array } => {
    let index = indexes.get(file);
    if (!index) {
      const text = read(file) ?? '';
      indexes.set(file, (index = { text, starts: lineStarts(text) }));
    }
    return index;
  };

  return {
    label,
    inRepository,
    locate({ file, offset }) {
      const { starts } = indexOf(file);
      const index = lineIndex(starts, offset);
      return { line: index + 1, column: Math.max(offset - (starts[index] ?? 0), 0) + 1 };
    },
    line(file, line) {
      const { text, starts } = indexOf(file);
      const start = starts[line - 1];
      return start === undefined || start === text.length
        ? undefined
        : text.slice(start, starts[line]).trimEnd();
    },
  };
}

function lineStarts(text: string): Uint32Array {
  const lineEnd = text.includes('\n') ? '\n' : '\r';
  // An ordinary array would spend longer on growing than this does on searching.
  let starts = Uint32Array.of(text.startsWith('\uFEFF') ? 1 : 0);
  let count = 1;
  for (let at = text.indexOf(lineEnd); at >= 0; at = text.indexOf(lineEnd, at + 1)) {
    if (count === starts.length) {
      const full = starts;
      (starts = new Uint32Array(count * 8)).set(full);
    }
    starts[count++] = at + 1;
  }
  return starts.subarray(0, count);
}

function lineIndex(starts: Uint32Array, offset: number): number {
  let [low, high] = [0, starts.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}
