import { outsideBases, slotsOf } from '../evaluate/classes.js';
import type { Machine } from '../evaluate/machine.js';
import {
  external,
  is,
  isCompound,
  isForeign,
  nameOf,
  type Class,
  type Instance,
  type Slot,
  type Value,
} from '../evaluate/values.js';
import { MARKER } from '../marker.js';
import { parametersOf, unwrap, type Hint, type Unwrapped } from '../schema/hint.js';

/** Metadata that is known to run no code of the project's, and to let null through. */
const INERT =
  /^(pydantic\.(Field|WithJsonSchema|SkipJsonSchema|StringConstraints|Strict|Examples)|dataclasses\.field|typing\.Doc|annotated_types\.(Ge|Gt|Le|Lt|Interval|MultipleOf|(Min|Max)?Len|doc))$/;

export function typeOf(machine: Machine, slot: Slot): Unwrapped {
  const span = slot.declaration?.annotation ?? slot.span;
  const value = slot.type ? slot.type() : external('typing.Any', span);
  return unwrap(machine, { value, span, scope: slot.scope, variables: new Map() });
}

/** The calls of `Field` that apply to a declaration, in the order that Pydantic merges them. */
export function fieldCalls(machine: Machine, slot: Slot): Instance[] {
  return [...typeOf(machine, slot).metadata, slot.value?.()].filter(
    (each): each is Instance => is(each, 'instance') && nameOf(each) === 'pydantic.Field',
  );
}

export function isInert(item: Value): boolean {
  return !isCompound(item) || INERT.test(nameOf(item)) || nameOf(item) === MARKER;
}

/** Whether the type is written with None as one of its alternatives. */
export function hasNone({ value }: Unwrapped): boolean {
  if (!is(value, 'generic') || !/^typing\.(Union|Optional|Literal)$/.test(nameOf(value)))
    return false;
  const isNull = (each: Value): boolean =>
    each === null || nameOf(each) === 'typing.Optional' || isUnionWithNull(each);
  const isUnionWithNull = (each: Value): boolean =>
    is(each, 'generic') && nameOf(each) === 'typing.Union' && each.parameters.some(isNull);
  return nameOf(value) === 'typing.Optional' || value.parameters.some(isNull);
}

/** Whether null is seen to come out of validation as None, with nothing run on the way. */
export function passesNull(type: Unwrapped): boolean {
  return type.metadata.every(isInert) && hasNone(type);
}

/**
 * Whether validating the type is seen to run none of the project's code, and to guess at no model.
 * Of a model's fields, only those in `along` are looked at.
 */
export function isPlain(machine: Machine, start: Hint, along?: ReadonlySet<string>): boolean {
  const seen = new Set<Value>();
  const pending = [start];
  for (const hint of pending) {
    const type = unwrap(machine, hint);
    const { value, metadata } = type;
    if (!metadata.every(isInert) || is(value, 'unknown') || isForeign(value)) return false;
    if (seen.size === seen.add(value).size || nameOf(value) === 'typing.Literal') continue;
    if (isGuessed(type)) return false;
    if (is(value, 'generic'))
      pending.push({ ...type, value: value.origin }, ...parametersOf(value, type));
    else if (is(value, 'alias'))
      pending.push({ ...type, value: value.value(), scope: value.scope });
    else if (is(value, 'class')) {
      if (!isPlainClass(value)) return false;
      for (const [name, { slot }] of slotsOf(value))
        if (!along || along.has(name)) pending.push(hintOf(machine, slot));
    }
  }
  return true;
}

/** The declared type with its metadata still on. */
export function hintOf(machine: Machine, slot: Slot): Hint {
  const type = typeOf(machine, slot);
  return slot.type ? { ...type, value: slot.type(), scope: slot.scope } : type;
}

/** Without a discriminator, which member of a union takes an object depends on what each requires. */
function isGuessed({ value, metadata }: Unwrapped): boolean {
  if (!is(value, 'generic') || nameOf(value) !== 'typing.Union') return false;
  const isTagged = metadata.some(
    (item) => is(item, 'instance') && typeof item.keywords.get('discriminator')?.value === 'string',
  );
  const objects = value.parameters.filter(
    (each) => each !== null && !/^builtins\.(str|int|float|bool)$/.test(nameOf(each)),
  );
  return objects.length > 1 && !isTagged;
}

function isPlainClass(of: Class): boolean {
  const isData = ({ definition }: Class): boolean =>
    definition !== undefined &&
    definition.body.every(
      (each) =>
        each.kind === 'declare' ||
        each.kind === 'expression' ||
        (each.kind === 'assign' && !/validat/.test(each.source.text.slice(each.start, each.end))),
    );
  return of.lineage.every(isData) && !outsideBases(of).some(isForeign);
}
