import type { Reference } from '../analyze/catalog.js';
import { isPosition } from '../analyze/compositions.js';
import type { Position } from '../analyze/positions.js';
import { memoize } from '../memo.js';
import { isDefinitionsKeyword } from '../analyze/walk.js';
import { buildGraph, type Graph } from '../analyze/graph.js';
import { appendPointer, pointerKeys } from '../analyze/pointer.js';
import { isObject, type Pointer } from '../analyze/schema.js';
import { Refused } from './context.js';
import { identifierKeywords, isMovable, movableMembers } from './identifiers.js';
import type { Rebuilding } from './link.js';

/**
 * Makes every reference mean what it did. One whose schema moved follows it; one whose schema
 * changed or is gone gets the old schema as a definition. Returns the draft's graph.
 *
 * Once `a` has lost its null, `"b": { "$ref": "#/properties/a" }` becomes
 * `"b": { "$ref": "#/$defs/a" }`, and that definition is the nullable `a` as it was read.
 */
export function redirectReferences(rebuilding: Rebuilding): Graph {
  const { graph: before, draft, narrowed, steps } = rebuilding;
  /** By the resource that holds a copy, and then the schema, as read, that it is a copy of. */
  const hoisted = new Map<string, Pointer>();

  for (;;) {
    const graph = graphOfDraft(rebuilding);
    const hoistedBefore = hoisted.size;
    const homesIn = memoize((resource: Position) => intactSchemas(rebuilding, graph, resource));
    let changed = false;

    for (const reference of graph.references.values()) {
      const old = before.references.get(draft.originAt(reference.pointer) ?? '');
      const wanted = old?.targetPointer;
      if (!old || wanted === undefined) continue;
      const { targetPointer: actual } = reference;
      if (actual !== undefined && !narrowed.has(actual) && draft.originAt(actual) === wanted)
        continue;

      const resource = resourceFor(before, graph, reference, old);
      const copy = JSON.stringify([resource.pointer, wanted]);
      let home = homesIn(resource).get(wanted) ?? hoisted.get(copy);
      if (home === undefined) {
        home = hoist(rebuilding, old, wanted, resource.pointer);
        hoisted.set(copy, home);
      }
      const uri = uriFor(graph, reference, old, resource, home);
      const key = pointerKeys(reference.pointer).at(-1) ?? '';
      draft.set(
        draft.openAt(reference.pointer.slice(0, reference.pointer.lastIndexOf('/'))),
        key,
        uri,
      );
      const message = `point ${old.uri} at ${uri}, which keeps its old meaning`;
      steps.push({
        kind: 'redirect-reference',
        level: 'exact',
        pointer: old.from.pointer,
        message,
      });
      changed = true;
    }
    // A hoisted schema may have references of its own.
    if (hoisted.size === hoistedBefore) return changed ? graphOfDraft(rebuilding) : graph;
  }
}

/** Also takes identifiers out of copies, since they may be declared only once. */
function graphOfDraft({ graph: before, draft }: Rebuilding): Graph {
  const seeds = [...before.definitions]
    .filter(
      ({ keyword, pointer }) =>
        !isDefinitionsKeyword(keyword) && draft.originAt(pointer) === pointer,
    )
    .map(({ pointer }) => pointer);
  const graph = buildGraph(draft.root, seeds);
  if (graph.resources.isPlain()) return graph;
  const keywords = identifierKeywords(before);
  const copies = graph.positions
    .values()
    .filter(
      ({ schema, pointer }) =>
        keywords.some((key) => key in schema) && draft.originAt(pointer) !== pointer,
    );
  for (const { pointer } of copies) {
    for (const key of [...keywords, '$schema']) delete draft.openAt(pointer)[key];
  }
  return copies.length > 0 ? buildGraph(draft.root, seeds) : graph;
}

/**
 * The resource of the draft in which a reference gets its new target. One that stays inside a nested
 * `$id`, as TypeBox's recursion does, has no way to name the root's.
 */
function resourceFor(before: Graph, graph: Graph, { from }: Reference, old: Reference): Position {
  const own = graph.resources.of(from);
  const staysInside =
    isPosition(old.target) && before.resources.of(old.target).pointer === own.pointer;
  return staysInside ? own : graph.root;
}

/** For each schema as read, a place in `resource` where it stands with its old meaning. */
function intactSchemas(
  { draft, narrowed }: Rebuilding,
  graph: Graph,
  resource: Position,
): Map<Pointer | undefined, Pointer> {
  const intact = graph.positions
    .values()
    .filter((at) => !narrowed.has(at.pointer) && graph.resources.of(at) === resource);
  return new Map(intact.map(({ pointer }) => [draft.originAt(pointer), pointer]));
}

/** Copies the schema at `origin` into the definitions of a resource, and gives its pointer there. */
function hoist(
  { graph, draft }: Rebuilding,
  reference: Reference,
  origin: Pointer,
  resource: Pointer,
): Pointer {
  const { target } = reference;
  const holder = draft.openAt(resource);
  const usual = graph.legacy ? 'definitions' : '$defs';
  const keyword = [usual, '$defs', 'definitions'].find((key) => isObject(holder[key])) ?? usual;
  if (isPosition(target) && !isMovable(graph, target, graph.positions.get(resource) ?? graph.root))
    refuse(reference);
  if (holder[keyword] === undefined) draft.set(holder, keyword, {});
  if (!isObject(holder[keyword])) refuse(reference);

  const definitions = draft.open(holder, keyword);
  const stem =
    pointerKeys(origin).findLast((key) => /^(?!(any|one|all)Of$)[A-Za-z][\w-]*$/.test(key)) ??
    'Root';
  let name = stem;
  for (let count = 2; name in definitions; count++) name = `${stem}${count}`;
  const copy = isPosition(target)
    ? draft.object(movableMembers(graph, draft, target), origin)
    : target;
  draft.set(definitions, name, copy, origin);
  return appendPointer(`${resource}/${keyword}`, name);
}

function uriFor(
  graph: Graph,
  reference: Reference,
  old: Reference,
  resource: Position,
  home: Pointer,
): string {
  const fragment = `#${encodeURI(home.slice(resource.pointer.length)).replaceAll('#', '%23')}`;
  if (reference.keyword !== '$ref' && reference.keyword !== 'discriminator') refuse(old);
  if (graph.resources.of(reference.from) === resource) return fragment;
  // Another resource can name the root's only by an address, such as the one that it used.
  const address = reference.uri.split('#')[0];
  return graph.resources.resolve(reference.from, `${address}#`) === ''
    ? address + fragment
    : refuse(old);
}

function refuse({ from, keyword, uri }: Reference): never {
  throw new Refused({
    pointer: from.pointer,
    reason: `${keyword} ${uri} names a schema that the fix would change, and cannot be pointed at a copy of it.`,
    remedy: 'Give that reference a definition of its own, without the annotation.',
  });
}
