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

/**
 * Among the declarations of one argument, one that rules out a null default. It either takes no
 * null, or can be left out in a union that would now pick another branch for such a call.
 */
export function findUneven(declarations: readonly Use[]): Use | undefined {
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
