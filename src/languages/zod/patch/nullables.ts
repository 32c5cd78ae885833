import type { Edit } from '../../language.js';
import { metaOf } from '../builders/model.js';
import { ts, type TS } from '../syntax.js';
import { deleteCall, hasComment, replace, replaceValue } from './ranges.js';
import type { Stop } from './uses.js';

/** The edits that put another expression in the place of a tool's own. */
export type Switch = (expression: string) => Edit[];

const NULL = /^\w+\.null\(\)$/;

/**
 * How to take the null out of what is written around an expression, where the calls between allow that.
 *
 *     Zone.optional().nullable()  →  ZoneOrNull.optional()
 *     z.union([Zone, z.null()])   →  ZoneOrNull
 */
export function withoutNull({ node: operand, value }: Stop): Switch | undefined {
  const whole = unionAround(operand);
  if (whole) return hasComment(whole) ? undefined : (name) => [replace(whole, name)];
  const callee = ts.isCallExpression(operand.parent) && operand.parent.expression;
  if (callee && ts.isPropertyAccessExpression(callee) && callee.name.text === 'nullish')
    return (name) => [replace(callee.name, 'optional'), replace(operand, name)];
  for (let node = operand; ts.isPropertyAccessExpression(node.parent); node = node.parent.parent) {
    const { name: method, parent: call } = node.parent;
    if (!ts.isCallExpression(call)) return undefined;
    if (method.text === 'nullish')
      return (name) => [replaceValue(operand, name), replace(method, 'optional')];
    const isOrNull = method.text === 'or' && NULL.test(call.arguments[0]?.getText() ?? '');
    if (method.text === 'nullable' || isOrNull) {
      const deletion = deleteCall(call);
      return deletion && ((name) => [replaceValue(operand, name), deletion]);
    }
    // A description that replaces the constant's own would stand beside it instead.
    const commutes = method.text === 'describe' && metaOf(value).description === undefined;
    if (!commutes && method.text !== 'optional') return undefined;
  }
  return undefined;
}

/** The call `z.nullable(operand)` or `z.union([operand, z.null()])`. */
function unionAround({ parent }: TS.Node): TS.Node | undefined {
  const isPair =
    ts.isArrayLiteralExpression(parent) &&
    parent.elements.length === 2 &&
    parent.elements.some((one) => NULL.test(one.getText()));
  const call = isPair ? parent.parent : parent;
  const callee = isPair ? /^\w+\.union$/ : /^\w+\.nullable$/;
  const isPlain = ts.isCallExpression(call) && call.arguments.length === 1;
  return isPlain && callee.test(call.expression.getText()) ? call : undefined;
}
