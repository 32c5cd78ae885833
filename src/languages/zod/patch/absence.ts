import { defOf, kindOf, type Zod } from '../builders/model.js';
import { peersOf } from '../builders/survey.js';
import { chainFrom, routeTo, type Use } from './uses.js';

/** Whether a property may be left out, going by its wrappers from the outside in. */
export function isOptional(schema: Zod): boolean {
  const decisive = ['optional', 'default', 'prefault', 'nonoptional'];
  const kind = [...peersOf(schema)].map(kindOf).find((one) => decisive.includes(one));
  return kind !== undefined && kind !== 'nonoptional';
}

function takesNull(schema: Zod): boolean {
  return [...peersOf(schema)].some((peer) => {
    const { values, value } = defOf(peer);
    return kindOf(peer) === 'literal'
      ? [values ?? value].flat().includes(null)
      : ['nullable', 'null'].includes(kindOf(peer));
  });
}

/** A use that rules out a null default, since some call would then get another value. */
export interface Obstacle {
  readonly use: Use;
  readonly reason: string;
  readonly remedy: string;
}

export function findObstacle(declarations: readonly Use[]): Obstacle | undefined {
  const required = declarations.filter(({ schema }) => !isOptional(schema));
  const caught = required
    .flatMap(({ parent }) => routeTo(parent))
    .find(({ schema }) => kindOf(schema) === 'catch');
  if (caught) {
    const reason =
      'A call that leaves the argument out gets this fallback, and with a null default it would not.';
    return {
      use: caught,
      reason,
      remedy: 'Give the argument a null default yourself, if that is right.',
    };
  }
  const use = findUneven(declarations);
  const reason =
    'Another branch needs a null default for this argument, which would change what this one gets.';
  return use && { use, reason, remedy: 'Declare the argument alike in every branch.' };
}

/**
 * Among the declarations of one argument, one that is at odds with the others. It either takes no
 * null, or can be left out in a union that would now pick another branch for such a call.
 */
function findUneven(declarations: readonly Use[]): Use | undefined {
  const isTriedInTurn = ({ schema }: Use): boolean =>
    kindOf(schema) === 'union' && defOf(schema).discriminator === undefined;
  return declarations.length < 2
    ? undefined
    : declarations.find((use) =>
        isOptional(use.schema) ? routeTo(use.parent).some(isTriedInTurn) : !takesNull(use.schema),
      );
}

/** A default skips the schema, so null would not go through its transforms and refinements. */
export function runsOnNull(outer: Use): boolean {
  return chainFrom(outer).some(({ schema }) => {
    const checks = (defOf(schema).checks ?? []) as Zod[];
    return (
      kindOf(schema) === 'pipe' ||
      checks.some((check) => !['meta', 'describe'].includes(defOf(check).check as string))
    );
  });
}
