import { buildGraph } from '../../../analyze/graph.js';
import { holdsSchemas, holdsSchemasByName } from '../../../analyze/walk.js';
import { closure } from '../../../collections.js';
import { pointerKeys } from '../../../analyze/pointer.js';
import { ANNOTATION, setOwn, type Pointer, type Schema } from '../../../analyze/schema.js';
import { tooLarge } from '../evaluate/containers.js';
import type { Machine } from '../evaluate/machine.js';
import {
  derived,
  is,
  isCompound,
  opened,
  plain,
  valueIn,
  type Dict,
  type Unknown,
  type Value,
} from '../evaluate/values.js';
import { LIMITS } from '../limits.js';
import type { Span } from '../python/ast.js';
import { writesInData } from './lost.js';
import { DATA, entriesOf, type Lost, type Node } from './node.js';

export interface Json {
  readonly schema: Schema;
  /** The first part that is not known and could affect an annotation. */
  readonly doubt: Unknown | undefined;
  readonly lost: readonly Lost[];
}

/** Nodes that cost no steps, so that small schemas are read whatever came before them. */
const FREE = 1000;

/** Stands for data that is only known at run time. */
const PLACEHOLDER = '(computed)';

/** Which of the parts that are not known are a doubt. */
export interface Doubts {
  /** For a part that could be anything. */
  readonly matters: (cause: Unknown, depth: number) => boolean;
  /** For a type that is taken to hold no annotation: whether its source leads to one after all. */
  readonly mayHold: (cause: Unknown) => boolean;
}

const ALL_UNREADABLE: Doubts = { matters: () => true, mayHold: () => false };

/** A part that is not known is left empty. */
export function toJson(
  machine: Machine,
  root: Node,
  { matters, mayHold }: Doubts = ALL_UNREADABLE,
): Json {
  const lost: Lost[] = [];
  const vague = new Map<object, Unknown>();
  const unnamed = new Map<object, Unknown>();
  let doubt: Unknown | undefined;
  let annotated = false;
  let size = 0;

  const fits = (depth: number): boolean => {
    if (
      ++size <= LIMITS.growth &&
      depth <= 2 * LIMITS.nesting &&
      (size < FREE || machine.afford(2))
    )
      return true;
    doubt ??= tooLarge(root.span);
    size = Infinity;
    return false;
  };
  const note = (cause: Unknown | undefined, depth: number): void => {
    if (cause && matters(cause, depth)) doubt ??= cause;
  };
  const object = (dict: Dict, each: (value: Value, key: string, span: Span) => unknown): Schema => {
    const json: Schema = {};
    for (const [key, { value, span }] of dict.entries) {
      if (size === Infinity) break;
      if (!isCompound(key)) setOwn(json, String(key), each(value, String(key), span));
    }
    return json;
  };
  const array = (items: readonly Value[], each: (item: Value) => unknown): unknown[] =>
    size === Infinity ? [] : items.map(each);

  function data(given: Value, depth: number): unknown {
    const value = plain(given);
    if (!isCompound(value)) return typeof value === 'bigint' ? Number(value) : value;
    if (is(value, 'dict') && fits(depth)) return object(value, (each) => data(each, depth + 1));
    if (is(value, 'list') && fits(depth)) {
      size += value.items.length >> 3;
      return array(value.items, (item) => data(item, depth + 1));
    }
    return PLACEHOLDER;
  }

  function subschema(given: Value, span: Span, depth: number): unknown {
    const value = opened(given);
    if (!isCompound(value) || !fits(depth)) return data(value, depth);
    if (!is(value, 'dict') && !is(value, 'list')) {
      note(derived(value, span), depth);
      const json = {};
      vague.set(json, derived(value, span));
      return json;
    }
    note(value.open, depth);
    if (is(value, 'list')) return array(value.items, (item) => subschema(item, span, depth + 1));

    const json = object(value, (member, key, at) => keyword(value, member, key, at, depth + 1));
    const { vague: untyped = value.open ?? unknownType(value), unnamed: nameless } = value as Node;
    if (untyped) vague.set(json, untyped);
    if (
      untyped &&
      !value.entries.has('type') &&
      !value.entries.has('properties') &&
      mayHold(untyped)
    )
      doubt ??= untyped;
    if (nameless) unnamed.set(json, nameless);
    return json;
  }

  function keyword(parent: Dict, value: Value, key: string, span: Span, depth: number): unknown {
    if (holdsSchemasByName(key) && is(value, 'dict')) {
      note(value.open, depth - 1);
      return object(value, (member, _, at) => subschema(member, at, depth + 1));
    }
    if (holdsSchemas(key)) return subschema(value, span, depth);
    if (key === 'required' && !isKnown(value)) {
      return [...entriesOf(valueIn(parent, 'properties')).keys()].map((name) => data(name, depth));
    }
    if (key === 'enum' && !isKnown(value)) return [PLACEHOLDER];
    if (key === ANNOTATION) annotated = true;
    else if (!DATA.has(key)) {
      const message = `Clients ignore an annotation inside "${key}": it belongs beside "type".`;
      for (const at of writesInData(value)) lost.push({ message, span: at });
    }
    if ((key === ANNOTATION || key === '$ref') && !isKnown(value)) doubt ??= derived(value, span);
    return data(value, depth);
  }

  const schema = subschema(root, root.span, 0) as Schema;
  if (annotated && !doubt && vague.size + unnamed.size > 0)
    doubt = nearSite(schema, vague, unnamed);
  return { schema, doubt, lost };
}

function isKnown(given: Value): boolean {
  const value = plain(given);
  if (is(value, 'list')) return !value.open && !value.items.map(plain).some(isOpaque);
  return !isOpaque(value);
}

function isOpaque(value: Value): boolean {
  return isCompound(value) && !is(value, 'dict') && !is(value, 'list');
}

function unknownType(schema: Dict): Unknown | undefined {
  const deciding = valueIn(schema, 'type') === 'string' ? [] : ['type', 'enum', 'const'];
  const entry = deciding
    .map((key) => schema.entries.get(key))
    .find((each) => each && !isKnown(each.value));
  return entry && derived(entry.value, entry.span);
}

const SAME_VALUE = new Set(['$ref', 'anyOf', 'oneOf', 'allOf']);

function nearSite(
  schema: Schema,
  vague: ReadonlyMap<object, Unknown>,
  unnamed: ReadonlyMap<object, Unknown>,
): Unknown | undefined {
  const graph = buildGraph(schema);
  const leaves = closure(graph.sites, (at) =>
    graph.edgesFrom(at).flatMap(({ keyword, to }) => (SAME_VALUE.has(keyword) ? [to] : [])),
  );
  const above = closure(graph.sites, (at) => graph.edgesTo(at).map(({ from }) => from));
  return [
    ...[...leaves].map((at) => vague.get(at.schema)),
    ...[...above].map((at) => unnamed.get(at.schema)),
  ].find(Boolean);
}

/** As far along `pointer` as there is something, with where that is written. */
export function follow(root: Value, span: Span, pointer: Pointer): { value: Value; span: Span } {
  let found = { value: root, span };
  for (const key of pointerKeys(pointer)) {
    const { value } = found;
    const item = is(value, 'list') ? value.items[Number(key)] : undefined;
    const next =
      item === undefined
        ? entriesOf(value).get(key)
        : { value: item, span: isCompound(item) ? item.span : found.span };
    if (!next) break;
    found = next;
  }
  return found;
}
