/** A quote, also as it is written inside another string: `\"`, `""`, `&quot;`. */
export const QUOTE = String.raw`(?:\\*["'\x60]|&quot;){1,2}`;

/** A letter, or an escape for it. */
function letter(char: string): string {
  return String.raw`(?:${char}|\\(?:u00|x|u\{0*)${char.charCodeAt(0).toString(16)}\}?)`;
}

/** A hyphen, where a string may be cut in two. A misspelt key was meant as the annotation too. */
const JOINT = String.raw`(?:${letter('-')}|_)?(?:["']\s*[+.]{0,2}\s*["'])?`;

/** The key, as the source of a regular expression that ignores case. */
export const KEY = ['x', 'mcp', 'header'].map((word) => word.replace(/./g, letter)).join(JOINT);

/** What stands for the key in some code, besides its own spelling. */
export interface Aliases {
  /** Names that hold the key: `const headerKey = "x-mcp-header"`. */
  readonly constants: readonly string[];
  /** Those of the constants that other files can use. */
  readonly shared: readonly string[];
  /** Members that are serialised under the key: ``Header string `json:"x-mcp-header"` ``. */
  readonly fields: readonly string[];
}

const LITERAL = `${QUOTE}${KEY}${QUOTE}`;
/** `NAME = `, with a type after the name as in Go, Rust and Kotlin. */
const ASSIGNED = String.raw`(\w+)(?:\[\]|:[\w &'\[\]:<>]{1,40}| +string)? *:?=>?\s*(?:[\w:.]+\()?(?:r#*)?`;
/** C's `#define NAME `, Elixir's `@name ` and PHP's `define('NAME', `. */
const DEFINED = String.raw`(?:#define +|@|\bdefine\(["'])(\w+)["']?,? +`;
const CONSTANT = new RegExp(String.raw`(?:\b${ASSIGNED}|${DEFINED})${LITERAL}`, 'gi');

const GO_FIELD = new RegExp(String.raw`^[ \t]*(\w+) +\S+ +\x60.*\bjson:"${KEY}[,"]`, 'gim');
/** The attribute, any others, and then the declaration up to the end of the member's name. */
const RENAMED_FIELD = new RegExp(
  String.raw`(?:rename *= *|(?:PropertyName|JsonProperty|Serial(?:ized)?Name)\((?:\w+ *= *)?)` +
    String.raw`${LITERAL}[^)]*\)\]?(?:\s*#?\[.*\])*[^:;={,)]*?(\w+)\s*[:;={,)]`,
  'gi',
);

export function aliasesIn(code: string): Aliases {
  const constants: string[] = [];
  const shared: string[] = [];
  for (const { 1: assigned, 2: defined, index } of code.matchAll(CONSTANT)) {
    const name = assigned ?? defined ?? '';
    const head = code.slice(code.lastIndexOf('\n', index) + 1, index);
    // A named argument, as in `rename = "x-mcp-header"`, declares nothing.
    if (/[(,{]\s*$/.test(head)) continue;
    constants.push(name);
    if (!isLocal(head, code.slice(index + name.length))) shared.push(name);
  }
  const fields = [...code.matchAll(GO_FIELD), ...code.matchAll(RENAMED_FIELD)];
  return { constants, shared, fields: fields.map(([, name = '']) => name) };
}

function isLocal(head: string, rest: string): boolean {
  if (/\b(?:const|static|public|pub)\b/.test(head)) return false;
  return /^\s.*\b(?:let|var|local|String|string)\s+$|\$$/.test(head) || /^ *:=/.test(rest);
}
