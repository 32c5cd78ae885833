import { ANNOTATION } from '../../../analyze/schema.js';
import { mayHoldAnnotation } from '../../mention.js';
import type { Machine } from '../evaluate/machine.js';
import { contentsOf } from '../evaluate/reach.js';
import { Closure, isPrimitive, isRecord, Unknown, type Value } from '../evaluate/values.js';
import { fileOf } from '../syntax.js';
import { conversionOf } from './conversions.js';
import { isZod } from './model.js';
import { doubtsBelow, isAnnotated } from './survey.js';

/**
 * Makes a search for whether a value, or any data in it, passes `test`. Unknown values form long
 * chains, so the answers for them are kept.
 */
function search(
  test: (value: Value, machine: Machine) => boolean,
): (machine: Machine, root: Value) => boolean {
  const answers = new WeakMap<object, boolean>();
  return (machine, root) => {
    const holders = new Map<Value, Value>([[root, undefined]]);
    for (const value of holders.keys()) {
      const known = answers.get(value as object);
      if (known ?? test(value, machine)) {
        for (let one = value; one !== undefined; one = holders.get(one))
          if (one instanceof Unknown) answers.set(one, true);
        return true;
      }
      if (known === false || isPrimitive(value)) continue;
      for (const part of contentsOf(value)) if (!holders.has(part)) holders.set(part, value);
    }
    for (const value of holders.keys()) if (value instanceof Unknown) answers.set(value, false);
    return false;
  };
}

/** The key itself, or JSON that has it. A description that only speaks of it is neither. */
const KEY = /^x-mcp-header$|^\s*[[{][^]*"x-mcp-header\\?"\s*:/;

/** Whether a value is the key, or has it: a record as a member, a text as JSON. */
export function hasKey(value: Value): boolean {
  if (typeof value === 'string') return value.includes(ANNOTATION) && KEY.test(value);
  return isRecord(value) && value[ANNOTATION] !== undefined;
}

/** The same, or a schema with an annotation anywhere in it, be it one that its conversion has lost. */
export function carriesAnnotation(value: Value): boolean {
  const schema = isRecord(value) ? conversionOf(value)?.schema : value;
  if (hasKey(value)) return true;
  if (!isZod(schema)) return false;
  return isAnnotated(schema) || doubtsBelow(schema).some((doubt) => doubt.holdsAnnotation());
}

/** Whether an annotation was seen to go into a value. */
export const holdsAnnotation = search((value) => {
  if (value instanceof Closure) return mayHoldAnnotation(value.node.getText());
  return carriesAnnotation(value);
});

const holdsUnseen = search((value, machine) => {
  if (value instanceof Closure) return machine.project.isRelevant(value.scope.module.file);
  if (isZod(value)) return doubtsBelow(value).some((doubt) => doubt.mayAnnotate());
  return value instanceof Unknown && value.cause.isBlind;
});

/** Whether a value that could not be read may have an annotation in it. */
export function mayAnnotate(machine: Machine, root: Unknown): boolean {
  return holdsAnnotation(machine, root) || holdsUnseen(machine, root);
}

/** Whether an annotation is in a value that could not be read, or can reach the file that it is in. */
export function isNearAnnotation(machine: Machine, value: Unknown): boolean {
  return machine.project.isRelevant(fileOf(value.cause.node)) || holdsAnnotation(machine, value);
}
