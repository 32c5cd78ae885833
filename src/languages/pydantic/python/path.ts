import type { Expression, ImportedName, Item, Pair, Parameter, Span, Statement } from './ast.js';

export type SyntaxNode = Statement | Expression | Item | Pair | Parameter | ImportedName;

function kindOf(node: SyntaxNode | undefined): string | undefined {
  return node && 'kind' in node ? node.kind : undefined;
}

export function isNode<Kind extends (Statement | Expression)['kind']>(
  node: SyntaxNode | undefined,
  kind: Kind,
): node is Extract<Statement | Expression, { kind: Kind }> {
  return kindOf(node) === kind;
}

export function contains({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset < end;
}

/**
 * The nodes that an offset is inside, the outermost first. Only the bodies on the way are parsed.
 *
 * @example
 * pathTo(parse('x = f(a)'), 6) // [assign, call, item, name]
 */
export function pathTo(nodes: readonly SyntaxNode[], offset: number): SyntaxNode[] {
  let longest: SyntaxNode[] = [];
  // The parts of an `if` chain or of a loop share its span, so more than one may hold the offset.
  for (const node of nodes) {
    if (!contains(node, offset)) continue;
    const parts = partsOf(node);
    if (isNode(node, 'function') && offset >= node.bodyStart) parts.push(...node.body());
    const path = [node, ...pathTo(parts, offset)];
    const isTighter = sizeOf(path) < sizeOf(longest);
    if (isTighter || (sizeOf(path) === sizeOf(longest) && path.length > longest.length))
      longest = path;
  }
  return longest;
}

function sizeOf(path: readonly SyntaxNode[]): number {
  const last = path.at(-1);
  return last ? last.end - last.start : Infinity;
}

function partsOf(holder: object): SyntaxNode[] {
  return Object.entries(holder).flatMap(([name, part]: [string, unknown]) => {
    if (name === 'source' || typeof part !== 'object' || part === null) return [];
    return 'start' in part ? (part as SyntaxNode) : partsOf(part);
  });
}
