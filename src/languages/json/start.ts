/** The first line of a snapshot file of Jest, Vitest or Bun. */
export const SNAPSHOT_FILE = /^\uFEFF?\/\/ \w+ Snapshot v\d/;
const INSTA = /---\r?\nsource: [^]*?\n---\r?\n/;
const RESPONSE_HEAD = /HTTP\/\d[^]*?\n\r?\n/;

/** What may stand before the JSON: the heads that `curl -i` prints, or insta's front matter. */
export const PREAMBLE = new RegExp(`^\\uFEFF?(?:(?:${RESPONSE_HEAD.source})+|${INSTA.source})?`);
const INSTA_JSON = new RegExp(`^\\uFEFF?${INSTA.source}[[{]`);

/** Whether a file is a test runner's snapshot that this reader can take JSON from. */
export function isSnapshot(text: string): boolean {
  return SNAPSHOT_FILE.test(text) || INSTA_JSON.test(text);
}
