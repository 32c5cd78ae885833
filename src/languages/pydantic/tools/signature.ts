import { ANNOTATION } from '../../../analyze/schema.js';
import { classAttribute, outsideBases } from '../evaluate/classes.js';
import type { Machine } from '../evaluate/machine.js';
import { declaredBy } from '../evaluate/signatures.js';
import {
  is,
  isOpaque,
  nameOf,
  valueIn,
  type Class,
  type Entry,
  type Instance,
  type Scope,
  type Slot,
  type UserFunction,
  type Value,
} from '../evaluate/values.js';
import { textOf } from '../python/ast.js';
import { fieldOf, objectSchema, type Field } from '../schema/fields.js';
import type { Generator } from '../schema/generator.js';
import { parametersOf, unwrap, type Unwrapped } from '../schema/hint.js';
import {
  entriesOf,
  node,
  put,
  splitDefinitions,
  withDefinitions,
  type Lost,
  type Node,
} from '../schema/node.js';
import { createGenerator } from '../schema/types.js';
import { inspect, writesIn } from './holdings.js';
import type { FunctionRegistration } from './registration.js';
import type { Server } from './servers.js';

export interface Signature {
  /** As Pydantic made it. */
  readonly generated: Node;
  readonly classes: ReadonlySet<Class>;
  readonly lost: readonly Lost[];
  /** What keeps the server from starting. */
  readonly unlistable: Lost | undefined;
}

export function inputSchemaOf(
  machine: Machine,
  tool: FunctionRegistration,
  server: Server,
): Signature {
  const generator = createGenerator(machine);
  const { handler, stated, excluded, renamed, replacements, span } = tool;
  const { definition, slots, bound } = handler;
  // A method that is decorated in its class is listed without its receiver.
  const isUnbound = handler.owner !== undefined && /^(self|cls)$/.test(slots[0]?.name ?? '');
  const receivers = slots.slice(0, bound?.positional.length ?? Number(isUnbound));
  const fields = (stated ?? declaredBy(handler))
    // The SDK lists `**options` as a parameter like any other.
    .filter(({ isSpread }) => !isSpread || !server.isFastMcp)
    .filter(({ slot }) => !receivers.includes(slot) && !excluded.includes(slot.name))
    .map(({ slot }) => fieldOf(generator, annotated(slot, tool, server)))
    .filter((field) => !isInjected(machine, field))
    .map((field) => withType(machine, field, tool.retyped?.get(field.slot.name)))
    .map((field) => ({
      ...asParameter(field, handler, server),
      name: renamed?.get(field.slot.name),
    }));

  const generated = withDefinitions(
    machine,
    objectSchema(generator, span, fields),
    generator.definitions,
  );
  if (server.isFastMcp) put(generated, 'additionalProperties', false);
  // Any other decorator, like a new signature, may be what supplies such a parameter.
  const isPlain =
    definition.decorators.length <= 1 &&
    !stated &&
    replacements.length === 0 &&
    !bound?.keywords.size;
  const unlistable = isPlain
    ? fields.flatMap((field) => faultOf(machine, field) ?? [])[0]
    : undefined;
  const overruled = (stated ?? []).filter(({ slot }) => annotated(slot, tool, server) !== slot);
  const lost = [
    ...generator.lost,
    ...overruled.flatMap(({ slot }) => lostWith(machine, slot, generated)),
  ];
  return { generated, classes: generator.classes, lost, unlistable };
}

/** A parameter with its type in `__annotations__`. Only the SDK prefers a stated signature to those. */
function annotated(
  slot: Slot,
  { handler, stated, annotations }: FunctionRegistration,
  server: Server,
): Slot {
  if (stated && !server.isFastMcp) return slot;
  const type =
    (stated && valueIn(annotations, slot.name)) ??
    valueIn(handler.attributes.get('__annotations__'), slot.name) ??
    (stated && handler.slots.find(({ name }) => name === slot.name)?.type?.());
  return type === undefined || type === slot.type?.() ? slot : { ...slot, type: () => type };
}

/** The annotations of a stated parameter whose type was not the one that counts. */
function lostWith(machine: Machine, slot: Slot, generated: Node): Lost[] {
  const { schema, generator } = inspect(machine, [slot]);
  const kept = new Set(writesIn(generated, splitDefinitions(generated).definitions));
  const message = 'FastMCP takes a type from __annotations__, not from __signature__: set both.';
  return writesIn(schema, generator.definitions).flatMap((span) =>
    kept.has(span) ? [] : { message, span },
  );
}

/** `ArgTransform(type=…)` keeps what the argument's `Field` says, its annotation included. */
function withType(machine: Machine, field: Field, stated: Entry | undefined): Field {
  if (!stated) return field;
  const type = unwrap(machine, { ...field.type, ...stated });
  const kept = field.type.metadata.filter((item) => nameOf(item) === 'pydantic.Field');
  return { ...field, type: { ...type, metadata: [...type.metadata, ...kept] } };
}

function asParameter(field: Field, { bound }: UserFunction, server: Server): Field {
  const { slot, type } = field;
  const assigned = bound?.keywords.has(slot.name)
    ? bound.keywords.get(slot.name)!.value
    : field.assigned;
  const [only, more] = type.metadata;
  const shorthand =
    server.isFastMcp && typeof only === 'string' && more === undefined ? only : undefined;
  // The SDK advertises a parameter without a type as a string.
  const untyped = !slot.type && !server.isFastMcp;
  const value: Value = untyped
    ? { kind: 'external', name: 'builtins.str', span: slot.span }
    : type.value;
  return { ...field, assigned, shorthand, inCall: server.isFastMcp, type: { ...type, value } };
}

/** Python 3.10 makes `a: Annotated[T, …] = None` optional once more, and FastMCP 4.0.0 lists that. */
export function wrapNullDefaults(machine: Machine, whole: Node): Node {
  const properties = node(machine, whole.span);
  for (const [name, entry] of entriesOf(valueIn(whole, 'properties'))) {
    const { field, entries, span } = entry.value as Node;
    const isWrapped = field?.slot.value?.() === null && (field.marker ?? entries.has(ANNOTATION));
    const anyOf = [entry.value, node(machine, span, { type: 'null' })];
    const value = isWrapped
      ? { ...node(machine, span, { anyOf, default: null }), field }
      : entry.value;
    properties.entries.set(name, { ...entry, value });
  }
  const wrapped = { ...whole, entries: new Map(whole.entries) };
  put(wrapped, 'properties', properties);
  return wrapped;
}

/** The type, and each arm of it if it is a union. */
function armsOf(machine: Machine, type: Unwrapped): Unwrapped[] {
  const { value } = type;
  const isUnion = is(value, 'generic') && /^typing\.(Union|Optional)$/.test(nameOf(value));
  return [type, ...(isUnion ? parametersOf(value, type) : []).map((arm) => unwrap(machine, arm))];
}

function faultOf(machine: Machine, field: Field): Lost | undefined {
  const { slot, type } = field;
  const name = typeOnlyName(machine, slot);
  if (name) {
    const message = `${name} is only imported under TYPE_CHECKING, so the server does not start: it evaluates the type of ${slot.name}.`;
    return { message, span: slot.declaration!.annotation! };
  }
  const message = `Pydantic has no schema for the type of ${slot.name}, so the server does not start.`;
  return hasNoSchema(machine, field) ? { message, span: type.span } : undefined;
}

/** A name in a parameter's type that is not there when the server runs. */
function typeOnlyName({ typeOnly }: Machine, { declaration, scope }: Slot): string | undefined {
  const annotation = declaration?.annotation;
  if (!annotation || typeOnly.size === 0) return undefined;
  const text = annotation.kind === 'constant' ? String(annotation.value) : textOf(annotation);
  const [head = ''] = text.split(/["'#(]/);
  return head.match(/(?<![\w.])\w+/g)?.find((name) => {
    let home: Scope | undefined = scope;
    while (home && !home.names.has(name)) home = home.parent;
    return home?.wildcards.length === 0 && typeOnly.has(home.names.get(name)!);
  });
}

/** A callable, or a class that is neither a model nor anything else that Pydantic knows. */
function hasNoSchema(machine: Machine, { type, assigned }: Field): boolean {
  const arms = armsOf(machine, type);
  if (isOpaque(assigned) || arms.some(({ metadata }) => metadata.length > 0)) return false;
  return arms.some(({ value }) => {
    if (!is(value, 'class')) return /^(typing|collections\.abc)\.Callable$/.test(nameOf(value));
    return (
      outsideBases(value).length === 0 &&
      value.lineage.every(({ decorators, keywords }) => decorators.length + keywords.size === 0) &&
      classAttribute(value.lineage, '__get_pydantic_core_schema__') === undefined
    );
  });
}

/** A context or a dependency, which the server supplies. */
export function isInjected(machine: Machine, { type, assigned }: Field): boolean {
  const isDependency = (value: Value | undefined): value is Instance =>
    /^(fastmcp|docket|uncalled_for)\b.*\.(Depends|Current\w+|Progress|TokenClaim|Shared)$|^mcp\b.*\.Resolve$/.test(
      nameOf(value),
    );
  const isContext = ({ value }: Unwrapped): boolean => {
    const origin = is(value, 'generic') ? value.origin : value;
    const names = (is(origin, 'class') ? outsideBases(origin) : [origin]).map(nameOf);
    return names.some((name) => /^(mcp|fastmcp)\b.*\.Context$/.test(name));
  };
  return (
    isDependency(assigned) ||
    type.metadata.some(isDependency) ||
    armsOf(machine, type).some(isContext)
  );
}

/** Only good for seeing whether an edit changes it, and which annotations it holds. */
export function outputSchemaOf(
  machine: Machine,
  { returns, definition, scope }: UserFunction,
): { schema: Node | undefined; generator: Generator } {
  const generator = createGenerator(machine);
  const span = definition.returns ?? definition;
  const root =
    returns && generator.schemaOf({ value: returns(), span, scope, variables: new Map() });
  return { schema: root && withDefinitions(machine, root, generator.definitions), generator };
}
