import { append } from '../../../collections.js';
import { memoizeWeakly } from '../../../memo.js';
import { bare, descendants, ts, type TS } from '../syntax.js';
import type { Machine } from './machine.js';
import { either, type Value } from './values.js';

function nameOf(node: TS.Node): string | undefined {
  if (ts.isPropertyAccessExpression(node)) return `.${node.name.text}`;
  return ts.isIdentifier(node) ? node.text : undefined;
}

/** The functions of a file that assign to each variable or member. */
const settersIn = memoizeWeakly((source: TS.SourceFile): Map<string | undefined, TS.Node[]> => {
  const setters = new Map<string | undefined, TS.Node[]>();
  for (const node of descendants(source)) {
    if (!ts.isBinaryExpression(node) || node.operatorToken.kind !== ts.SyntaxKind.EqualsToken)
      continue;
    const [name, setter] = [nameOf(bare(node.left)), ts.findAncestor(node, ts.isFunctionLike)];
    if (name !== undefined && setter) append(setters, name, setter);
  }
  return setters;
});

/**
 * A probe runs at no known time, so a function that has not run may have turned a switch by then.
 *
 * @example
 * let wide = false;
 * export const widen = () => (wide = true);
 * export const serve = () => register(wide ? A : B); // Both are registered.
 */
export function perhapsTurned(machine: Machine, node: TS.Node, value: Value): Value {
  if (typeof value !== 'boolean' || !machine.probe) return value;
  const setters = settersIn(node.getSourceFile()).get(nameOf(node)) ?? [];
  return setters.every((setter) => machine.scopes.has(setter))
    ? value
    : either(node, [true, false]);
}
