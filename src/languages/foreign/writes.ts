import { KEY, QUOTE, type Aliases } from './spellings.js';
import type { Format } from './formats.js';

/** Where some code writes the annotation. */
export interface Write {
  readonly offset: number;
  readonly end: number;
  readonly header?: string;
}

/** One mention of the key, with the code on either side of it. */
interface Mention {
  readonly before: string;
  readonly after: string;
  /** `literal` is in quotes, `bare` is not, and the others are aliases. */
  readonly form: 'literal' | 'bare' | 'constant' | 'field';
}

/** How far the code around a mention is looked at. */
const REACH = 600;

/**
 * The places that write the annotation, told from those that read or strip it by the few tokens
 * around each mention. `p["x-mcp-header"] = "Zone"` is one, with the header Zone, and
 * `delete(p, "x-mcp-header")` is none.
 */
export function writesIn(code: string, format: Format, aliases: Aliases): Write[] {
  const writes = attributesIn(code);
  for (const [form, pattern] of patternsFor(aliases)) {
    for (const { 0: text, index: offset } of code.matchAll(pattern)) {
      const end = offset + text.length;
      const before = code.slice(Math.max(0, offset - REACH), offset);
      const value = valueOf({ before, after: code.slice(end, end + REACH), form }, format);
      if (value === undefined || isCopy(value, text)) continue;
      if (writes.some((write) => write.offset < end && offset < write.end)) continue;
      writes.push({ offset, end, ...headerIn(value) });
    }
  }
  return writes.sort((a, b) => a.offset - b.offset);
}

const LITERAL_KEY = new RegExp(`(?:\\br#*)?${QUOTE}${KEY}${QUOTE}#*`, 'gi');
const BARE_KEY = new RegExp(String.raw`(?<![\w-])${KEY}(?![\w-])`, 'gi');

function patternsFor({ constants, fields }: Aliases): [Mention['form'], RegExp][] {
  const patterns: [Mention['form'], RegExp][] = [
    ['literal', LITERAL_KEY],
    ['bare', BARE_KEY],
  ];
  if (constants.length > 0) {
    const names = constants.join('|');
    patterns.push([
      'constant',
      new RegExp(`(?<![\\w"'-])(?:\\w+(?:\\.|::))*[$@]?(?:${names})\\b`, 'g'),
    ]);
  }
  if (fields.length > 0) patterns.push(['field', new RegExp(`\\b(?:${fields.join('|')})\\b`, 'g')]);
  return patterns;
}

/** C#'s `[McpHeader("Zone")]`, alone or after others, PHP's `#[…]`, and Java's `@McpParamHeader`. */
const ATTRIBUTE = /\bMcp(?:Param)?Header(?:Attribute)?\b(\s*\((?:\w+\s*[:=])?\s*)?/g;

function attributesIn(code: string): Write[] {
  const writes: Write[] = [];
  for (const { 0: text, 1: opening = '', index: offset } of code.matchAll(ATTRIBUTE)) {
    const before = code.slice(Math.max(0, offset - REACH), offset).replace(/[\w.:\\]*$/, '');
    if (lastLine(before).replace(STRINGS, '').includes('"')) continue;
    // Only Java's can do without a name.
    const inBrackets = opening && /[[,:]\s*$/.test(before) && enclosing(before).bracket === '[';
    if (!inBrackets && !before.endsWith('@')) continue;
    const value = opening && code.slice(offset + text.length, offset + REACH);
    writes.push({ offset, end: offset + text.length - opening.length, ...headerIn(value) });
  }
  return writes;
}

/** The code that starts with the value which is written under the key, if one is. */
function valueOf(mention: Mention, format: Format): string | undefined {
  if (mention.form === 'bare') return bareValue(mention);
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
const STRINGS = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;

/** Without quotes, as in YAML, TOML, an XML attribute, a Go tag or a Clojure keyword. */
function bareValue({ before, after }: Mention): string | undefined {
  const tagged = /\b\w+:"(?:[^"\n]*,)?$/.test(before) && /^=([^",]*)/.exec(after)?.[1];
  if (tagged) return `"${tagged}"`;
  const value = /^(?: *(?::(?!:)|=>?(?!=))| (?="))\s*(.*)/s.exec(after)?.[1];
  if (value === undefined || isProse(before.replace(/:$/, ''))) return undefined;
  if (DESCRIBES_KEY.test(value)) return undefined;
  if (STRING_START.test(value))
    return after.startsWith(' "') && !before.endsWith(':') ? undefined : value;
  // Only data leaves a value without quotes, and there the key starts a line or follows a comma.
  const isEntry = /(?:^|\n|\\n)[\s\uFEFF-]*(?:[\w[\]-]+\.)*$|[{,] *$/.test(before);
  if (!isEntry || !/^ *[:=]/.test(after)) return undefined;
  const [, plain = ''] = /^([^\n,}]*)/.exec(value) ?? [];
  // A sentence that a line break happens to start with the key.
  if (plain.trim().split(' ').length > 3) return undefined;
  return /^[\w][\w .-]*$/.test(plain.trim()) ? `"${plain.trim()}"` : value;
}

/** `Header: "Zone"` or `.Header = name`, but not the declaration `header: Option<String>`. */
function fieldValue({ before, after }: Mention): string | undefined {
  const [, sign, value = ''] = /^ *(:(?![:=])|=(?![=>]))\s*(.*)/s.exec(after) ?? [];
  if (!sign) return undefined;
  return STRING_START.test(value) || (sign === '=' && before.endsWith('.')) ? value : undefined;
}

/** `schema[KEY] = value` */
function indexedValue({ before, after }: Mention): string | undefined {
  const value = /^\s*\]\s*(?:\?\?|\|\||:)?=(?![=>~])\s*(.*)/s.exec(after)?.[1];
  if (value === undefined || HTTP_HEADERS.test(before)) return undefined;
  return /^(?:nil|null|None|undefined)\b/.test(value) ? undefined : value;
}

/** The key is the name of a property here, and the value is that property's schema. */
const DESCRIBES_KEY = /^\{?\s*\\?["']?(?:type|description|schema|\$ref)\\?["']?\s*:/;
/** The key names an HTTP header here, as in `request.Header.Set(` or `headers[`. */
const HTTP_HEADERS = /header\w*(?:\(\))?(?:\.\w+)?\s*[([]\s*$/i;

/** `KEY: value`, and the same with `=`, `=>`, `->` or Kotlin's `to`. */
function pairedValue({ before, after, form }: Mention, format: Format): string | undefined {
  const [, sign, gap = '', value = ''] =
    /^[ \t]*(:(?![:=])|=>|->|=(?![=~])|to\b)(\s*)(.*)/s.exec(after) ?? [];
  if (!sign || DESCRIBES_KEY.test(value) || /^(?:$|['"`]\s|\s*[)|])/.test(value)) return undefined;
  const line = lastLine(before);
  if (/^\s*(?:case|when|defp?)\b[^:]*$|(?:[=!]=|[?|])\s*$/.test(line)) return undefined;
  if (sign === ':' && isProse(before)) return undefined;
  // A constant before `=`, or before its type, is being declared.
  if (form === 'constant' && !/[{,([]\s*$/.test(before) && sign !== 'to') return undefined;
  if (STRING_START.test(value)) return value;
  if (gap.includes('\n') || (format.arrowsBranch && sign.endsWith('>'))) return undefined;
  // A pattern takes a value apart: `%{KEY => name} ->`.
  if (/^\w+[^{}\n]*\}\s*(?:->|<-|=\s|when\b)/.test(value)) return undefined;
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
  /^(?:try_?)?(?:get|has|is|contains|includes?|lookup|find|fetch|dig|opt|read|path|key|index|match|equal|eq|str\w*cmp|starts|ends|del|remove|pop|unset|erase|drop|omit|without|except|exclude|strip|filter|reject|take|extract|check|valid|assert|expect|require|log|print|[fs]print|format|error|warn|info|debug|fatal|array_key|in_array)/i;
/** Calls that make a list or a set, whose next item is no value. */
const COLLECTS = /(?:set|list|array|stream|vec)\w*(?:\.\w+|::\w+|!)$|(?:set|list|array)Of\w*$/i;

/** `put(KEY, value)`, the pair `(KEY, value)` or `{KEY, value}`, and `name = KEY, value = …`. */
function argumentValue({ before, after }: Mention): string | undefined {
  const named = /^\s*[,)]?\s*\.?value\s*[:=({]\s*(.*)/is.exec(after)?.[1];
  if (named !== undefined) return named;
  if (/\bwrite\w*Name\($/i.test(before)) return '';
  const value = /^\s*,\s*([^\s)\]}].*)/s.exec(after)?.[1];
  if (value === undefined || !/[(,{]\s*$/.test(before) || HTTP_HEADERS.test(before))
    return undefined;

  const { head, bracket, earlier } = enclosing(before);
  const callee = /[\w.:!]*$/.exec(head)?.[0] ?? '';
  const verb = /\w*(?=!?$)/.exec(callee)?.[0] ?? '';
  if (bracket === '(' && verb !== '') {
    return READS.test(verb) || COLLECTS.test(callee) ? undefined : value;
  }
  const isPair = earlier.length === 0 && laterItems(after).length === 2;
  return isPair && bracket !== '[' && /(?:^|[\s,([{#])$/.test(head) && !/(?:=|\bin)\s*$/.test(head)
    ? value
    : undefined;
}

/** The bracket that is open at the end of `before`, what precedes it, and its finished items. */
function enclosing(before: string): { head: string; bracket: string; earlier: string[] } {
  const shape = before.replace(STRINGS, (text) => '_'.repeat(text.length));
  let depth = 0;
  for (let at = shape.length - 1; at >= 0; at--) {
    const char = shape.charAt(at);
    if (')]}'.includes(char)) depth++;
    else if ('([{'.includes(char) && depth-- === 0) {
      const earlier = shape
        .slice(at + 1)
        .split(',')
        .slice(0, -1);
      return { head: shape.slice(0, at), bracket: char, earlier };
    }
  }
  return { head: '', bracket: '', earlier: [] };
}

/** The rest of the current item and those after it, up to the closing bracket. */
function laterItems(after: string): string[] {
  const items = [''];
  let depth = 0;
  for (const char of after.replace(STRINGS, '_')) {
    if ('([{'.includes(char)) depth++;
    else if (')]}'.includes(char) && depth-- === 0) break;
    if (char === ',' && depth === 0) items.push('');
    else items[items.length - 1] += char;
  }
  return items;
}

/** A word leads up to it, as in a message: `Add "x-mcp-header": "Name" to the property`. */
function isProse(before: string): boolean {
  return /(?:^|[\s"'])[a-z]+:? +[\\"'`]*$/i.test(before) && !/<\w[^<>]*$/.test(before);
}

/** A gateway that passes the annotation on from one schema to another makes none. */
function isCopy(value: string, key: string): boolean {
  const [expression = ''] = value.split(/[\n,;]/, 1);
  return ['[', '('].some((bracket) => expression.includes(bracket + key));
}

function lastLine(text: string): string {
  return text.slice(text.lastIndexOf('\n') + 1);
}

const HEADER = new RegExp(String.raw`${WRAPPERS}(${QUOTE})([^"'\x60\\{}$%]*)\1(?!\s*\+)`);

function headerIn(value: string): { header?: string } {
  const header = HEADER.exec(value)?.[2];
  return header === undefined ? {} : { header };
}
