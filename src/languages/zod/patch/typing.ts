import { ts, type TS } from '../syntax.js';
import type { Placement } from './options.js';
import { routeTo } from './uses.js';

/** The written types that an expression's value is known by, in place of its own. */
function declaredTypes(node: TS.Node): TS.Node[] {
  const types: TS.Node[] = [];
  let isResult = true;
  for (let around = node.parent; !ts.isSourceFile(around); around = around.parent) {
    const { type } = around as { type?: TS.TypeNode };
    const applies = isResult && !ts.isSatisfiesExpression(around);
    if (type && applies && !ts.isConstTypeReference(type)) types.push(type);
    if (ts.isStatement(around) && !ts.isBlock(around)) isResult &&= ts.isReturnStatement(around);
  }
  return types;
}

/** Whether the edited code still compiles, as far as the types that its author wrote can tell. */
export function keepsTypes({ change, stop, use }: Placement): boolean {
  const own = declaredTypes(stop.node);
  // A default wraps the schema in another class, which a type that spells the classes out rejects.
  if (
    change.kind === 'absent' &&
    own.some((type) => /Zod(?:Mini)?(?:Nullable|Union)\b/.test(type.getText()))
  )
    return false;
  if (use === stop.at && stop.key === undefined) return true;

  // What is only known as a `ZodType` or a `ZodRawShape` has no members to reach a part through.
  const stops = routeTo(use).flatMap(({ entry }) => entry);
  const below = stops.slice(stops.findIndex(({ node }) => node === stop.node) + 1);
  const isCast = (node: TS.Node): boolean =>
    ts.isAssertionExpression(node) && !ts.isConstTypeReference(node.type);
  return (
    !isCast(stop.node) &&
    below.every(
      ({ node }) => !isCast(node) && declaredTypes(node).every((type) => own.includes(type)),
    )
  );
}
