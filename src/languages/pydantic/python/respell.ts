/** Valid Python that the grammar lacks, in words that it has, with every offset and schema kept. */
export function respell(text: string): string {
  // `Literal[*(…)]` means what `Literal[(…)]` does.
  return defaultsAsBounds(text).replace(/(\bLiteral\[[^[\]*]{0,500})\*(?=[([{])/g, '$1 ');
}

/**
 * The grammar predates `class Page[T = int]`. As the bound in `class Page[T : int]`, the default
 * parses, keeps its offsets and gives the same schema.
 */
function defaultsAsBounds(text: string): string {
  let respelled = text;
  for (const { 0: head, index } of text.matchAll(/^[ \t]*(?:class|def|async def|type) +\w+\[/gm)) {
    for (const [start, end] of typeParametersAt(text, index + head.length)) {
      const parameter = text
        .slice(start, end)
        .replace(/^(\s*\*+\w+)(\s*=[^]*)/, (_, name: string, rest: string) => name + blank(rest))
        .replace(
          /^(\s*\w+)(\s*(?::[^=()]*(?:\([^=()]*\))?\s*)?=)/,
          (_, name: string, bound: string) => `${name}:${blank(bound).slice(1)}`,
        );
      respelled = respelled.slice(0, start) + parameter + respelled.slice(end);
    }
  }
  return respelled;
}

function blank(text: string): string {
  return ' '.repeat(text.length);
}

/** The range of each member of the list whose bracket ends at `from`. */
function typeParametersAt(text: string, from: number): [number, number][] {
  const ranges: [number, number][] = [];
  let depth = 0;
  let start = from;
  for (const { 0: token, index } of text
    .slice(from, from + 2000)
    .matchAll(/"[^"\n]*"|'[^'\n]*'|[[\](){},]/g)) {
    if ('[({'.includes(token)) depth++;
    else if ('])}'.includes(token)) depth--;
    if (depth > 0 || (depth === 0 && token !== ',')) continue;
    ranges.push([start, from + index]);
    start = from + index + 1;
    if (depth < 0) break;
  }
  return ranges;
}
