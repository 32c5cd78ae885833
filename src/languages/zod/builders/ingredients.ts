import { append } from '../../../collections.js';
import { memoizeWeakly } from '../../../memo.js';
import {
  edgesOf,
  factsOf,
  kindOf,
  variantsOf,
  type Edge,
  type Ingredient,
  type Zod,
} from './model.js';

const indexes = new WeakMap<
  readonly Ingredient[],
  { size: number; byKey: Map<string | undefined, Ingredient[]> }
>();

/** A shape can have thousands of members, and each is looked up. */
function withKey(
  ingredients: readonly Ingredient[],
  key: string | undefined,
): readonly Ingredient[] {
  let index = indexes.get(ingredients);
  if (index?.size !== ingredients.length) {
    index = { size: ingredients.length, byKey: new Map() };
    for (const one of ingredients) append(index.byKey, one.key, one);
    indexes.set(ingredients, index);
  }
  return index.byKey.get(key) ?? [];
}

/**
 * How a child came into a schema: the schemas that it was inherited from, nearest first, and last
 * the child as it was written. That can lack a wrapper which zod added, as `partial` does.
 */
export function provenance(
  parent: Zod,
  edge: Edge,
): { bases: Ingredient[]; written: Ingredient | undefined } {
  const key = edge.kind === 'property' ? edge.key : undefined;
  const bases: Ingredient[] = [];
  for (let schema = parent; ;) {
    const { made } = factsOf(schema);
    if (!made) return { bases, written: undefined };
    const candidates = withKey(made.ingredients, key);
    const written =
      key === undefined
        ? (candidates.filter((one) => one.schema === edge.child)[repeatsBefore(parent, edge)] ??
          (made.name === 'nullish' ? made.subject : undefined))
        : candidates.at(-1);
    if (written) return { bases, written };

    const others = withKey(made.ingredients, undefined);
    const base =
      key === undefined
        ? others.find((one) => one.schema === variantsOf(schema)[1])
        : others.findLast(
            (one) => kindOf(one.schema) === 'object' && propertyEdge(one.schema, key),
          );
    if (!base) return { bases, written: undefined };
    bases.push(base);
    schema = base.schema;
  }
}

/** `z.record(Id, Id)` takes one schema twice, and each edge has an argument of its own. */
function repeatsBefore(parent: Zod, edge: Edge): number {
  return edgesOf(parent)
    .filter(({ child, kind }) => child === edge.child && kind !== 'property')
    .indexOf(edge);
}

const propertiesOf = memoizeWeakly((schema: Zod): Map<string | undefined, Edge> => {
  const edges = edgesOf(schema).filter(({ kind }) => kind === 'property');
  return new Map(edges.map((edge) => [edge.key, edge]));
});

export function propertyEdge(schema: Zod, key: string): Edge | undefined {
  return propertiesOf(schema).get(key);
}
