import { isStatic, ts, type TS } from '../syntax.js';
import { keyValue } from './bindings.js';
import { parameter, parametersOf } from './calls.js';
import { recordOf } from './containers.js';
import type { Machine } from './machine.js';
import { Closure, type Value } from './values.js';

/**
 * Calls the decorators of a class and its members that are in sight, since they may collect tools:
 * `@tool(Input) move() {}` calls `tool(Input)(prototype, 'move', descriptor)`. What they return is
 * not followed.
 */
export function decorate(machine: Machine, type: Closure, node: TS.ClassLikeDeclaration): void {
  let prototype: Value;
  for (const decorated of [...node.members, node]) {
    const decorators = ts.canHaveDecorators(decorated) ? ts.getDecorators(decorated) : undefined;
    for (const { expression } of decorators?.toReversed() ?? []) {
      const decorator = machine.evaluate(expression, type.scope);
      if (!(decorator instanceof Closure)) continue;
      const isClass = ts.isClassLike(decorated);
      const name = decorated.name && keyValue(machine, decorated.name, type.scope);
      const context = Object.assign(parameter(decorated), { assigned: new Map([['name', name]]) });
      prototype ??= recordOf(machine, node, [['constructor', type]]);
      const args = takesContext(decorator)
        ? [isClass ? type : parameter(decorated), context]
        : [isClass || isStatic(decorated) ? type : prototype, name, parameter(decorated)];
      machine.call(decorator, { node: expression, args });
    }
  }
}

/** Standard decorators take `(value, context)`, and TypeScript's earlier ones `(target, key)`. */
function takesContext({ node }: Closure): boolean {
  const second = ts.isClassLike(node) ? undefined : parametersOf(node)[1];
  return second !== undefined && /context|ctx|^\{/i.test(second.getText());
}
