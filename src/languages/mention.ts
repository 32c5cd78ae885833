/**
 * The key in any case and with any separator, since a misspelt one is a lost annotation; its start
 * or its parts, where they are joined; and the attributes that stand for it in C# and Java. The key
 * `x-mcp` is another extension.
 */
const MENTION =
  /mcp(?:[-_]?(?:param)?|['"], *['"])header(?!-fix)|x-mcp(?:-['"`${%]|['"`](?!\s*:))/i;
/** An escape that could spell a letter or a hyphen of the key: `\u0068`, `\x2d`, `\u{68}`. */
const ESCAPE = /\\(?:u00|x|u\{0*)([2467][\da-f])\}?/gi;

/** The one test, for every language, of whether a text may hold the annotation. */
export function mayHoldAnnotation(text: string): boolean {
  if (MENTION.test(text)) return true;
  if (!text.includes('\\')) return false;
  const plain = text.replace(ESCAPE, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  return plain !== text && MENTION.test(plain);
}
