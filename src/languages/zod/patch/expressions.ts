import { FUNCTIONS, METHODS } from '../builders/signatures.js';
import { isTransparent, ts, type TS } from '../syntax.js';

export function calleeOf(node: TS.Node): string {
  return ts.isCallExpression(node) ? node.expression.getText() : '';
}

/** The largest expression that only derives from a schema: `z.object({ ...Input.shape }).strict()`. */
export function schemaAround(node: TS.Node): TS.Node {
  const { parent } = node;
  if (isTransparent(parent)) return schemaAround(parent);
  if (ts.isPropertyAccessExpression(parent)) {
    const [name, call] = [parent.name.text, parent.parent];
    if (name === 'shape' || (ts.isPropertyAccessExpression(node) && node.name.text === 'shape'))
      return schemaAround(parent);
    const isCalled = ts.isCallExpression(call) && call.expression === parent;
    const takesApart = name === 'unwrap' || (name === 'meta' && isCalled && !call.arguments[0]);
    return isCalled && !takesApart && (METHODS.has(name) || name === 'toJSONSchema')
      ? schemaAround(call)
      : node;
  }
  const argument = ts.isObjectLiteralElementLike(parent)
    ? parent.parent
    : ts.isArrayLiteralExpression(parent)
      ? parent
      : node;
  return isBuilding(argument.parent) ? schemaAround(argument.parent) : node;
}

function isBuilding(call: TS.Node): boolean {
  const [, owner, name = ''] = /^(z\.)?(?:[^]*\.)?(\w+)$/.exec(calleeOf(call)) ?? [];
  return (
    /^(?:toJSONSchema|zodToJsonSchema|extend|merge|and|or)$/.test(name) ||
    (owner !== undefined && FUNCTIONS.has(name))
  );
}
