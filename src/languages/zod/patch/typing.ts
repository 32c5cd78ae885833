import { descendants, ts, type TS } from '../syntax.js';
import type { Placement } from './options.js';
import { routeTo } from './uses.js';

/** The written types that an expression's value is checked against. */
function writtenTypes(node: TS.Node): TS.Node[] {
  const types: TS.Node[] = [];
  let isResult = true;
  for (let around = node.parent; !ts.isSourceFile(around); around = around.parent) {
    const { type } = around as { type?: TS.TypeNode };
    if (type && isResult && !ts.isConstTypeReference(type)) types.push(type);
    if (ts.isStatement(around) && !ts.isBlock(around)) isResult &&= ts.isReturnStatement(around);
  }
  return types;
}

/** Those that it is also known by, in place of its own. */
function declaredTypes(node: TS.Node): TS.Node[] {
  return writtenTypes(node).filter(({ parent }) => !ts.isSatisfiesExpression(parent));
}

/** A default is another class with a wider input, which a type that spells out either one rejects. */
function fixesInput(type: TS.Node, isV3: boolean): boolean {
  if (!ts.isTypeReferenceNode(type)) return false;
  const [name, args = []] = [type.typeName.getText(), type.typeArguments];
  // In zod 3 the input is the third argument, and the same as the output unless it is given.
  const input = isV3 ? (args[2] ?? args[0]) : args[1];
  return (
    /Zod(?:Mini)?(?:Nullable|Union)$/.test(name) ||
    (/Zod(?:Mini)?(?:Type|Schema)$/.test(name) &&
      !/^(?:unknown|any)$/.test(input?.getText() ?? 'any'))
  );
}

/** Whether a type that the author wrote around an expression rules out a default in it. */
export function rejectsDefault(node: TS.Node, isV3 = false): boolean {
  return writtenTypes(node).some((type) =>
    [...descendants(type)].some((part) => fixesInput(part, isV3)),
  );
}

/** Whether an edit reaches into something that is only known as a `ZodType` or a `ZodRawShape`. */
export function needsCast({ stop, use }: Placement): boolean {
  if (use === stop.at && stop.key === undefined) return false;
  const own = declaredTypes(stop.node);
  const stops = routeTo(use).flatMap(({ entry }) => entry);
  const below = stops.slice(stops.findIndex(({ node }) => node === stop.node) + 1);
  const isCast = (node: TS.Node): boolean =>
    ts.isAssertionExpression(node) && !ts.isConstTypeReference(node.type);
  return (
    isCast(stop.node) ||
    below.some(
      ({ node }) => isCast(node) || declaredTypes(node).some((type) => !own.includes(type)),
    )
  );
}
