/** Each test's value, which stands between backticks. */
const EXPORT = /^exports\[`(?:\\[^]|[^\\`])*`\] = `((?:\\[^]|[^\\`])*)`/dgm;

/**
 * One line of pretty-format: its indentation, its key, and a string or else the rest of the line.
 * Strings are not escaped, so one ends at the quote and comma that the next entry follows.
 */
const ENTRY = /^( *)("[^"\n]*": )?(?:"([^]*?)",(?=\r?\n(?:\1\S| *[\]}],?\r?$))|([^\r\n]*))/gm;
const JSON_LINE = /^(?:[[{]|[\]}],?|(?:\[\]|\{\}|true|false|null|-?\d[\d.e+-]*),?|)$/;

/** The value of one test in a snapshot file. */
export interface Snapshot {
  readonly offset: number;
  readonly text: string;
}

/** The values in a snapshot file of Jest, Vitest or Bun. */
export function snapshotsIn(text: string): Snapshot[] {
  return [...text.matchAll(EXPORT)].map((match) => ({
    offset: match.indices?.[1]?.[0] ?? 0,
    text: match[1] ?? '',
  }));
}

/**
 * A snapshot's value as JSON with trailing commas, of the same length, so that places hold. What
 * JSON cannot say becomes spaces, which changes no verdict.
 *
 *     "properties": Object {         "properties":        {
 *       "title": "A "B"",      →       "title": "A  B ",
 *       "default": undefined,
 */
export function snapshotAsJson(text: string): string {
  // A test that calls JSON.stringify has a string, whose backslashes the template doubles.
  if (/^\s*"[[{]/.test(text)) return text.replace(/^\s*"|"\s*$|\\\\(?:\\\\|")|\\[`$]/g, blank);
  return text.replace(ENTRY, (line, indent: string, key = '', string?: string, rest = '') => {
    const head = `${indent}${key}`;
    if (string !== undefined) return `${head}"${string.replace(/["\\\p{Cc}]/gu, ' ')}",`;
    const value = (rest as string).replace(/^\w+ (?=[[{])/, blank);
    if (JSON_LINE.test(value.trim())) return head + value;
    return value === 'undefined,' ? blank(line) : `${head}${'"?"'.padEnd(value.length - 1)},`;
  });
}

export function blank(text: string): string {
  return ' '.repeat(text.length);
}
