export const STRINGS = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;

/** The bracket that is open at the end of `before`, what precedes it, and its finished items. */
export function enclosing(before: string): { head: string; bracket: string; earlier: string[] } {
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
export function laterItems(after: string): string[] {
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

export function lastLine(text: string): string {
  return text.slice(text.lastIndexOf('\n') + 1);
}
