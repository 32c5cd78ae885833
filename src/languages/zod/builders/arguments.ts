import { ANNOTATION } from '../../../analyze/schema.js';
import { copyMembers, elementsOf } from '../evaluate/containers.js';
import { holdsAnnotation, mayAnnotate } from './contents.js';
import { bounded } from '../evaluate/limits.js';
import { newRecord, type Machine } from '../evaluate/machine.js';
import {
  choicesOf,
  Closure,
  computed,
  containerOf,
  force,
  Getter,
  isPrimitive,
  isRecord,
  look,
  Unknown,
  unreadable,
  type Origin,
  type Value,
} from '../evaluate/values.js';
import { isReference, soleResult, type TS } from '../syntax.js';
import { inert, toZod } from './exchange.js';
import { admit, factsOf, isZod, type Doubt, type Library, type Made, type Zod } from './model.js';
import type { Role } from './signatures.js';
import { traceOf } from './trace.js';

/** One call of a builder, while its arguments are being turned into what zod takes. */
export interface Building {
  readonly machine: Machine;
  readonly library: Library;
  readonly node: TS.Node;
  readonly made: Made;
  readonly doubts: Doubt[];
  /** Set when an argument is unknown and nothing can stand in for it. */
  lacks?: { readonly role: 'constraint' | 'data'; readonly cause: Unknown };
}

/** Stands in for a text or a default that is only known at run time. */
export const UNKNOWN_TEXT = '…';

export function asUnknown(value: Value, node: TS.Node): Unknown {
  return value instanceof Unknown
    ? value
    : unreadable(node, [value], 'is not something that zod takes here');
}

/** What a package gives for a value, if that is a schema or data that can be read in full. */
export function readable(machine: Machine, value: Value): Value {
  if (!(value instanceof Unknown) || value.cause.kind !== 'import') return value;
  const behind = look(value);
  const isWhole = isZod(behind) || containerOf(behind)?.gaps.length === 0;
  const isSound =
    holdsAnnotation(machine, behind) || !mayAnnotate(machine, computed(value.cause.node, [behind]));
  return isWhole && isSound ? behind : value;
}

function doubtAbout(machine: Machine, cause: Unknown, isBeside = false): Doubt {
  const once = (ask: typeof mayAnnotate): (() => boolean) => {
    let answer: boolean | undefined;
    return () => {
      if (answer !== undefined) return answer;
      // A recursive schema leads back here, and adds nothing by that route.
      answer = false;
      return (answer = ask(machine, cause));
    };
  };
  return {
    cause,
    isBeside,
    mayAnnotate: once(mayAnnotate),
    holdsAnnotation: once(holdsAnnotation),
  };
}

/** The roles for which a package is worth evaluating. */
const SHAPING: ReadonlySet<Role> = new Set(['schema', 'schemas', 'shape', 'values', 'data']);

export function toArgument(
  building: Building,
  role: Role,
  given: Value,
  written: TS.Node | undefined,
): unknown {
  const { machine, node } = building;
  const at = written ?? node;
  const value = SHAPING.has(role) ? readable(machine, force(given)) : force(given);
  const origin = written && { node: written, spreads: [] };
  switch (role) {
    case 'schema':
      // zod 3's `record` takes options where zod 4's takes its second schema.
      return isPrimitive(value) || isRecord(value)
        ? toArgument(building, 'other', value, written)
        : toSchema(building, value, origin);
    case 'schemas':
      return elementsOf(value, at).map((item, index) =>
        toSchema(building, force(item), containerOf(value)?.origins.get(String(index))),
      );
    case 'shape':
      return isZod(value) ? toSchema(building, value, origin) : toShape(building, value, at);
    case 'lazy':
      return lazily(building, value, undefined);
    case 'meta':
      return toMeta(building, value, at);
    case 'description':
      if (holdsAnnotation(machine, value) && value instanceof Unknown)
        building.doubts.push(doubtAbout(machine, value));
      return typeof value === 'string' ? value : UNKNOWN_TEXT;
    case 'default': {
      const isFactory = value instanceof Closure;
      const data = toZod(
        machine,
        isFactory ? machine.call(value, { node, args: [] }) : value,
        at,
        () => UNKNOWN_TEXT,
      );
      return isFactory ? () => data : data;
    }
    case 'values':
      return toValues(building, value, at);
    case 'constraint':
    case 'data':
      return toZod(
        machine,
        value,
        at,
        (part) => void (building.lacks ??= { role, cause: asUnknown(part, at) }),
      );
    case 'checks':
      if (isZod(value)) return toSchema(building, value, origin);
      if (!(value instanceof Closure))
        building.doubts.push(doubtAbout(machine, asUnknown(value, at), true));
      return inert;
    case 'registry':
    case 'other':
      // Nothing that is unknown here shows in the schema, and a first argument may have to be a function.
      return toZod(machine, value, at, (_, path) => (path.length === 0 ? inert : undefined));
  }
}

function toSchema(building: Building, given: Value, origin: Origin | undefined, key?: string): Zod {
  const value = readable(building.machine, given);
  const schema = isZod(value)
    ? value
    : standIn(building, asUnknown(value, origin?.node ?? building.node));
  building.made.ingredients.push({ ...origin, schema, ...(key !== undefined && { key }) });
  return schema;
}

function standIn({ machine, library }: Building, cause: Unknown): Zod {
  const schema = admit((library.api.unknown as () => Zod)(), library);
  factsOf(schema).standsFor = cause;
  factsOf(schema).doubts.push(doubtAbout(machine, cause));
  return schema;
}

/** A function that gives one schema however often zod calls it, as recursion needs. */
function lazily(building: Building, target: Value, key: string | undefined): () => Zod {
  let schema: Zod | undefined;
  return () => {
    if (schema) return schema;
    const { machine } = building;
    const node = target instanceof Closure ? soleResult(target.node) : undefined;
    const value = force(
      bounded(machine, building.node, () =>
        machine.call(target, { node: building.node, args: [] }),
      ),
    );
    return (schema = toSchema(building, value, node && { node, spreads: [] }, key));
  };
}

function toShape(building: Building, given: Value, at: TS.Node): object {
  const { machine, doubts, made } = building;
  let value = given;
  if (choicesOf(given).length > 1) {
    // Of several shapes, each member is read as it is where it is there.
    const merged = newRecord(machine, at);
    copyMembers(machine, merged, given, at);
    value = merged;
  }
  const shape = {};
  if (!isRecord(value)) {
    if (value !== undefined) doubts.push(doubtAbout(machine, asUnknown(value, at), true));
    return shape;
  }
  const { origins, gaps: spread } = containerOf(value)!;
  const opened = spread.map((gap) => readable(machine, gap));
  const gaps = spread.filter((_, index) => !isRecord(opened[index]));
  made.shapes.push(value);
  const through = (origin: Origin | undefined): Origin | undefined =>
    origin && isReference(at) ? { ...origin, spreads: [at, ...origin.spreads] } : origin;
  doubts.push(...gaps.map((gap) => doubtAbout(machine, gap, true)));
  for (const [key, member] of [...opened.filter(isRecord), value].flatMap(Object.entries<Value>)) {
    const descriptor =
      member instanceof Getter
        ? { get: lazily(building, member.closure, key) }
        : {
            value: toSchema(building, force(member), through(origins.get(key)), key),
            writable: true,
          };
    Object.defineProperty(shape, key, { ...descriptor, enumerable: true, configurable: true });
  }
  return shape;
}

/** The keywords that say nothing of where an annotation is or what it is on. */
const PROSE = /^(?:title|description|examples?|deprecated|default|format|pattern|\$comment|x-.*)$/;

function toMeta(building: Building, value: Value, at: TS.Node): unknown {
  const { machine, doubts } = building;
  const meta = toZod(machine, value, at, (part, [key], isGap) => {
    const cause = asUnknown(part, at);
    if (key === ANNOTATION)
      doubts.push({ cause, mayAnnotate: () => true, holdsAnnotation: () => true });
    else if (key === undefined) doubts.push(doubtAbout(machine, cause, true));
    else if (key === 'id') return `unknown-${at.pos}-${traceOf(machine).schemas.length}`;
    else if (!PROSE.test(key))
      doubts.push(doubtAbout(machine, isGap ? cause : computed(cause.cause.node, cause.holds)));
    return UNKNOWN_TEXT;
  });
  return isRecord(value) ? meta : {};
}

function toValues(building: Building, value: Value, at: TS.Node): unknown {
  // An array must hold strings. Only an enum object can hold numbers, and that is imported by name.
  const mayBeNumeric = (part: Value): boolean =>
    !(part instanceof Unknown) ||
    (part.cause.kind === 'import' && part.name !== undefined) ||
    choicesOf(part).some(isRecord);
  const values = toZod(building.machine, value, at, (part, path) => {
    if (isRecord(value) || (path.length === 0 && !Array.isArray(value) && mayBeNumeric(part))) {
      building.lacks ??= { role: 'data', cause: asUnknown(part, at) };
    }
    return UNKNOWN_TEXT;
  });
  return values === UNKNOWN_TEXT ? [values] : values;
}
