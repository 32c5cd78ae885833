import type { Machine } from '../evaluate/machine.js';
import {
  is,
  valueIn,
  type Class,
  type Dict,
  type Entry,
  type Instance,
  type Slot,
  type Unknown,
  type Value,
} from '../evaluate/values.js';
import type { Span } from '../python/ast.js';

/**
 * A schema is a Python dict, so that the project's own code can go on to change it. A generated one
 * also remembers what it came from.
 */
export interface Node extends Dict {
  /** Its type is not known, though it holds no annotation. That matters if it is given one. */
  vague?: Unknown | undefined;
  /** Its name as a property is not known. That matters if an annotation is at or below it. */
  unnamed?: Unknown | undefined;
  /** The field or parameter that it describes. */
  field?: FieldOrigin | undefined;
  /** The `model_json_schema()` call that made it. */
  generation?: Generation | undefined;
}

export interface FieldOrigin {
  readonly slot: Slot;
  /** Absent for a parameter. */
  readonly owner: Class | undefined;
  readonly required: boolean;
  /** It is declared as a type variable, which other uses of its class bind otherwise. */
  readonly isVariable: boolean;
  readonly marker: Instance | undefined;
  /** The text of `Annotated[T, "text"]`, which FastMCP takes as a description. */
  readonly shorthand: string | undefined;
  /** Its own `json_schema_extra=`, and the keys that this sets. */
  readonly extra: { readonly span: Span; readonly keys: readonly Value[] } | undefined;
}

export interface Generation {
  readonly type: Value;
  /** The call that gave the schema. */
  readonly call: Span;
  /** Whether that call is in the source. */
  readonly written: boolean;
  readonly classes: ReadonlySet<Class>;
  readonly lost: readonly Lost[];
  /** The marker that was applied to the result. */
  marker?: Instance;
}

export interface Lost {
  readonly message: string;
  readonly span: Span;
}

type Data = Value | readonly Value[] | undefined;

export function node(machine: Machine, span: Span, keywords: Record<string, Data> = {}): Node {
  const made: Node = { kind: 'dict', span, born: machine.clock, entries: new Map() };
  for (const [key, data] of Object.entries(keywords)) put(made, key, data, span);
  return made;
}

export function put(target: Dict, key: string, data: Data, span: Span = target.span): void {
  if (data === undefined) return;
  const value = isArray(data)
    ? { kind: 'list' as const, span, born: target.born, items: [...data] }
    : data;
  target.entries.set(key, { value, span });
}

function isArray(data: Data): data is readonly Value[] {
  return Array.isArray(data);
}

export function entriesOf(dict: Value | undefined): ReadonlyMap<Value, Entry> {
  return is(dict, 'dict') ? dict.entries : new Map();
}

export const DEFINITIONS = '#/$defs/';

/** The definitions of a generated schema, by name. */
export type Definitions = Map<string, Node>;

export function definitionName(schema: Value): string | undefined {
  const reference = valueIn(schema, '$ref');
  const local = typeof reference === 'string' && reference.startsWith(DEFINITIONS);
  return local ? reference.slice(DEFINITIONS.length) : undefined;
}

/** The keywords whose values are not schemas, whatever they look like. */
export const DATA = new Set<Value>(['default', 'const', 'enum', 'examples']);

/** Every dict in a schema's place, once, through references. */
export function reachableNodes(top: Value, definitions: Definitions): Set<Node> {
  const nodes = new Set<Node>();
  const seen = new Set<Value | undefined>([top]);
  for (const value of seen) {
    if (is(value, 'list')) for (const item of value.items) seen.add(item);
    if (!is(value, 'dict')) continue;
    nodes.add(value);
    seen.add(definitions.get(definitionName(value) ?? ''));
    for (const [key, entry] of value.entries) {
      if (key === 'properties' || key === 'patternProperties') {
        for (const member of entriesOf(entry.value).values()) seen.add(member.value);
      } else if (!DATA.has(key)) seen.add(entry.value);
    }
  }
  return nodes;
}

/** A whole schema: `root` with the definitions that it uses. */
export function withDefinitions(machine: Machine, root: Node, definitions: Definitions): Node {
  const reached = [...reachableNodes(root, definitions)];
  const names = new Set(reached.flatMap((each) => definitionName(each) ?? []));
  const used = node(machine, root.span);
  for (const name of names) put(used, name, definitions.get(name), definitions.get(name)?.span);
  const whole = { ...root, entries: new Map(root.entries) };
  if (used.entries.size > 0) put(whole, '$defs', used);
  return whole;
}

/** The reverse of `withDefinitions`. */
export function splitDefinitions(whole: Node): { root: Node; definitions: Definitions } {
  const definitions: Definitions = new Map();
  for (const [name, { value }] of entriesOf(valueIn(whole, '$defs'))) {
    if (typeof name === 'string' && is(value, 'dict')) definitions.set(name, value);
  }
  const root = { ...whole, entries: new Map(whole.entries) };
  root.entries.delete('$defs');
  return { root, definitions };
}
