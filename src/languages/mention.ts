/**
 * The key in any case and with any separator, since a misspelt one is a lost annotation; its start,
 * where the rest is joined on; and the attributes that stand for it in C# and Java.
 */
const MENTION = /mcp[-_]?(?:param)?header(?!-fix)|x-mcp-['"`${]/i;
/** An escape that could spell a letter or a hyphen of the key: `\u0068`, `\x2d`, `\u{68}`. */
const ESCAPE = /\\(?:u00|x|u\{0*)([2467][\da-f])\}?/gi;

/** The one test, for every language, of whether a text may hold the annotation. */
export function mayHoldAnnotation(text: string): boolean {
  if (MENTION.test(text)) return true;
  const plain = text.replace(ESCAPE, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  return plain !== text && MENTION.test(plain);
}
