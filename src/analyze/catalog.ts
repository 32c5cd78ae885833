import type { Subschema } from './compositions.js';
import { appendPointer, pointerKeys, valueAt } from './pointer.js';
import { isSite, positionsUnder, type Position } from './positions.js';
import { indexResources, mentionsAt, type Mention, type Resources } from './references.js';
import { isObject, type Pointer } from './schema.js';

export interface Reference extends Mention {
  /** Where it leads, or undefined if it is remote or dangling. */
  readonly targetPointer: Pointer | undefined;
  readonly target: Subschema;
}

export interface Positions {
  readonly size: number;
  get(pointer: Pointer): Position | undefined;
  /** In document order, then those that only references lead to. */
  values(): readonly Position[];
}

/** Hashing every pointer costs more than the walk, and a diagnosis seldom looks one up. */
class PointerIndex implements Positions {
  readonly #all: Position[] = [];
  readonly #byPointer = new Map<Pointer, Position>();
  #indexed = 0;

  get size(): number {
    return this.#all.length;
  }

  add(position: Position): void {
    this.#all.push(position);
  }

  get(pointer: Pointer): Position | undefined {
    let found = this.#byPointer.get(pointer);
    while (!found && this.#indexed < this.#all.length) {
      const next = this.#all[this.#indexed++] as Position;
      this.#byPointer.set(next.pointer, next);
      if (next.pointer === pointer) found = next;
    }
    return found;
  }

  values(): readonly Position[] {
    return this.#all;
  }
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

export function isDefinitionsKeyword(keyword: string | undefined): boolean {
  return keyword === '$defs' || keyword === 'definitions';
}

/** `walked` is what keywords lead to from the root. `seeds` are further pointers to schemas. */
export function catalogOf(walked: readonly Position[], seeds: readonly Pointer[]): Catalog {
  const root = walked[0] as Position;
  const resources = indexResources(root);
  const positions = new PointerIndex();
  const definitions = new Set<Position>();
  const sites: Position[] = [];
  const mentions: Mention[] = [];

  const add = (position: Position): void => {
    positions.add(position);
    if (isDefinitionsKeyword(position.keyword)) definitions.add(position);
    if (isSite(position)) sites.push(position);
    resources.add(position);
    mentionsAt(position, mentions);
  };
  /** A reference can make a schema of an object under any keyword, such as `components`. */
  const schemaAt = (pointer: Pointer): Subschema => {
    const walkedTo = positions.get(pointer);
    if (walkedTo) return walkedTo;
    const schema = valueAt(root.schema, pointer);
    if (!isObject(schema)) return typeof schema === 'boolean' ? schema : undefined;
    const parent = enclosing(positions, pointer) ?? root;
    const keys = pointerKeys(pointer.slice(parent.pointer.length));
    const keyword = keys.slice(0, -1).join('/') || keys[0];
    const top = { schema, pointer, parent, keyword, key: keys.at(-1), direct: false };
    for (const position of positionsUnder(top)) {
      const known = positions.get(position.pointer);
      if (!known) add(position);
      else if (known.parent === parent && !isDefinitionsKeyword(position.keyword)) {
        // An earlier reference named this part of it.
        definitions.delete(Object.assign(known, position));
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

  walked.forEach(add);
  seeds.forEach(schemaAt);
  const references = new Map<Pointer, Reference>();
  for (const { from, keyword, pointer, uri } of mentions) {
    const named =
      resources.resolve(from, uri) ??
      (keyword === 'discriminator' ? definitionNamed(uri) : undefined);
    const target = named === undefined ? undefined : schemaAt(named);
    const targetPointer = target === undefined ? undefined : named;
    references.set(pointer, { from, keyword, pointer, uri, targetPointer, target });
  }
  return { root, positions, sites, references, resources, definitions };
}

/** The nearest position that has `pointer` inside it. */
export function enclosing(positions: Catalog['positions'], pointer: Pointer): Position | undefined {
  const outer = pointer.slice(0, pointer.lastIndexOf('/'));
  return positions.get(outer) ?? (outer === '' ? undefined : enclosing(positions, outer));
}
