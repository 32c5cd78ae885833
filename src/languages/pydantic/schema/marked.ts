import { buildGraph } from '../../../analyze/graph.js';
import { appendPointer } from '../../../analyze/pointer.js';
import {
  ANNOTATION,
  own,
  sameJson,
  type Header,
  type Path,
  type Pointer,
  type Schema,
} from '../../../analyze/schema.js';
import { plan } from '../../../rewrite/plan.js';
import type { Fix } from '../../../rewrite/types.js';
import { copy } from '../evaluate/containers.js';
import { newList, type Machine } from '../evaluate/machine.js';
import {
  is,
  itemsOf,
  plain,
  unknown,
  valueIn,
  type Instance,
  type Value,
} from '../evaluate/values.js';
import { LIMITS } from '../limits.js';
import { follow, toJson } from './json.js';
import {
  definitionName,
  entriesOf,
  node,
  put,
  reachableNodes,
  splitDefinitions,
  withDefinitions,
  type Definitions,
  type Node,
} from './node.js';

/** What a call of the marker says. An empty path is the parameter itself. */
export interface Marking {
  readonly paths: readonly Path[];
  /** The headers that it puts on fields itself. */
  readonly add: readonly Pick<Header, 'name' | 'path'>[];
  readonly drop: readonly unknown[];
  readonly optional: readonly Path[];
}

export function markingOf({ positional, keywords, open }: Instance): Marking | undefined {
  const lists = ['drop', 'optional'].map((name) => keywords.get(name)?.value);
  const [drop, relaxed] = lists.map(itemsOf) as [Value[], Value[]];
  const toPath = (path: Value): readonly Value[] =>
    typeof path === 'string' ? path.split('.') : is(path, 'list') ? path.items : [path];
  const isPath = (path: readonly Value[]): path is Path =>
    path.every((name) => typeof name === 'string');
  const [paths, optional] = [positional.map(toPath), relaxed.map(toPath)];
  const names = keywords.get('add')?.value ?? null;
  const add = [...entriesOf(names)].map(([name, { value }]) => ({ name, path: toPath(value) }));
  const isHeader = (each: (typeof add)[number]): each is Marking['add'][number] =>
    typeof each.name === 'string' && isPath(each.path);
  const isKnown =
    !open &&
    (names === null || (is(names, 'dict') && !names.open)) &&
    lists.every((list) => list === undefined || is(list, 'list'));
  if (!isKnown || !paths.every(isPath) || !optional.every(isPath) || !add.every(isHeader))
    return undefined;
  const isBare = paths.length + add.length + drop.length === 0;
  return { paths: isBare ? [[]] : paths, add, drop, optional };
}

/** The argument that stands for the marked schema while it is planned for. */
const MARKED = 'marked';
/** The key of the annotations that the marker is not told about, which the plan must not see. */
const HIDDEN = 'x-hidden-annotation';
/** Stands in for the annotation that a parameter's own `Field` adds later. */
const PENDING = 'x-pending-annotation';

/**
 * What inline_headers.py makes of a schema. The marker only carries out a plan, so this asks the
 * planner for the same one, with nothing in sight but the annotations on the marker's paths.
 */
export function applyMarker(
  machine: Machine,
  given: Node,
  definitions: Definitions,
  marker: Instance,
): Node {
  const marking = markingOf(marker);
  if (!marking) return { ...given, open: unknown(marker.span, 'code') };
  let schema = copy(machine, given, LIMITS.nesting) as Node;
  if (!is(schema, 'dict') || !machine.afford(reachableNodes(schema, definitions).size)) {
    return { ...given, open: unknown(marker.span, 'code', 'is past the limit') };
  }

  // Pydantic raises when the marker asks it for a definition that is not its own.
  const stray = [...reachableNodes(schema, definitions)].find(
    (each) => each.entries.has('$ref') && !definitions.has(definitionName(each) ?? ''),
  );
  if (stray)
    return {
      ...given,
      open: unknown(stray.span, 'code', 'has a $ref that the marker cannot follow'),
    };

  const keep = new Map<Value, string>();
  for (const path of marking.paths) {
    const [name, other] = new Set(annotationsAt(schema, path, definitions));
    if (name === undefined || other !== undefined || name === false) continue;
    if (name === null && path.length === 0) put(schema, ANNOTATION, PENDING);
    keep.set(name ?? PENDING, [MARKED, ...path].join('.'));
  }
  const erase = (names: readonly unknown[], nodes: Iterable<Node>): void => {
    const erased = new Set(names);
    for (const each of nodes)
      if (erased.has(valueIn(each, ANNOTATION))) each.entries.delete(ANNOTATION);
  };
  const wanted = marking.add.flatMap(({ name, path }) => {
    const [old, other] = new Set(annotationsAt(schema, path, definitions));
    const isLeaf = old !== undefined && other === undefined && old !== false;
    return isLeaf ? [{ name, path: [MARKED, ...path], old }] : [];
  });
  erase(
    [...marking.drop, ...wanted.flatMap(({ old }) => old ?? [])],
    reachableNodes(schema, definitions),
  );

  const shared = reachableNodes(schema, definitions);
  const planned = planFor(machine, schema, definitions, keep, marking.optional, wanted);
  if (planned) {
    schema = planned;
    erase([...keep.keys()], shared);
  }
  erase([PENDING], [schema]);
  return schema;
}

/** The same for the result of `model_json_schema()`. */
export function applyMarkerToWhole(machine: Machine, whole: Node, marker: Instance): Node {
  const copied = copy(machine, whole, LIMITS.nesting);
  if (!is(copied, 'dict')) return { ...whole, open: unknown(marker.span, 'code') };
  const { root, definitions } = splitDefinitions(copied);
  return withDefinitions(machine, applyMarker(machine, root, definitions, marker), definitions);
}

/** The annotation in each alternative at `path`: null for none, and false for no type either. */
function annotationsAt(
  schema: Value | undefined,
  path: Path,
  definitions: Definitions,
  outer: Value = null,
  above: readonly Value[] = [],
): Value[] {
  if (!is(schema, 'dict') || above.includes(schema)) return [false];
  const name = outer ?? valueIn(schema, ANNOTATION) ?? null;
  const type = valueIn(schema, 'type');
  const target = definitions.get(definitionName(schema) ?? '');
  const arms = target ? [target] : itemsOf(valueIn(schema, 'anyOf') ?? valueIn(schema, 'oneOf'));
  const child = path.length > 0 ? valueIn(valueIn(schema, 'properties'), path[0]!) : undefined;
  if (child !== undefined) return annotationsAt(child, path.slice(1), definitions);
  if (arms.length > 0) {
    const found = arms.flatMap((arm) =>
      annotationsAt(arm, path, definitions, name, [...above, schema]),
    );
    return [...new Set(found)];
  }
  if (type === 'null' || (path.length > 0 && typeof type === 'string' && type !== 'object'))
    return [];
  const typed = ['type', 'enum', 'const'].some((key) => schema.entries.has(key));
  return [path.length === 0 && typed ? plain(name) : false];
}

function planFor(
  machine: Machine,
  schema: Node,
  definitions: Definitions,
  keep: ReadonlyMap<Value, string>,
  optional: readonly Path[],
  wanted: Marking['add'],
): Node | undefined {
  const properties = node(machine, schema.span, { [MARKED]: schema });
  const root = node(machine, schema.span, { type: 'object', properties });
  const whole = withDefinitions(machine, root, definitions);
  const { schema: json, doubt } = toJson(machine, whole);
  if (doubt) return { ...schema, open: doubt };
  for (const site of buildGraph(json).sites) {
    if (keep.has(site.schema[ANNOTATION] as Value)) continue;
    site.schema[HIDDEN] = site.schema[ANNOTATION];
    delete site.schema[ANNOTATION];
  }

  const options = {
    unsafe: true,
    wanted,
    keep: Object.fromEntries(keep) as Record<string, string>,
  };
  const fix = plan(json, options, { generated: true, validates: false });
  if (fix.kind !== 'fix') return undefined;
  const planned = own(fix.schema.properties, MARKED);
  const result = revive(machine, whole, fix, planned, `/properties/${MARKED}`) as Node;

  // A null default is an edit of the field, unless the marker is told to supply it.
  for (const { kind, path = [] } of fix.steps) {
    if (kind !== 'default-null' || optional.some((each) => sameJson(each, path.slice(1)))) continue;
    const pointer = path
      .slice(1, -1)
      .reduce((at, name) => appendPointer(`${at}/properties`, name), '');
    const parent = follow(result, result.span, pointer).value as Node;
    put(parent, 'required', [...itemsOf(valueIn(parent, 'required')), path.at(-1)!]);
  }
  return result;
}

/** A part of the planned schema as Python data again, each piece with its place in the source. */
function revive(machine: Machine, before: Node, fix: Fix, planned: unknown, from: Pointer): Value {
  const old = follow(before, before.span, from);
  if (typeof planned === 'number') return Number.isInteger(planned) ? BigInt(planned) : planned;
  if (typeof planned !== 'object' || planned === null) return planned as Value;

  const origin = fix.origins.of(planned) ?? from;
  const members = Object.entries(planned as Schema).map(([key, member]) => {
    const pointer = fix.origins.ofMember(planned, key) ?? appendPointer(origin, key);
    const value = revive(machine, before, fix, member, pointer);
    const { span } = follow(before, before.span, pointer);
    return [key === HIDDEN ? ANNOTATION : key, { value, span }] as const;
  });
  if (Array.isArray(planned)) {
    return newList(
      machine,
      old.span,
      members.map(([, { value }]) => value),
    );
  }
  const { field, generation } = is(old.value, 'dict') ? (old.value as Node) : ({} as Node);
  return { ...node(machine, old.span), field, generation, entries: new Map(members) } as Node;
}
