const SIMPLE: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
};

const ESCAPE =
  /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[0-7]{1,3}|[^])/g;

/** The value of the text between a string's quotes. `prefix` is in lower case. */
export function decodeString(written: string, prefix: string): string {
  let text = written.replace(/\r\n?/g, '\n');
  if (prefix.includes('f')) text = text.replace(/([{}])\1/g, '$1');
  if (prefix.includes('r')) return text;
  return text.replace(ESCAPE, (whole, escape: string) => {
    if (/^[0-7]/.test(escape)) return String.fromCodePoint(parseInt(escape, 8));
    if (escape.length > 1) return String.fromCodePoint(parseInt(escape.slice(1), 16));
    return SIMPLE[escape] ?? whole;
  });
}
