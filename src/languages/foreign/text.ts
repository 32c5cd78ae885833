import { parseTree, findNodeAtLocation } from 'jsonc-parser';

const DOUBLE = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"/s;
const SINGLE = /(?<!\w)'[^'\\\n]*(?:\\.[^'\\\n]*)*'/s;
const TRIPLE = /""".*?"""/s;
const BACKTICKS = /`[^`]*`/;
const SLASHES = /\/\/[^\n]*|\/\*.*?\*\//s;

/** Matches each comment, as `comment`, and each string, so that none is taken to hold a comment. */
function syntax(comment: RegExp, ...strings: RegExp[]): RegExp {
  const sources = strings.map(({ source }) => source);
  return new RegExp([`(?<comment>${comment.source})`, ...sources].join('|'), 'gms');
}

export const C_LIKE = {
  plain: syntax(SLASHES, TRIPLE, /R"(?<tag>\w*)\(.*?\)\k<tag>"/s, DOUBLE, SINGLE),
  go: syntax(SLASHES, BACKTICKS, DOUBLE, SINGLE),
  rust: syntax(SLASHES, /\bb?r(?<tag>#*)".*?"\k<tag>/s, /"[^"\\]*(?:\\.[^"\\]*)*"/s, /'\\?.'/),
  csharp: syntax(SLASHES, TRIPLE, /@\$?"(?:[^"]|"")*"/, DOUBLE, SINGLE),
  php: syntax(new RegExp(`${SLASHES.source}|#(?!\\[)[^\\n]*`), DOUBLE, SINGLE),
};
const SCRIPT = syntax(SLASHES, BACKTICKS, DOUBLE, SINGLE);

/** Ruby's `=begin` and Elixir's `@doc` are comments too. */
export const HASHED = syntax(
  /(?<!\S)#(?!\{)[^\n]*|^=begin.*?^=end|@\w*doc\s+(?:~[sS])?""".*?"""/s,
  TRIPLE,
  DOUBLE,
  SINGLE,
);
export const DASHED = syntax(/--\[\[.*?\]\]|--[^\n]*/s, DOUBLE, SINGLE);
/**
 * Where the syntax is not known, only a line that starts like a comment is taken for one. So is a
 * line of a code frame, `> 12 | …`, by which a saved report quotes another file.
 */
export const UNKNOWN = syntax(
  /^[ \t]*(?:\/\/|#(?!\[)|--|;|%|\* |(?:> *)?\d+ \| )[^\n]*|<!--.*?-->/s,
);

export function blankComments(text: string, tokens: RegExp): string {
  return text.replace(tokens, (token, comment?: string) => (comment ? blank(token) : token));
}

/** A key whose value is for people. The lines below it that are indented further belong to it. */
const YAML_PROSE =
  /^([ -]*)(?:description|summary|title|\$?comment|notes?|body|message|instructions|prompt): +[^\s{&]/;

export function yamlData(text: string): string {
  let proseIndent = Infinity;
  const lines = blankComments(text, HASHED).split('\n');
  return lines
    .map((line) => {
      if (line.trim() === '' || line.search(/\S/) > proseIndent) return blank(line);
      proseIndent = YAML_PROSE.exec(line)?.[1]?.length ?? Infinity;
      return proseIndent === Infinity ? line : blank(line);
    })
    .join('\n');
}

/** The `<script>` elements of a page or a component, and Astro's front matter. */
export function scriptsOf(text: string): string {
  const parts = text.matchAll(/<!--.*?-->|(<script\b.*?<\/script>|^\n?---.*?\n---)/gis);
  const scripts = [...parts].filter(([, script]) => script !== undefined);
  return only(
    text,
    scripts.map(({ 0: script, index }) => [index, blankComments(script, SCRIPT)]),
  );
}

/** A Python comment inside a JSON string, up to the escape that ends its line. */
const CELL_COMMENT = /(?<=(?<!\\)"|\\n|\s)#(?:[^"\\]|\\[^n])*/g;

/** The source of a notebook's code cells, still as JSON. Its outputs and its prose are left out. */
export function notebookCode(text: string): string {
  const root = parseTree(text);
  const cells = root && findNodeAtLocation(root, ['cells'])?.children;
  if (!cells) return text;
  const sources = cells
    .filter((cell) => findNodeAtLocation(cell, ['cell_type'])?.value === 'code')
    .flatMap((cell) => findNodeAtLocation(cell, ['source']) ?? []);
  return only(
    text,
    sources.map(({ offset, length }) => [
      offset,
      text.slice(offset, offset + length).replace(CELL_COMMENT, blank),
    ]),
  );
}

/** `text` blanked, but for these parts, which are in order. */
function only(text: string, parts: readonly (readonly [offset: number, part: string])[]): string {
  let kept = '';
  for (const [offset, part] of parts) kept += blank(text.slice(kept.length, offset)) + part;
  return kept;
}

function blank(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}
