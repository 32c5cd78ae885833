import type { Subschema } from './compositions.js';
import { appendPointer, pointerKeys, valueAt } from './pointer.js';
import { isSite, Position } from './positions.js';
import { indexResources, mayLink, mentionsAt, type Mention, type Resources } from './references.js';
import { isObject, type Pointer, type Schema } from './schema.js';
import { isDefinitionsKeyword, positionsFrom } from './walk.js';

export interface Reference extends Mention {
  /** Where it leads, or undefined if it is remote or dangling. */
  readonly targetPointer: Pointer | undefined;
  readonly target: Subschema;
}

export interface Positions {
  get(pointer: Pointer): Position | undefined;
  /** The schema that `parent` has under a keyword, by its name or index there. */
  child(parent: Position, keyword: string, key: string | number): Position | undefined;
  /** In document order, then those that only references lead to. */
  values(): readonly Position[];
}

/** Everything in a schema that is itself a schema, or names one. */
export interface Catalog {
  readonly root: Position;
  readonly positions: Positions;
  readonly sites: readonly Position[];
  /** By the pointer of the place where each is written. */
  readonly references: ReadonlyMap<Pointer, Reference>;
  readonly resources: Resources;
  /** Schemas that apply only where a reference names them. */
  readonly definitions: ReadonlySet<Position>;
}

/** `seeds` are pointers to schemas that no keyword need lead to. */
export function catalogOf(rootSchema: Schema, seeds: readonly Pointer[]): Catalog {
  const root = new Position(rootSchema);
  const all = positionsFrom(root);
  const resources = indexResources(root);
  const definitions = new Set<Position>();
  const mentions: Mention[] = [];
  /** The positions that only references lead to. */
  let referred: Map<Pointer, Position> | undefined;

  const positions: Positions = {
    get: (pointer) => referred?.get(pointer) ?? walkedTo(root, pointer),
    child(parent, keyword, key) {
      if (!referred) return parent.child(keyword, key);
      return positions.get(appendPointer(`${parent.pointer}/${keyword}`, key));
    },
    values: () => all,
  };
  const link = (position: Position): void => {
    if (isDefinitionsKeyword(position.keyword)) definitions.add(position);
    if (resources.isPlain() && !mayLink(position.schema)) return;
    resources.add(position);
    for (const mention of mentionsAt(position)) mentions.push(mention);
  };
  /** A reference can make a schema of an object under any keyword, such as `components`. */
  const schemaAt = (pointer: Pointer): Subschema => {
    const found = positions.get(pointer);
    if (found) return found;
    const schema = valueAt(root.schema, pointer);
    if (!isObject(schema)) return typeof schema === 'boolean' ? schema : undefined;
    const parent = enclosing(positions, pointer) ?? root;
    const keys = pointerKeys(pointer.slice(parent.pointer.length));
    const keyword = keys.slice(0, -1).join('/') || keys[0];
    const top = new Position(schema, parent, keyword, keys.at(-1), pointer);
    for (const position of positionsFrom(top)) {
      const known = positions.get(position.pointer);
      if (!known) {
        (referred ??= new Map()).set(position.pointer, position);
        all.push(position);
        link(position);
      } else if (
        referred?.has(known.pointer) &&
        known.parent === parent &&
        !isDefinitionsKeyword(position.keyword)
      ) {
        // An earlier reference named this part of it.
        Object.assign(known, {
          parent: position.parent,
          keyword: position.keyword,
          key: position.key,
        });
        definitions.delete(known);
      }
    }
    definitions.add(top);
    return top;
  };

  /** A discriminator's mapping may give a bare name. */
  const definitionNamed = (name: string): Pointer | undefined =>
    ['/$defs', '/definitions']
      .map((holder) => appendPointer(holder, name))
      .find((pointer) => positions.get(pointer));

  for (const position of all) link(position);
  for (const seed of seeds) schemaAt(seed);
  const references = new Map<Pointer, Reference>();
  for (const { from, keyword, pointer, uri } of mentions) {
    const named =
      resources.resolve(from, uri) ??
      (keyword === 'discriminator' ? definitionNamed(uri) : undefined);
    const target = named === undefined ? undefined : schemaAt(named);
    const targetPointer = target === undefined ? undefined : named;
    references.set(pointer, { from, keyword, pointer, uri, targetPointer, target });
  }
  return { root, positions, sites: all.filter(isSite), references, resources, definitions };
}

function walkedTo(root: Position, pointer: Pointer): Position | undefined {
  const keys = pointerKeys(pointer);
  let at: Position | undefined = root;
  for (let index = 0; at && index < keys.length; index++) {
    const keyword = keys[index] as string;
    const isList = Array.isArray(at.schema[keyword]);
    at =
      at.child(keyword, undefined) ??
      at.child(keyword, isList ? Number(keys[++index]) : keys[++index]);
  }
  return at?.pointer === pointer ? at : undefined;
}

/** The nearest position that has `pointer` inside it. */
export function enclosing(positions: Catalog['positions'], pointer: Pointer): Position | undefined {
  const outer = pointer.slice(0, pointer.lastIndexOf('/'));
  return positions.get(outer) ?? (outer === '' ? undefined : enclosing(positions, outer));
}
