import { isZod } from '../builders/model.js';
import { isAnnotated, doubtsBelow } from '../builders/survey.js';
import { MENTION } from '../project/relevance.js';
import type { TS } from '../syntax.js';
import { spend, type Machine } from './machine.js';
import { Closure, containerOf, Getter, isPrimitive, Opaque, type Value } from './values.js';

/** Whether a value, or anything in it, passes `test`. Keys count, and deferred values do not. */
function contains(
  machine: Machine,
  root: Value,
  node: TS.Node,
  test: (value: Value) => boolean,
): boolean {
  const seen = new Set([root]);
  for (const value of seen) {
    if (test(value)) return true;
    if (isPrimitive(value)) continue;
    const parts = partsOf(value);
    spend(machine, node, parts.length / 16);
    for (const part of parts) seen.add(part);
  }
  return false;
}

function partsOf(value: Value): readonly Value[] {
  if (value instanceof Opaque) return value.holds;
  if (value instanceof Getter) return [value.closure];
  const container = containerOf(value);
  if (Array.isArray(value)) return [...(value as Value[]), ...(container?.gaps ?? [])];
  return container ? [...Object.entries(value as object).flat(), ...container.gaps] : [];
}

function isKey(value: Value): boolean {
  return typeof value === 'string' && MENTION.test(value);
}

export function carriesSchema(machine: Machine, values: readonly Value[], node: TS.Node): boolean {
  return contains(machine, values, node, (value) => isZod(value) || isKey(value));
}

/** Whether an annotation was seen to go into a value. */
export function holdsAnnotation(machine: Machine, root: Value, node: TS.Node): boolean {
  return contains(machine, root, node, (value) => {
    if (value instanceof Closure) return MENTION.test(value.node.getText());
    return isKey(value) || (isZod(value) && isAnnotated(value));
  });
}

/** Whether a value that could not be read may have an annotation in it. */
export function mayAnnotate(machine: Machine, root: Opaque): boolean {
  const { node } = root.cause;
  return (
    holdsAnnotation(machine, root, node) ||
    contains(machine, root, node, (value) => {
      if (value instanceof Closure) return machine.project.isRelevant(value.scope.module.file);
      if (isZod(value)) return doubtsBelow(value).some((doubt) => doubt.mayAnnotate());
      return value instanceof Opaque && value.cause.isBlind();
    })
  );
}
