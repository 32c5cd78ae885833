import { ANNOTATION } from '../../../analyze/schema.js';
import {
  derived,
  external,
  is,
  nameOf,
  opened,
  unknown,
  type Class,
  type Entry,
  type Instance,
  type Slot,
  type Value,
} from '../evaluate/values.js';
import { MARKER } from '../marker.js';
import type { Span } from '../python/ast.js';
import { propertyName } from './aliases.js';
import type { Generator } from './generator.js';
import { unwrap, type Unwrapped, type Variables } from './hint.js';
import { noteLost, REPLACED } from './lost.js';
import { applyMarker } from './marked.js';
import { annotate, constrain, describe, mayBeField, settingsOf, tag } from './metadata.js';
import { entriesOf, node, put, type Node } from './node.js';

/** A model's field or a tool's parameter. */
export interface Field {
  readonly slot: Slot;
  readonly owner: Class | undefined;
  readonly type: Unwrapped;
  /** What follows `=`. */
  readonly assigned: Value | undefined;
  /** It may be left out although it has no default, as a TypedDict's key may. */
  readonly optional?: boolean;
  readonly shorthand?: string | undefined;
  /** The name that it is advertised under, whatever its aliases. */
  readonly name?: string | undefined;
  /** Pydantic reads it as an argument of a call, and not as a field of a model. */
  readonly inCall?: boolean;
  /** What follows `=` where Pydantic does not look at that. */
  readonly ignored?: Value | undefined;
}

export function fieldOf(
  { machine }: Generator,
  slot: Slot,
  owner?: Class,
  variables: Variables = new Map(),
): Field {
  const span = slot.declaration?.annotation ?? slot.span;
  const value = slot.type ? slot.type() : external('typing.Any', span);
  const type = unwrap(machine, { value, span, scope: slot.scope, variables });
  return { slot, owner, type, assigned: slot.value && opened(slot.value()) };
}

export function objectSchema(generator: Generator, span: Span, fields: readonly Field[]): Node {
  const { machine } = generator;
  const properties = node(machine, span);
  const required: Value[] = [];
  for (const field of fields) {
    const { slot } = field;
    const { schema, settings } = fieldSchema(generator, field);
    if (!schema) continue;
    const hasChoices = nameOf(settings.get('validation_alias')?.value) === 'pydantic.AliasChoices';
    const alias =
      field.name ??
      (field.inCall && hasChoices ? slot.name : propertyName(generator, slot, settings));
    const name = typeof alias === 'string' ? alias : slot.name;
    if (alias !== name)
      schema.unnamed = {
        ...derived(alias, slot.span),
        why: 'has an alias that is only known at run time',
      };
    put(properties, name, schema, slot.span);
    if (schema.field?.required) required.push(name);
  }
  return node(machine, span, {
    properties,
    required: required.length > 0 ? required : undefined,
    type: 'object',
  });
}

export function fieldSchema(
  generator: Generator,
  field: Field,
): { schema: Node | undefined; settings: Map<string, Entry> } {
  const { slot, owner, type, assigned, shorthand } = field;
  const isField = (item: Value): item is Instance =>
    is(item, 'instance') && item.callee.name === 'pydantic.Field';
  const last = assigned === undefined ? [] : [asField(generator, assigned, slot)];
  const calls = [...type.metadata.filter(isField), ...last];
  const settings = merge(calls.map(settingsOf));

  const others = type.metadata.filter((item) => !isField(item));
  const final = others.at(-1);
  const marker = !owner && is(final, 'instance') && nameOf(final) === MARKER ? final : undefined;
  let schema = annotate(generator, type, marker ? others.slice(0, -1) : others, () => {
    const bare = generator.schemaOf(type);
    if (!bare) return undefined;
    for (const call of calls) constrain(bare, call);
    if (settings.has('discriminator')) tag(bare);
    return bare;
  });
  if (!schema) return { schema, settings };
  if (marker) schema = applyMarker(generator.machine, schema, generator.definitions, marker);

  if (settings.has('default')) schema.entries.set('default', settings.get('default')!);
  else if (settings.has('default_factory')) {
    const { value, span } = settings.get('default_factory')!;
    const [only] = is(value, 'function') ? value.definition.body() : [];
    const made = only?.kind === 'return' ? only.value : undefined;
    const isNull = made?.kind === 'constant' && made.value === null;
    if (!isNull) put(schema, 'default', unknown(span, 'data'), span);
  }
  const isReplaced =
    field.inCall && others.some((item) => nameOf(item) === 'pydantic.WithJsonSchema');
  const keys = describe(
    generator,
    isReplaced ? node(generator.machine, slot.span) : schema,
    settings,
  );
  // An extra of None takes the annotation of a shared alias away on purpose.
  const extra = settings.get('json_schema_extra')?.value;
  const isCleared = calls.some((call) => call.keywords.get('json_schema_extra')?.value === null);
  if (!marker && !isCleared) {
    noteLost(
      generator,
      schema,
      [...type.metadata, ...last, field.ignored ?? null],
      isReplaced ? REPLACED : extra,
    );
  }
  const span = settings.get('json_schema_extra')?.span;
  const required = !field.optional && !settings.has('default') && !settings.has('default_factory');
  const isVariable = type.qualifiers.has('TypeVar');
  schema.field = {
    slot,
    owner,
    required,
    isVariable,
    marker,
    shorthand,
    extra: span && { span, keys },
  };
  return { schema, settings };
}

/** Whatever follows `=`, as the `Field` call that means the same. */
function asField(generator: Generator, assigned: Value, slot: Slot): Instance {
  const span = slot.declaration?.value ?? slot.span;
  const callee = external('pydantic.Field', span);
  const plain: Instance = { kind: 'instance', callee, positional: [], keywords: new Map(), span };
  if (is(assigned, 'instance') && assigned.callee.name === callee.name) return assigned;
  if (mayBeField(assigned)) return { ...plain, open: derived(assigned, span) };
  if (!is(assigned, 'instance') || assigned.callee.name !== 'dataclasses.field') {
    return { ...plain, positional: [assigned] };
  }

  const metadata = assigned.keywords.get('metadata');
  const keywords = new Map([...assigned.keywords].filter(([key]) => key.startsWith('default')));
  for (const [key, entry] of entriesOf(metadata?.value)) {
    if (key === ANNOTATION) {
      const message =
        'Pydantic ignores this key of a dataclass field: put it in "json_schema_extra".';
      generator.lost.push({ message, span: entry.span });
    } else if (typeof key === 'string' && /^json_schema_extra$|alias$/.test(key)) {
      keywords.set(key, entry);
    }
  }
  const open =
    metadata && (is(metadata.value, 'dict') ? metadata.value.open : derived(metadata.value, span));
  return { ...plain, keywords, open: assigned.open ?? open };
}

/** A later `Field` wins, except that extras are merged, and a dict wins over a callable. */
function merge(all: readonly Map<string, Entry>[]): Map<string, Entry> {
  const merged = new Map<string, Entry>();
  for (const settings of all) {
    if (settings.has('alias')) merged.delete('validation_alias');
    for (const [key, entry] of settings) {
      const [old, next] = [merged.get(key)?.value, entry.value];
      if (key !== 'json_schema_extra' || old === undefined || next === null) merged.set(key, entry);
      else if (is(old, 'dict') && is(next, 'dict')) {
        const entries = new Map([...old.entries, ...next.entries]);
        const open = old.open ?? next.open;
        merged.set(key, { ...entry, value: { ...old, entries, ...(open && { open }) } });
      } else if (!is(old, 'unknown') && !(is(old, 'dict') && is(next, 'function'))) {
        merged.set(key, entry);
      }
    }
  }
  return merged;
}
