import { ANNOTATION } from '../../../analyze/schema.js';
import { closure } from '../../../collections.js';
import { isModel } from '../evaluate/classes.js';
import type { Machine } from '../evaluate/machine.js';
import { newScope } from '../evaluate/scope.js';
import {
  external,
  is,
  isCompound,
  nameOf,
  optionsOf,
  valuesOf,
  type Compound,
  type Scope,
  type Slot,
  type Value,
} from '../evaluate/values.js';
import type { Span } from '../python/ast.js';
import { isData } from '../python/data-files.js';
import { fieldOf, objectSchema } from '../schema/fields.js';
import type { Generator } from '../schema/generator.js';
import { writesInData } from '../schema/lost.js';
import { reachableNodes, type Definitions } from '../schema/node.js';
import { createGenerator } from '../schema/types.js';
import type { Reach } from './reach.js';
import type { Observations } from './registration.js';

/** A dict, a type, a `Field` or a function that holds the annotation. */
export interface Holding {
  readonly holder: Compound;
  /** Where its annotations are written. */
  readonly writes: readonly Span[];
}

/** The calls whose results keep what they were given. */
const KEEPS = /^(inspect|functools|dataclasses|fastapi|fastmcp|pydantic)\.[\w.]*$|\.replace$/;

/** What holds the annotation in a value, however deep, short of the tools that have been made. */
export function holdingsOf(
  machine: Machine,
  seen: Observations,
  reach: Reach,
  value: Value,
): Holding[] {
  const inScope = (scope: Scope | undefined): Value[] =>
    [...(scope?.names.values() ?? [])].map(({ get }) => get());
  const functionsIn = (belongs: (scope: Scope) => boolean): Value[] =>
    machine.functions.filter(({ owner, scope }) => belongs(owner?.scope ?? scope));
  const membersOf = (each: Value): readonly Value[] => {
    if (!isCompound(each) || seen.made.has(each)) return [];
    switch (each.kind) {
      case 'list':
        return each.items;
      case 'dict':
        return seen.lookalikes.has(each) && each.entries.has('name')
          ? []
          : [...each.entries.values()].map((entry) => entry.value);
      case 'instance':
        return KEEPS.test(nameOf(each)) ? valuesOf(each) : [];
      case 'object':
        return [
          ...inScope(each.scope),
          each.contents ?? null,
          ...(isModel(each.of) ? [] : [each.of]),
        ];
      case 'class':
        return reach.carries(each.span) && !isModel(each)
          ? each.lineage.flatMap(({ scope }) => inScope(scope))
          : [];
      case 'module': {
        const file = machine.modules.fileOf(each.path);
        const scope = file && reach.files.has(file) && machine.load(file);
        return scope ? functionsIn((home) => home === scope) : [];
      }
      default:
        return optionsOf(each);
    }
  };
  return [...closure([value], membersOf)].filter(isCompound).flatMap((holder) => {
    const writes = ownWrites(machine, reach, holder);
    return writes.length > 0 ? { holder, writes } : [];
  });
}

const inspected = new WeakMap<Compound, readonly Span[]>();

/** The annotations that a value would bring into a schema. */
export function ownWrites(machine: Machine, reach: Reach, value: Compound): readonly Span[] {
  if (is(value, 'dict')) {
    // A data file is accounted for by itself.
    if (isData(value.span.source.file)) return [];
    // A whole schema counts by itself, since its parts may be in other places in a tool.
    if (value.entries.has('properties')) return writesInData(value);
    const entry = value.entries.get(ANNOTATION);
    return entry ? [entry.span] : [];
  }
  const slots = slotsFor(machine, reach, value);
  if (slots.length === 0) return [];
  let writes = inspected.get(value);
  if (!writes) {
    inspected.set(value, []);
    const { generator, schema } = inspect(machine, slots);
    inspected.set(
      value,
      (writes = [
        ...writesIn(schema, generator.definitions),
        ...generator.lost.map(({ span }) => span),
      ]),
    );
  }
  return writes;
}

/** The schema of a model with these fields. */
export function inspect(
  machine: Machine,
  slots: readonly Slot[],
): { generator: Generator; schema: Value } {
  const generator = createGenerator(machine);
  const fields = slots.map((slot) => fieldOf(generator, slot));
  return { generator, schema: slots[0] ? objectSchema(generator, slots[0].span, fields) : null };
}

export function writesIn(schema: Value, definitions: Definitions = new Map()): Span[] {
  return [...reachableNodes(schema, definitions)].flatMap(
    ({ entries }) => entries.get(ANNOTATION)?.span ?? [],
  );
}

/** A function's parameters, or a field that has the value as its type or its `Field`. */
function slotsFor(machine: Machine, reach: Reach, value: Compound): readonly Slot[] {
  const { span } = value;
  const slot = (type: Value, assigned?: Value): Slot[] => [
    {
      name: 'field',
      span,
      scope: newScope(machine),
      type: () => type,
      value: assigned ? () => assigned : undefined,
    },
  ];
  if (is(value, 'function')) {
    const { definition, scope } = value;
    // A closure's types may come from the arguments of the function around it.
    const mayHold = scope.running || reach.carries({ ...definition, end: definition.bodyStart });
    return mayHold && reach.files.has(span.source.file) ? value.slots : [];
  }
  if (is(value, 'class'))
    return reach.files.has(span.source.file) || !value.definition ? slot(value) : [];
  if (
    is(value, 'alias') ||
    (is(value, 'generic') && nameOf(value.origin) !== '' && !nameOf(value).includes('('))
  )
    return slot(value);
  return nameOf(value) === 'pydantic.Field' && is(value, 'instance')
    ? slot(external('builtins.str', span), value)
    : [];
}
