import type { Machine } from '../evaluate/machine.js';
import {
  argument,
  is,
  nameOf,
  type Instance,
  type UserFunction,
  type Value,
} from '../evaluate/values.js';
import type { Span } from '../python/ast.js';
import { fieldOf, type Field } from '../schema/fields.js';
import { createGenerator } from '../schema/types.js';
import { inspect, writesIn } from './holdings.js';
import { isInjected } from './signature.js';

const LIBRARY = String.raw`^(fastmcp|docket|uncalled_for)\b.*\.`;
export const DEPENDS = new RegExp(`${LIBRARY}(Depends|Shared)$`);
const CALL_ARGUMENT = new RegExp(`${LIBRARY}CallArgument$`);

/**
 * The dependencies of a tool, however indirect, that have an annotation which the tool has not.
 * Their parameters are not listed, so no client sends a header for one.
 *
 * @example
 * def connect(zone: Zone = "eu"): ...
 * def start(client=Depends(connect)): ... # connect, at `Depends(connect)`
 */
export function annotatedDependencies(
  machine: Machine,
  handler: UserFunction,
): { factory: UserFunction; span: Span }[] {
  const generator = createGenerator(machine);
  const fieldsOf = ({ slots }: UserFunction): Field[] =>
    slots.map((slot) => fieldOf(generator, slot));
  const writesOf = (fields: readonly Field[]): Span[] => {
    const slots = fields.filter((field) => !isInjected(machine, field)).map(({ slot }) => slot);
    const { schema, generator: own } = inspect(machine, slots);
    return writesIn(schema, own.definitions);
  };
  const listed = new Set(writesOf(fieldsOf(handler)));

  const found: { factory: UserFunction; span: Span }[] = [];
  const users = new Set([handler]);
  for (const user of users) {
    for (const call of fieldsOf(user).flatMap(dependenciesOf)) {
      const factory = argument(call, 0, 'factory');
      if (!is(factory, 'function')) continue;
      users.add(factory);
      const unsupplied = fieldsOf(factory).filter(
        ({ slot, assigned }) =>
          !call.keywords.has(slot.name) && !CALL_ARGUMENT.test(nameOf(assigned)),
      );
      if (writesOf(unsupplied).some((write) => !listed.has(write)))
        found.push({ factory, span: call.span });
    }
  }
  return found;
}

function dependenciesOf({ type, assigned }: Field): Instance[] {
  const isDepends = (value: Value | undefined): value is Instance =>
    is(value, 'instance') && DEPENDS.test(nameOf(value));
  return [assigned, ...type.metadata].filter(isDepends);
}
