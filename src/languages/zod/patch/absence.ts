import { defOf, edgesOf, factsOf, kindOf, variantsOf, type Zod } from '../builders/model.js';
import { propertyEdge } from '../builders/ingredients.js';
import { peersOf } from '../builders/survey.js';
import { bounded } from '../evaluate/limits.js';
import { newRecord, type Machine } from '../evaluate/machine.js';
import { Closure, containerOf, force, isRecord, type Value } from '../evaluate/values.js';
import { routeTo, type Use } from './uses.js';

/** Whether a property may be left out, going by its wrappers from the outside in. */
function isOptional(schema: Zod): boolean {
  const decisive = ['optional', 'default', 'prefault', 'nonoptional'];
  const kind = [...peersOf(schema)].map(kindOf).find((one) => decisive.includes(one));
  return kind !== undefined && kind !== 'nonoptional';
}

function takesNull(schema: Zod): boolean {
  return [...peersOf(schema)].some((peer) =>
    kindOf(peer) === 'literal'
      ? valuesOf(peer).includes(null)
      : ['nullable', 'null'].includes(kindOf(peer)),
  );
}

function valuesOf(literal: Zod): unknown[] {
  const { values, value } = defOf(literal);
  return [values ?? value].flat();
}

/** In a branch that lets the argument be left out, or that takes no null, a default has no place. */
export function needsDefault({ schema }: Use): boolean {
  return !isOptional(schema) && takesNull(schema);
}

const PRIMITIVES = new Set(['string', 'number', 'boolean', 'enum', 'template_literal']);
const NULL_PASSES = new Set(['null', 'literal', 'union', 'optional', 'nonoptional', 'readonly']);

/** Whether null is known to come out as null with no code run on it, as it does from `.default(null)`. */
export function passesNull(schema: Zod): boolean {
  const { checks = [], coerce } = defOf(schema) as { checks?: Zod[]; coerce?: boolean };
  const kind = kindOf(schema);
  if (PRIMITIVES.has(kind)) return !coerce;
  if (checks.some((check) => !['meta', 'describe'].includes(defOf(check).check as string)))
    return false;
  if (kind === 'nullable') return true;
  return NULL_PASSES.has(kind) && edgesOf(schema).every(({ child }) => passesNull(child));
}

/** A use that rules out a null default, since some call would then get another value. */
export interface Obstacle {
  readonly use: Use;
  readonly reason: string;
  readonly remedy: string;
}

export const BY_HAND = 'Give the argument a null default yourself, if that is right.';

/** What stands against a null default in these declarations of one argument. */
export function findObstacle(machine: Machine, declarations: readonly Use[]): Obstacle | undefined {
  for (const declaration of declarations.filter(needsDefault)) {
    const above = routeTo(declaration.parent);
    const caught = above.find(({ schema }) => kindOf(schema) === 'catch');
    if (caught) {
      const reason =
        'A call that leaves the argument out gets this fallback, and with a null default it would not.';
      return { use: caught, reason, remedy: BY_HAND };
    }
    const filling = rejectsAbsence(machine, declaration.schema)
      ? above.find((use) => !keepsAbsence(machine, use, declaration))
      : declaration;
    if (filling) {
      const reason =
        'This may already give a value to an argument that is left out, and not the one that null gets.';
      return { use: filling, reason, remedy: BY_HAND };
    }
    const rival = above.flatMap((use) => rivalsIn(use, declaration, declarations)).at(0);
    if (rival) {
      const reason =
        'Another branch needs a null default for this argument, and would then take calls from this one.';
      return { use: rival, reason, remedy: 'Declare the argument alike in every branch.' };
    }
  }
  return undefined;
}

const ABSENCE_PASSES = new Set(
  'nullable union intersection readonly branded lazy null literal'.split(' '),
);

/** Whether leaving the argument out is known to fail now, or to do what null does. */
function rejectsAbsence(machine: Machine, schema: Zod): boolean {
  const kind = kindOf(schema);
  // The coerced forms of a missing value are "undefined", false and NaN.
  if (PRIMITIVES.has(kind)) return !defOf(schema).coerce || kind === 'number';
  if (kind === 'nonoptional' || kind === 'nativeenum') return true;
  const preprocess = preprocessorOf(machine, schema);
  const absent = preprocess?.(undefined);
  if (preprocess && absent !== undefined) return Object.is(absent, preprocess(null));
  const inner = edgesOf(schema).filter((edge) => edge.kind !== 'hidden');
  return (
    (kind === 'pipe' || ABSENCE_PASSES.has(kind)) &&
    inner.every(({ child }) => rejectsAbsence(machine, child))
  );
}

/** Whether an object's preprocessor, if it has one, is seen to leave out what the caller left out. */
function keepsAbsence(machine: Machine, { schema, path }: Use, declaration: Use): boolean {
  const preprocess = preprocessorOf(machine, schema);
  if (!preprocess) return true;
  const keys = declaration.path!.slice(path!.length);
  const { node } = factsOf(schema).made!.call;
  const given = keys
    .slice(0, -1)
    .reduceRight(
      (inner, key) => Object.assign(newRecord(machine, node), { [key]: inner }),
      newRecord(machine, node),
    );
  let result = preprocess(given);
  for (const key of keys) {
    if (!isRecord(result) || containerOf(result)!.gaps.length > 0) return false;
    result = force(result[key]);
  }
  return result === undefined;
}

/** The function of `z.preprocess`, or of a transform that is piped on. It is evaluated, not run. */
function preprocessorOf(machine: Machine, schema: Zod): ((value: Value) => Value) | undefined {
  const { in: first, effect } = defOf(schema) as { in?: Zod; effect?: { type: string } };
  const isFirst = edgesOf(schema).some(({ field, kind }) => field === 'in' && kind === 'hidden');
  if (!isFirst && effect?.type !== 'preprocess') return undefined;
  const { made } = factsOf(first && factsOf(first).made ? first : variantsOf(schema).at(-1)!);
  const callback = force(made?.call.args[0]);
  return (value) =>
    made && callback instanceof Closure
      ? force(
          bounded(machine, made.call.node, () =>
            machine.call(callback, { node: made.call.node, args: [value] }),
          ),
        )
      : Symbol('unknown');
}

/** The branches of a union that may take a call which leaves the argument out. */
function rivalsIn(union: Use, declaration: Use, declarations: readonly Use[]): Use[] {
  if (kindOf(union.schema) !== 'union') return [];
  const route = routeTo(declaration);
  const mine = union.children.find((branch) => route.includes(branch))!;
  const isRequiredIn = (branch: Use): boolean =>
    declarations.some((one) => routeTo(one).includes(branch) && !isOptional(one.schema));
  const takesObjects = ({ schema }: Use): boolean =>
    [...peersOf(schema)].some((peer) =>
      /^(?:object|record|any|unknown|custom)$/.test(kindOf(peer)),
    );
  // Only z.xor goes on after a branch has taken the call.
  const first = defOf(union.schema).inclusive === false ? 0 : union.children.indexOf(mine);
  return union.children
    .slice(first)
    .filter(
      (branch) =>
        defOf(union.schema).discriminator === undefined &&
        takesObjects(branch) &&
        !isRequiredIn(branch) &&
        !areToldApart(mine.schema, branch.schema),
    );
}

/** Whether two objects have a property with different literals, so that no call fits both. */
function areToldApart(a: Zod, b: Zod): boolean {
  return edgesOf(a).some(({ kind, key, child }) => {
    const other = kind === 'property' ? propertyEdge(b, key!)?.child : undefined;
    return (
      other !== undefined &&
      [child, other].every((one) => kindOf(one) === 'literal') &&
      !valuesOf(child).some((value) => valuesOf(other).includes(value))
    );
  });
}
