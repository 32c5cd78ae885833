import { classOf } from '../evaluate/classes.js';
import { newClass } from '../evaluate/definitions.js';
import { newDict, type Machine } from '../evaluate/machine.js';
import { toText } from '../evaluate/methods.js';
import { bind, newScope } from '../evaluate/scope.js';
import {
  argument,
  derived,
  external,
  is,
  itemsOf,
  nameOf,
  plain,
  unknown,
  type Arguments,
  type Class,
  type Entry,
  type External,
  type Instance,
  type Scope,
  type Value,
} from '../evaluate/values.js';
import { MARKER } from '../marker.js';
import type { Span } from '../python/ast.js';
import { ALIAS_GENERATORS } from './aliases.js';
import { applyMarkerToWhole } from './marked.js';
import {
  definitionName,
  entriesOf,
  reachableNodes,
  splitDefinitions,
  withDefinitions,
  type Generation,
  type Node,
} from './node.js';
import { createGenerator } from './types.js';

/** The calls that make a type or a schema. Undefined for any other. */
export function callPydantic(
  machine: Machine,
  callee: External,
  call: Arguments,
): Value | undefined {
  const { name, owner } = callee;
  const [first = null] = call.positional;
  const generate = ALIAS_GENERATORS.get(name);
  if (generate) return typeof first === 'string' ? generate(first) : derived(first, call.span);

  switch (name) {
    case 'pydantic.BaseModel.model_json_schema':
    case 'pydantic.BaseModel.schema':
    case 'pydantic.BaseModel().model_json_schema':
      return generateSchema(machine, is(owner, 'object') ? owner.of : (owner ?? null), call, true);
    case 'pydantic.TypeAdapter().json_schema':
      return generateSchema(machine, argument(owner as Instance, 0, 'type') ?? null, call, false);
    case `${MARKER}().schema`: {
      if (!is(first, 'dict')) return derived(first, call.span);
      const { generation } = first as Node;
      const instance = owner as Instance;
      const marked = generation && { ...generation, marker: instance };
      return stamp(applyMarkerToWhole(machine, first, instance), marked);
    }
    case 'pydantic.create_model':
      return createModel(machine, call);
    case 'typing.TypeAliasType':
      return {
        kind: 'alias',
        name: toText(first) ?? 'Alias',
        span: call.span,
        scope: scopeOf(machine, call),
        typeParameters: itemsOf(call.keywords.get('type_params')?.value),
        value: () => argument(call, 1, 'value') ?? null,
      };
    case 'typing.TypedDict': {
      const made = classFrom(machine, call, [callee]);
      return withFields(made, argument(call, 1), call, (value) => [value]);
    }
    case 'dataclasses.make_dataclass':
      return createDataclass(machine, call);
    case 'enum.Enum':
    case 'enum.IntEnum':
    case 'enum.StrEnum':
      return createEnum(machine, callee, call);
    default:
      return undefined;
  }
}

const DEFAULT_OPTIONS = {
  schema_generator: 'pydantic.GenerateJsonSchema',
  ref_template: '#/$defs/{model}',
  union_format: 'any_of',
};

/** What `Model.model_json_schema()` or a `TypeAdapter` gives. */
function generateSchema(machine: Machine, type: Value, call: Arguments, isModel: boolean): Value {
  const { span } = call;
  const custom = Object.entries(DEFAULT_OPTIONS)
    .map(([key, usual]) => ({ entry: call.keywords.get(key), usual }))
    .find(({ entry, usual }) => entry && (nameOf(entry.value) || entry.value) !== usual)?.entry;
  if (custom) return unknown(custom.span, 'code', 'changes how Pydantic writes the schema');
  const byAlias = argument(call, isModel ? 0 : -1, 'by_alias') !== false;
  const alias =
    argument(call, -1, 'mode') === 'serialization' ? 'serialization_alias' : 'validation_alias';
  const generator = createGenerator(machine, byAlias ? alias : 'name');
  const { definitions } = generator;
  let root = generator.schemaOf({
    value: type,
    span,
    scope: scopeOf(machine, call),
    variables: new Map(),
  });
  if (!root) return unknown(span, 'code');

  // The root stays a reference only if it contains itself.
  const name = definitionName(root);
  const definition = root.entries.size === 1 ? definitions.get(name ?? '') : undefined;
  const inside = definition && [...reachableNodes(definition, definitions)];
  if (inside && !inside.some((each) => definitionName(each) === name)) root = definition;

  let whole = withDefinitions(machine, root!, definitions);
  const generation: Generation = {
    type,
    call: span,
    written: call.written !== undefined,
    classes: generator.classes,
    lost: generator.lost,
  };
  for (const decorator of isModel ? (classOf(type)?.decorators ?? []) : []) {
    if (!is(decorator, 'external') || decorator.name !== `${MARKER}().model` || !is(type, 'class'))
      continue;
    generation.marker = decorator.owner as Instance;
    whole = applyMarkerToWhole(machine, whole, generation.marker);
  }
  return stamp(whole, generation);
}

/** Every node is stamped, since a server may take the schema apart and keep only some. */
function stamp(whole: Node, generation: Generation | undefined): Node {
  for (const each of reachableNodes(whole, splitDefinitions(whole).definitions)) {
    each.generation = generation;
  }
  return whole;
}

function scopeOf(machine: Machine, { scope }: Arguments): Scope {
  return scope ?? newScope(machine);
}

function classFrom(machine: Machine, call: Arguments, bases: readonly Value[]): Class {
  const [name] = call.positional;
  const { span, keywords } = call;
  const head = { name: typeof name === 'string' ? name : 'Model', span, bases, keywords };
  return newClass(machine, head, scopeOf(machine, call));
}

function withFields(
  made: Class,
  fields: Value | undefined,
  call: Arguments,
  split: (value: Value) => readonly Value[],
): Value {
  const open = is(fields, 'dict') ? (fields.open ?? call.open) : derived(fields, call.span);
  if (open) return open;
  for (const [key, { value, span }] of entriesOf(fields)) {
    const [type = null, assigned] = split(value);
    const name = toText(key) ?? '';
    const given = assigned === undefined ? undefined : () => assigned;
    made.slots.set(name, { name, span, scope: made.scope, type: () => type, value: given });
  }
  return made;
}

function createModel(machine: Machine, call: Arguments): Value {
  const { span, keywords } = call;
  const base = keywords.get('__base__')?.value ?? external('pydantic.BaseModel', span);
  const made = classFrom(
    machine,
    { ...call, keywords: new Map() },
    is(base, 'list') ? base.items : [base],
  );
  const config = keywords.get('__config__')?.value;
  if (config) bind(machine, made.scope, 'model_config', () => config);
  const entries = new Map<Value, Entry>([...keywords].filter(([key]) => !key.startsWith('__')));
  const fields: Value = { kind: 'dict', span, born: 0, entries };
  return withFields(made, fields, call, (value) => (is(value, 'list') ? value.items : [value]));
}

/** Each field is `(name, type)` or `(name, type, default)`. */
function createDataclass(machine: Machine, call: Arguments): Value | undefined {
  const { span } = call;
  const listed = argument(call, 1, 'fields');
  if (!is(listed, 'list') || listed.open || !listed.items.every((item) => is(item, 'list')))
    return undefined;
  const made = classFrom(machine, call, itemsOf(argument(call, -1, 'bases')));
  made.decorators.push(external('dataclasses.dataclass', span));
  const fields = newDict(
    machine,
    span,
    listed.items.map((value) => [value.items[0] ?? null, { value, span: value.span }]),
  );
  return withFields(made, fields, call, (value) => itemsOf(value).slice(1));
}

function createEnum(machine: Machine, callee: External, call: Arguments): Value | undefined {
  const names = argument(call, 1, 'names');
  const mixin = call.keywords.get('type')?.value;
  const made = classFrom(machine, call, mixin ? [mixin, callee] : [callee]);
  const auto = (span: Span): Value =>
    machine.call(external('enum.auto', span), { ...call, positional: [] });
  const listed = typeof names === 'string' ? names.split(/[\s,]+/).filter(Boolean) : itemsOf(names);
  const members: (readonly Value[])[] = is(names, 'dict')
    ? [...names.entries].map(([key, { value }]) => [key, value])
    : listed.map((item) => (is(item, 'list') ? item.items : [item, auto(call.span)]));
  const open = (is(names, 'dict') || is(names, 'list')) && names.open;
  if (open || members.length === 0 || members.some(([key]) => typeof key !== 'string'))
    return undefined;
  for (const [key, value = null] of members)
    bind(machine, made.scope, key as string, () => plain(value));
  return made;
}
