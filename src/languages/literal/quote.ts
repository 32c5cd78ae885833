/** A string literal for `text`. JSON's escapes mean the same in Python and JavaScript. */
export function quoteString(text: string, quote = '"'): string {
  const json = JSON.stringify(text);
  if (quote === '"') return json;
  return `'${json.slice(1, -1).replace(/\\.|'/g, (part) => (part === '\\"' ? '"' : part === "'" ? "\\'" : part))}'`;
}
