import { pointerKeys, valueAt } from './pointer.js';
import { isSite, positionsUnder, rootPosition, type Position } from './positions.js';
import { indexResources, mentionsAt, type Mention, type Resources } from './references.js';
import { isObject, type Pointer, type Schema } from './schema.js';

export interface Reference extends Mention {
  /** Where it leads, or undefined if it is remote or dangling. */
  readonly targetPointer: Pointer | undefined;
  /** The schema there: a position, or a boolean schema. */
  readonly target: Position | boolean | undefined;
}

/** One schema applies another: to the same value, or to a part of it. */
export interface Edge {
  readonly from: Position;
  readonly to: Position;
  readonly keyword: string;
  readonly key: string | number | undefined;
}

/** A schema with its references resolved. */
export interface Graph {
  readonly root: Position;
  readonly positions: ReadonlyMap<Pointer, Position>;
  readonly sites: readonly Position[];
  /** By the pointer of the place where each is written. */
  readonly references: ReadonlyMap<Pointer, Reference>;
  readonly resources: Resources;
  /** Schemas that apply only where a reference names them. */
  readonly definitions: ReadonlySet<Position>;
  edgesFrom(position: Position): readonly Edge[];
  edgesTo(position: Position): readonly Edge[];
}

export function isDefinitionsKeyword(keyword: string | undefined): boolean {
  return keyword === '$defs' || keyword === 'definitions';
}

/** `seeds` are pointers to read as schemas even if no keyword or reference leads to them. */
export function buildGraph(schema: Schema, seeds: readonly Pointer[] = []): Graph {
  const root = rootPosition(schema);
  const resources = indexResources(root);
  const positions = new Map<Pointer, Position>();
  const definitions = new Set<Position>();
  const links: Pick<Position, 'pointer' | 'parent' | 'keyword' | 'key'>[] = [];
  const mentions: Mention[] = [];

  const add = (top: Position): void => {
    for (const position of positionsUnder(top)) {
      const known = positions.get(position.pointer);
      if (position !== top && !isDefinitionsKeyword(position.keyword)) {
        if (!known || definitions.delete(known)) links.push(position);
      } else if (!known && position !== root) definitions.add(position);
      if (known) continue;
      positions.set(position.pointer, position);
      resources.add(position);
      for (const mention of mentionsAt(position)) mentions.push(mention);
    }
  };
  /** A reference can make a schema of an object under any keyword, such as `components`. */
  const schemaAt = (pointer: Pointer): Position | boolean | undefined => {
    if (positions.has(pointer)) return positions.get(pointer);
    const value = valueAt(schema, pointer);
    if (!isObject(value)) return typeof value === 'boolean' ? value : undefined;
    const parent = enclosing(positions, pointer) ?? root;
    const keys = pointerKeys(pointer.slice(parent.pointer.length));
    const keyword = keys.slice(0, -1).join('/') || keys[0];
    add({ schema: value, pointer, parent, keyword, key: keys.at(-1), direct: false });
    return positions.get(pointer);
  };

  add(root);
  seeds.forEach(schemaAt);

  const references = new Map<Pointer, Reference>();
  for (const mention of mentions) {
    const pointer = resources.resolve(mention.from, mention.uri);
    const target = pointer === undefined ? undefined : schemaAt(pointer);
    const targetPointer = target === undefined ? undefined : pointer;
    references.set(mention.pointer, { ...mention, targetPointer, target });
  }

  const outgoing = new Map<Position, Edge[]>();
  const incoming = new Map<Position, Edge[]>();
  const connect = (edge: Edge): void => {
    append(outgoing, edge.from, edge);
    append(incoming, edge.to, edge);
  };
  for (const { pointer, parent, keyword = '', key } of links) {
    const from = parent && positions.get(parent.pointer);
    const to = positions.get(pointer);
    if (from && to) connect({ from, to, keyword, key });
  }
  for (const reference of references.values()) {
    for (const to of possibleTargets(reference, positions)) {
      connect({ from: reference.from, to, keyword: reference.keyword, key: reference.uri });
    }
  }

  return {
    root,
    positions,
    sites: [...positions.values()].filter(isSite),
    references,
    resources,
    definitions,
    edgesFrom: (position) => outgoing.get(position) ?? [],
    edgesTo: (position) => incoming.get(position) ?? [],
  };
}

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** `start` and everything that `next` leads to from there, nearest first. */
export function closure<T>(start: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const found = new Set(start);
  for (const item of found) for (const other of next(item)) found.add(other);
  return found;
}

/** The nearest position that has `pointer` inside it. */
export function enclosing(positions: Graph['positions'], pointer: Pointer): Position | undefined {
  const outer = pointer.slice(0, pointer.lastIndexOf('/'));
  return positions.get(outer) ?? (outer === '' ? undefined : enclosing(positions, outer));
}

/** A dynamic reference may end up at any schema that has the same dynamic anchor. */
function possibleTargets(reference: Reference, positions: Graph['positions']): Position[] {
  const { keyword, target } = reference;
  if (typeof target !== 'object') return [];
  if (keyword !== '$dynamicRef' && keyword !== '$recursiveRef') return [target];
  const anchor = keyword === '$dynamicRef' ? '$dynamicAnchor' : '$recursiveAnchor';
  const name = target.schema[anchor];
  return name ? [...positions.values()].filter(({ schema }) => schema[anchor] === name) : [target];
}
