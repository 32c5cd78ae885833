import type { Path } from '../../../analyze/schema.js';
import { closure } from '../../../collections.js';
import type { StepKind } from '../../../rewrite/types.js';
import type { Edit } from '../../language.js';
import { is, itemsOf, valueIn, type Instance, type Value } from '../evaluate/values.js';
import { definitionName, splitDefinitions, type FieldOrigin, type Node } from '../schema/node.js';
import { RefusalError } from './refusal.js';
import { replace } from './text.js';

/** The schema of a field or a parameter. */
export type FieldNode = Node & { readonly field: FieldOrigin };

/** Gives an existing call of the marker other arguments. */
export function remark({ written, span }: Instance, list: string): Edit {
  if (written?.kind !== 'call')
    throw new RefusalError('The marker is not a plain call.', `Give it (${list}).`, span);
  return replace({ ...written, start: written.callee.end }, `(${list})`);
}

/** For the root and each argument along `path`, the alternatives that it can be, through references. */
function alternativesAlong(whole: Node, path: Path): Value[][] {
  const { root, definitions } = splitDefinitions(whole);
  const membersOf = (arm: Value): readonly Value[] => {
    const target = definitions.get(definitionName(arm) ?? '');
    return target ? [target] : itemsOf(valueIn(arm, 'anyOf') ?? valueIn(arm, 'oneOf'));
  };
  let found: Value[] = [root];
  return path.map((name) => {
    const arms = [...closure(found, membersOf)];
    found = propertyIn(arms, name);
    return arms;
  });
}

function propertyIn(arms: readonly Value[], name: string): Value[] {
  return arms.flatMap((arm) => valueIn(valueIn(arm, 'properties'), name) ?? []);
}

/** Whether something above the argument is a union of more than a model and None. */
export function isBehindChoice(whole: Node, path: Path): boolean {
  const isChoice = (arm: Value): boolean =>
    itemsOf(valueIn(arm, 'anyOf') ?? valueIn(arm, 'oneOf')).filter(
      (each) => valueIn(each, 'type') !== 'null',
    ).length > 1;
  return alternativesAlong(whole, path).some((arms) => arms.some(isChoice));
}

/** The declarations of an argument: several if it is in the alternatives of a union. */
export function fieldsAt(whole: Node, path: Path): FieldNode[] {
  const found = propertyIn(alternativesAlong(whole, path).at(-1) ?? [], path.at(-1) ?? '');
  const fields = found.filter(
    (each): each is FieldNode => is(each, 'dict') && !!(each as Node).field,
  );
  // Subclasses repeat the fields that they inherit.
  return [...new Map(fields.map((each) => [each.field.slot, each])).values()];
}

/** In a model, a field is made optional by giving it a default. */
export function isDefaulted(kind: StepKind): boolean {
  return kind === 'default-null' || kind === 'make-optional';
}
