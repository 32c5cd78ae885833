import type { Path } from '../../../analyze/schema.js';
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

/** The declarations of an argument: several if it is in the alternatives of a union. */
export function fieldsAt(whole: Node, path: Path): FieldNode[] {
  const { root, definitions } = splitDefinitions(whole);
  let found: Value[] = [root];
  for (const name of path) {
    const arms = new Set<Value | undefined>(found);
    for (const arm of arms) {
      if (!is(arm, 'dict')) continue;
      arms.add(definitions.get(definitionName(arm) ?? ''));
      for (const each of itemsOf(valueIn(arm, 'anyOf') ?? valueIn(arm, 'oneOf'))) arms.add(each);
    }
    found = [...arms].flatMap((arm) => valueIn(valueIn(arm, 'properties'), name) ?? []);
  }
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
