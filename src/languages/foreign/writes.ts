import type { Format } from './formats.js';
import { KEY, QUOTE, type Aliases } from './spellings.js';
import { enclosing, lastLine, STRINGS } from './surroundings.js';
import { headerIn, valueOf, type Mention } from './values.js';

/** Where some code writes the annotation. */
export interface Write {
  readonly offset: number;
  readonly end: number;
  readonly header?: string;
}

/** How far the code around a mention is looked at. */
const REACH = 600;

/**
 * The places that write the annotation, told from those that read or strip it by the few tokens
 * around each mention. `p["x-mcp-header"] = "Zone"` is one, with the header Zone, and
 * `delete(p, "x-mcp-header")` is none.
 */
export function writesIn(code: string, format: Format, aliases: Aliases): Write[] {
  const writes = [...attributesIn(code), ...optionsIn(code)];
  for (const [form, pattern] of patternsFor(aliases)) {
    for (const { 0: text, index: offset } of code.matchAll(pattern)) {
      const end = offset + text.length;
      const before = code.slice(Math.max(0, offset - REACH), offset);
      const value = valueOf({ before, text, after: code.slice(end, end + REACH), form }, format);
      if (value === undefined || isCopy(value, text)) continue;
      const write = { offset, end, ...headerIn(value) };
      // `xMcpHeader = "x-mcp-header"` only declares a constant.
      if (!ONLY_KEY.test(write.header ?? '')) writes.push(write);
    }
  }
  // Two patterns can find one mention.
  return writes
    .sort((a, b) => a.offset - b.offset)
    .filter(({ offset }, index) => offset >= (writes[index - 1]?.end ?? 0));
}

const LITERAL_KEY = new RegExp(`(?:\\br#*)?${QUOTE}${KEY}${QUOTE}#*`, 'gi');
const ONLY_KEY = new RegExp(`^${KEY}$`, 'i');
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
    if (isInString(before)) continue;
    // Only Java's can do without a name.
    const inBrackets = opening && /[[,:]\s*$/.test(before) && enclosing(before).bracket === '[';
    if (!inBrackets && !before.endsWith('@')) continue;
    const value = opening && code.slice(offset + text.length, offset + REACH);
    writes.push({ offset, end: offset + text.length - opening.length, ...headerIn(value) });
  }
  return writes;
}

/** A library's own word for it, given one name: `mcp.WithMCPHeader("Zone")`, `#[mcp_header("Zone")]`. */
const OPTION =
  /\b((?:with_?)?(?:x_?)?mcp_?(?:param_?)?header)\(\s*"(?!mcp-|x-mcp-)([^"\\]*)"\s*\)/gi;

function optionsIn(code: string): Write[] {
  return [...code.matchAll(OPTION)]
    .filter(({ index }) => !isInString(code.slice(Math.max(0, index - REACH), index)))
    .map(({ 1: name = '', 2: header, index }) => ({
      offset: index,
      end: index + name.length,
      header,
    }));
}

function isInString(before: string): boolean {
  return lastLine(before).replace(STRINGS, '').includes('"');
}

/** A gateway that passes the annotation on from one schema to another makes none. */
function isCopy(value: string, key: string): boolean {
  const [expression = ''] = value.split(/[\n,;]|\\n/, 1);
  return ['[', '('].some((bracket) => expression.includes(bracket + key));
}
