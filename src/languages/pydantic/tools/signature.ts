import { outsideBases } from '../evaluate/classes.js';
import type { Machine } from '../evaluate/machine.js';
import {
  is,
  nameOf,
  type Class,
  type Instance,
  type UserFunction,
  type Value,
} from '../evaluate/values.js';
import { dereference } from '../schema/dereference.js';
import { fieldOf, objectSchema, type Field } from '../schema/fields.js';
import type { Generator } from '../schema/generator.js';
import { parametersOf, unwrap, type Unwrapped } from '../schema/hint.js';
import { put, withDefinitions, type Lost, type Node } from '../schema/node.js';
import { createGenerator } from '../schema/types.js';
import type { Registration } from './registration.js';

export interface Server {
  readonly isFastMcp: boolean;
  readonly inlines: boolean;
  readonly validates: boolean;
}

/** `assumeFastMcp` decides for a server whose type is not known. */
export function describeServer(server: Value | undefined, assumeFastMcp: boolean): Server {
  const made = is(server, 'object')
    ? server.inherited
    : is(server, 'instance')
      ? server
      : undefined;
  const names = (is(server, 'object') ? outsideBases(server.of) : [server]).map(nameOf);
  const library = names.find((name) => /^(mcp|fastmcp)\b/.test(name));
  const isFastMcp = library ? library.startsWith('fastmcp') : assumeFastMcp;
  const setting = (name: string): Value | undefined => made?.keywords.get(name)?.value;
  return {
    isFastMcp,
    // A setting that is only known at run time is taken in the way that asks more of a fix.
    inlines: isFastMcp && (setting('dereference_schemas') ?? true) === true,
    validates: isFastMcp && (setting('strict_input_validation') ?? false) !== false,
  };
}

export interface Signature {
  /** As Pydantic made it. */
  readonly generated: Node;
  readonly advertised: Node;
  readonly classes: ReadonlySet<Class>;
  readonly lost: readonly Lost[];
}

export function inputSchemaOf(
  machine: Machine,
  { handler, excluded, span }: Extract<Registration, { kind: 'function' }>,
  server: Server,
): Signature {
  const generator = createGenerator(machine);
  const { definition, slots, bound } = handler;
  // A method that is decorated in its class is listed without its receiver.
  const skipped =
    bound?.positional.length ??
    Number(handler.owner !== undefined && /^(self|cls)$/.test(slots[0]?.name ?? ''));
  const fields = slots
    .filter(
      ({ name }, at) =>
        at >= skipped &&
        !definition.parameters[at]!.mode.startsWith('*') &&
        !excluded.includes(name),
    )
    .map((slot) => fieldOf(generator, slot))
    .filter((field) => !isInjected(machine, field))
    .map((field) => asParameter(field, handler, server));

  const generated = withDefinitions(
    machine,
    objectSchema(generator, span, fields),
    generator.definitions,
  );
  if (server.isFastMcp) put(generated, 'additionalProperties', false);
  const advertised = server.inlines ? dereference(generated) : generated;
  return { generated, advertised, classes: generator.classes, lost: generator.lost };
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
  return { ...field, assigned, shorthand, type: { ...type, value } };
}

/** A context or a dependency, which the server supplies. */
function isInjected(machine: Machine, { type, assigned }: Field): boolean {
  const isDependency = (value: Value | undefined): value is Instance =>
    /^(fastmcp|docket|uncalled_for)\b.*\.(Depends|Current\w+|Progress|TokenClaim|Shared)$|^mcp\b.*\.Resolve$/.test(
      nameOf(value),
    );
  const isContext = ({ value }: Unwrapped): boolean => {
    const origin = is(value, 'generic') ? value.origin : value;
    const names = (is(origin, 'class') ? outsideBases(origin) : [origin]).map(nameOf);
    return names.some((name) => /^(mcp|fastmcp)\b.*\.Context$/.test(name));
  };
  const { value } = type;
  const arms =
    is(value, 'generic') && /^typing\.(Union|Optional)$/.test(nameOf(value))
      ? parametersOf(value, type)
      : [];
  return (
    isDependency(assigned) ||
    type.metadata.some(isDependency) ||
    [type, ...arms.map((arm) => unwrap(machine, arm))].some(isContext)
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
