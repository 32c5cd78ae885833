import type { Format } from './formats.js';
import { QUOTE } from './spellings.js';
import { enclosing, lastLine, laterItems } from './surroundings.js';

/** One mention of the key, with the code on either side of it. */
export interface Mention {
  readonly before: string;
  readonly text: string;
  readonly after: string;
  /** `literal` is in quotes, `bare` is not, and the others are aliases. */
  readonly form: 'literal' | 'bare' | 'constant' | 'field';
}

/** The code that starts with the value which is written under the key, if one is. */
export function valueOf(mention: Mention, format: Format): string | undefined {
  if (mention.form === 'bare') return bareValue(mention, format);
  if (mention.form === 'field') return fieldValue(mention);
  // `.to_string()`, `.into()` or the end of `String::from(…)` leaves it the key.
  const wrapper = /(?:String::from|\bstring|Cow::\w+)\($/.exec(mention.before)?.[0] ?? '';
  const before = mention.before.slice(0, mention.before.length - wrapper.length);
  const after = mention.after
    .slice(wrapper ? 1 : 0)
    .replace(/^(?:\.\w+\(\)|\.to_sym|\.freeze)+/, '');
  const plain = { ...mention, before, after };
  return indexedValue(plain) ?? pairedValue(plain, format) ?? argumentValue(plain);
}

/** What may lead up to a string that is a value: `Value::String(`, `json!(`, `r#`. */
const WRAPPERS = String.raw`^(?:[\w:.!]+\(|&|r#*|[$@])*`;
const STRING_START = new RegExp(WRAPPERS + QUOTE);

/** Without quotes, as in YAML, TOML, an XML attribute, a Go tag or a Clojure keyword. */
function bareValue({ before, text, after }: Mention, { isData }: Format): string | undefined {
  const tagged = /\b\w+:"(?:[^"\n]*,)?$/.test(before) && /^=([^",]*)/.exec(after)?.[1];
  if (tagged) return `"${tagged}"`;
  // The end of a path, as in `Set(schema, "properties.hub.x-mcp-header", value)`.
  const path = /"[\w$./-]*[./]$/.exec(before);
  if (path && after.startsWith('"')) {
    return argumentValue({ before: before.slice(0, path.index), after: after.slice(1) });
  }
  const value = /^(?: *(?::(?!:)|=>?(?!=))| (?="))\s*(.*)/s.exec(after)?.[1];
  if (value === undefined || isProse(before.replace(/:$/, ''))) return undefined;
  // In YAML, what is on the next line is the key's value only if it is indented further.
  const indent = /^:\s*\n( *)/.exec(after)?.[1]?.length;
  if (isData && indent !== undefined && indent <= lastLine(before).length) return '';
  if (DESCRIBES_KEY.test(value)) return undefined;
  if (STRING_START.test(value))
    return after.startsWith(' "') && !before.endsWith(':') ? undefined : value;
  // Only data leaves a value without quotes, and there the key starts a line or follows a comma.
  const isEntry = /(?:^|\n|\\n)[\s-]*(?:[\w[\]-]+\.)*$|[{,] *$/.test(before);
  const isVariable = !isData && !text.includes('-');
  if (!isEntry || isVariable || !/^ *[:=]/.test(after)) return undefined;
  const [, plain = ''] = /^([^\n,}]*)/.exec(value) ?? [];
  // A sentence that a line break happens to start with the key.
  if (!isData && plain.trim().split(' ').length > 3) return undefined;
  return /^[\w][\w .-]*$/.test(plain.trim()) ? `"${plain.trim()}"` : value;
}

/** `Header: "Zone"` or `.Header = name`, but not the declaration `header: Option<String>`. */
function fieldValue({ before, after }: Mention): string | undefined {
  const [, sign, value = ''] = /^ *(:(?![:=])|=(?![=>]))\s*(.*)/s.exec(after) ?? [];
  if (!sign) return undefined;
  return STRING_START.test(value) || (sign === '=' && before.endsWith('.')) ? value : undefined;
}

/** `schema[KEY] = value`, and JavaScript's `{ [KEY]: value }`. */
function indexedValue({ before, after }: Mention): string | undefined {
  const computed = /[{,]\s*\[$/.test(before) ? /^\]:\s*(.*)/s.exec(after) : null;
  const value = (computed ?? /^\s*\]\s*(?:\?\?|\|\||:)?=(?![=>~])\s*(.*)/s.exec(after))?.[1];
  if (value === undefined || HTTP_HEADERS.test(before)) return undefined;
  return /^(?:nil|null|None|undefined)\b/.test(value) ? undefined : value;
}

/** The key is the name of a property here, and the value is that property's schema. */
const DESCRIBES_KEY = /^\{?\s*\\?["']?(?:type|description|schema|\$ref)\\?["']?\s*:/;
/** The key names an HTTP header here, as in `request.Header.Set(` or `headers[`. */
const HTTP_HEADERS = /headers?(?:\(\))?(?:\.\w+)?\s*[([]\s*$/i;

/** `KEY: value`, and the same with `=`, `=>`, `->` or Kotlin's `to`. */
function pairedValue({ before, after, form }: Mention, format: Format): string | undefined {
  const [, sign, gap = '', value = ''] =
    /^[ \t]*(:(?![:=])|=>|->|=(?![=~])|to\b)(\s*)(.*)/s.exec(after) ?? [];
  if (!sign || DESCRIBES_KEY.test(value) || /^(?:$|['"`]\s|\s*[)|])/.test(value)) return undefined;
  const line = lastLine(before);
  if (/^\s*(?:case|when)\b[^:([{]*$|(?:[=!]=|[?|])\s*$/.test(line)) return undefined;
  if (sign === ':' && isProse(before)) return undefined;
  // A constant before `=`, or before its type, is being declared.
  const isLiteral = STRING_START.test(value);
  const isEntry = /[{,([]\s*$/.test(before) || sign === 'to' || (isLiteral && sign !== '=');
  if (form === 'constant' && !isEntry) return undefined;
  if (isLiteral) return value;
  if (gap.includes('\n') || (format.arrowsBranch && sign.endsWith('>'))) return undefined;
  // A pattern takes a value apart: `%{KEY => name} ->`.
  const isParameter = /^\s*defp? \w+\([^)]*$/.test(line);
  if (isParameter || /^\w+[^{}\n]*\}\s*(?:->|<-|=\s|when\b)/.test(value)) return undefined;
  return isSetOfKeys(before, after) ? undefined : value;
}

/** A map that stands for a set: `map[string]bool{KEY: true}`, or one whose values are all alike. */
function isSetOfKeys(before: string, after: string): boolean {
  if (!/^\W*(?:true|1|struct\{\}\{\})\b|^\W*\{\}/.test(after)) return false;
  const { head, earlier } = enclosing(before);
  if (/(?:bool|struct\{\})$/i.test(head)) return true;
  const entries = [...earlier, ...laterItems(after)].filter((entry) => entry.trim() !== '');
  return (
    entries.length > 1 &&
    new Set(entries.map((entry) => /\w*\s*$/.exec(entry)?.[0].trim())).size === 1
  );
}

/** Verbs of calls that take the key to look it up, compare it, remove it or talk about it. */
const READS =
  /^(?:get|has|is|contains|includes?|exists|in|lookup|find|fetch|dig|opt|read|path|index|match|equals?|eq|str\w*cmp|starts|ends|del|delete|remove|pop|unset|erase|drop|omit|without|except|exclude|strip|filter|reject|take|extract|check|validate|assert|expect|require|log|[fs]?print|format|error|warn|info|debug|fatal)(?:f|ln)?$/;
const WRITES = /^(?:put|set|add|insert|assoc)$/;

/** By the words of a function's name: `TryGetProperty` only reads, and `getOrPut` does not. */
function onlyReads(name: string): boolean {
  const words = name.split(/_|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  return words.some((word) => READS.test(word)) && !words.some((word) => WRITES.test(word));
}

/** Calls that make a list or a set, whose next item is no value. */
const COLLECTS = /(?:set|list|array|stream|vec)\w*(?:\.\w+|::\w+|!)$|(?:set|list|array)Of\w*$/i;

/** `put(KEY, value)`, the pair `(KEY, value)` or `{KEY, value}`, and `name = KEY, value = …`. */
function argumentValue({ before, after }: Pick<Mention, 'before' | 'after'>): string | undefined {
  const named = /^\s*[,)]?\s*\.?value\s*[:=({]\s*(.*)/is.exec(after)?.[1];
  if (named !== undefined) return named;
  const atPath = /^\],\s*(.*)/s.exec(after)?.[1];
  if (atPath !== undefined && /\b(?:put|set|assoc)\w*\([^()]*$/i.test(before)) return atPath;
  if (/\bwrite\w*Name\($/i.test(before)) return '';
  const value = /^\s*,\s*([^\s)\]}].*)/s.exec(after)?.[1];
  if (value === undefined || !/[(,{]\s*$/.test(before) || HTTP_HEADERS.test(before))
    return undefined;

  const { head, bracket, earlier } = enclosing(before);
  const callee = /[\w.:!]*$/.exec(head.replace(/<[\w\s,<>?]*>$/, ''))?.[0] ?? '';
  const verb = /\w*(?=!?$)/.exec(callee)?.[0] ?? '';
  if (bracket === '(' && verb !== '') {
    return onlyReads(verb) || COLLECTS.test(callee) ? undefined : value;
  }
  const isPair = earlier.length === 0 && laterItems(after).length === 2;
  return isPair && bracket !== '[' && /(?:^|[\s,([{#])$/.test(head) && !/(?:=|\bin)\s*$/.test(head)
    ? value
    : undefined;
}

/** A word leads up to it, as in a message: `Add "x-mcp-header": "Name" to the property`. */
function isProse(before: string): boolean {
  return /(?:^|[\s"'])[a-z]+:? +[\\"'`]*$/i.test(before) && !/<\w[^<>]*$/.test(before);
}

const HEADER = new RegExp(String.raw`${WRAPPERS}(${QUOTE})([^"'\x60\\{}$%]*)\1(?!\s*\+)`);

/** The header's name, if a value starts with a plain string. */
export function headerIn(value: string): { header?: string } {
  const header = HEADER.exec(value)?.[2];
  return header === undefined ? {} : { header };
}
