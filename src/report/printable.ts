// Controls, line separators, and the marks that reorder text.
// oxlint-disable-next-line no-control-regex
const UNPRINTABLE = /[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** Users' text as one line that does nothing to a terminal. `keep` lists characters to let through. */
export function printable(text: string, keep = ''): string {
  if (text.search(UNPRINTABLE) < 0) return text;
  return text.replace(UNPRINTABLE, (character) =>
    keep.includes(character)
      ? character
      : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
