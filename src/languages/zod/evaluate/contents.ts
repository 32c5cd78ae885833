import { isZod } from '../builders/model.js';
import { isAnnotated, doubtsBelow } from '../builders/survey.js';
import { MENTION } from '../project/relevance.js';
import type { TS } from '../syntax.js';
import { spend, type Machine } from './machine.js';
import { Closure, containerOf, Getter, isPrimitive, Unknown, type Value } from './values.js';

/**
 * Makes a search for whether a value, or anything in it, passes `test`. Keys count, and deferred
 * values do not. Unknown values form long chains, so the answers for them are kept.
 */
function search(
  test: (value: Value, machine: Machine) => boolean,
): (machine: Machine, root: Value, node: TS.Node) => boolean {
  const answers = new WeakMap<object, boolean>();
  return (machine, root, node) => {
    const holders = new Map<Value, Value>([[root, undefined]]);
    for (const value of holders.keys()) {
      const known = answers.get(value as object);
      if (known ?? test(value, machine)) {
        for (let one = value; one !== undefined; one = holders.get(one))
          if (one instanceof Unknown) answers.set(one, true);
        return true;
      }
      if (known === false || isPrimitive(value)) continue;
      const parts = partsOf(value);
      spend(machine, node, parts.length / 16);
      for (const part of parts) if (!holders.has(part)) holders.set(part, value);
    }
    for (const value of holders.keys()) if (value instanceof Unknown) answers.set(value, false);
    return false;
  };
}

function partsOf(value: Value): readonly Value[] {
  if (value instanceof Unknown) return value.holds;
  if (value instanceof Getter) return [value.closure];
  const container = containerOf(value);
  if (Array.isArray(value)) return [...(value as Value[]), ...(container?.gaps ?? [])];
  return container
    ? [...Object.keys(value as object), ...Object.values(value as object), ...container.gaps]
    : [];
}

/** The key itself, or JSON that has it. A description that only speaks of it is neither. */
const KEY = /^x-mcp-header$|"x-mcp-header\\?"\s*:/;

function isKey(value: Value): boolean {
  return typeof value === 'string' && KEY.test(value);
}

export const carriesSchema = search((value) => isZod(value) || isKey(value));

/** The same, or a function that may make one with an annotation. */
export const mayLeadToSchema = search(
  (value, machine) =>
    isZod(value) ||
    isKey(value) ||
    isRelevantCode(value, machine) ||
    (value instanceof Closure && machine.project.entries.has(value.scope.module.file)),
);

function isRelevantCode(value: Value, machine: Machine): boolean {
  return value instanceof Closure && machine.project.isRelevant(value.scope.module.file);
}

/** Whether an annotation was seen to go into a value. */
export const holdsAnnotation = search((value) => {
  if (value instanceof Closure) return MENTION.test(value.node.getText());
  return isKey(value) || (isZod(value) && isAnnotated(value));
});

const holdsUnseen = search((value, machine) => {
  if (isRelevantCode(value, machine)) return true;
  if (isZod(value)) return doubtsBelow(value).some((doubt) => doubt.mayAnnotate());
  return value instanceof Unknown && value.cause.isBlind();
});

/** Whether a value that could not be read may have an annotation in it. */
export function mayAnnotate(machine: Machine, root: Unknown): boolean {
  const { node } = root.cause;
  return holdsAnnotation(machine, root, node) || holdsUnseen(machine, root, node);
}
