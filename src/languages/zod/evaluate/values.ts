import type { Target } from '../project/resolve.js';
import { fileOf, type TS } from '../syntax.js';
import type { Scope, Probe } from './machine.js';

/**
 * What an expression evaluates to: a primitive, a regular expression, a record or a list made by
 * `machine.ts`, one of zod's schemas, or one of the classes below. It is never a host function, and
 * no member is read from a prototype, so evaluated code has no way out to the host.
 */
export type Value = unknown;

export interface Cause {
  readonly node: TS.Node;
  /** Completes "`expression` …". */
  readonly reason: string;
  /** The way out, if checking the running server is not it. */
  readonly remedy?: string;
  /** Whether the value could be anything at all, from somewhere out of sight. */
  readonly isBlind: boolean;
  readonly kind?: 'parameter' | 'import' | 'lookup';
  /** The specifier of the module that the value comes from. */
  readonly from?: string;
  readonly target?: Target;
}

/** A value that only running the program would give. */
export class Unknown {
  /** The value that it is a member of. */
  owner?: Value;
  /** What it turns out to be if a package is evaluated, or all the entries of a table are tried. */
  behind?: Deferred | undefined;
  /** The members that the program has given it. */
  assigned?: Map<string, Value>;

  constructor(
    readonly cause: Cause,
    /** The values that went into it. */
    readonly holds: readonly Value[] = [],
    /** The name that it was imported or read by. */
    readonly name?: string,
    /** Whether it is exactly one of `holds`. */
    readonly isChoice = false,
  ) {}
}

/** A value from a module that does not matter by itself, which is parsed only if it is needed. */
export class Deferred {
  #compute: (() => Value) | undefined;
  #value: Value;

  constructor(
    readonly file: string,
    compute: () => Value,
    /** Whether the value can be had without parsing or calling anything. */
    readonly isReady: () => boolean = () => !this.#compute,
  ) {
    this.#compute = compute;
  }

  get value(): Value {
    const compute = this.#compute;
    this.#compute = undefined;
    if (compute) this.#value = force(compute());
    return this.#value;
  }
}

export type FunctionNode = TS.FunctionLikeDeclaration | TS.ClassLikeDeclaration;

/** A function or a class of the evaluated program. */
export class Closure {
  /** Static members. */
  readonly members: Members = Object.create(null) as Members;
  /** The class that this one extends. */
  base: Value;
  /** Whether it was passed to a function that is out of sight. */
  isHandedOver = false;

  constructor(
    readonly node: FunctionNode,
    readonly scope: Scope,
    readonly probe: Probe | undefined,
    /** The `this` of a method that is called with none. */
    readonly self?: Value,
  ) {}
}

export class Getter {
  constructor(readonly closure: Closure) {}
}

export interface Call {
  readonly node: TS.Node;
  readonly args: readonly Value[];
  /** The expression of each argument, where it has one of its own. */
  readonly argNodes?: readonly (TS.Node | undefined)[];
  readonly self?: Value;
}

/** A function that the evaluator provides. */
export class Native {
  constructor(
    readonly run: (call: Call) => Value,
    /** What it was bound to. */
    readonly holds: readonly Value[] = [],
  ) {}
}

/** A module's exports, zod's builders, or a global such as `Object`. */
export class Namespace {
  constructor(
    readonly get: (name: string, node: TS.Node) => Value,
    readonly keys: () => string[] = () => [],
    /** The values of the program that it holds. */
    readonly contents: () => readonly Value[] = () => [],
    readonly isModule = false,
  ) {}
}

export type Members = Record<string, Value>;

/** Where a member's value is written. */
export interface Origin {
  readonly node: TS.Node;
  /** The spreads and other references to shapes that it came through, outermost first. */
  readonly spreads: readonly TS.Node[];
}

/** What is known of a record or a list beside its members. */
export interface Container {
  readonly node: TS.Node;
  readonly region: object;
  readonly probe: Probe | undefined;
  readonly origins: Map<string, Origin>;
  /** Spreads and computed keys that could not be read, and may have added members. */
  readonly gaps: Unknown[];
  /** The containers and schemas that it was copied from. */
  readonly sources: object[];
}

export const containers = new WeakMap<object, Container>();

export function containerOf(value: Value): Container | undefined {
  return containers.get(value as object);
}

export function isRecord(value: Value): value is Members {
  return containers.has(value as object) && !Array.isArray(value);
}

export function isPrimitive(value: Value): value is string | number | boolean | null | undefined {
  return typeof value !== 'object' || value === null;
}

export function force(value: Value): Value {
  return value instanceof Deferred ? value.value : value;
}

/** Whether a value is only unknown because a call into the project's own source was not worth making. */
export function isPutOff(value: Value): value is Unknown & { behind: Deferred } {
  return (
    value instanceof Unknown && value.cause.target?.kind === 'source' && value.behind !== undefined
  );
}

/** The same, and what lies behind an unknown value. */
export function look(given: Value): Value {
  const value = force(given);
  return value instanceof Unknown && value.behind ? look(value.behind) : value;
}

export function unreadable(
  node: TS.Node,
  holds: readonly Value[] = [],
  reason = 'is only known at run time',
): Unknown {
  return new Unknown({ node, reason, isBlind: true }, holds);
}

/** The result of an operation that brings nothing of its own: a comparison, a sum, a text. */
export function computed(
  node: TS.Node,
  holds: readonly Value[] = [],
  reason = 'is only known at run time',
): Unknown {
  const isParameter = holds.some(
    (held) => held instanceof Unknown && held.cause.kind === 'parameter',
  );
  return new Unknown(
    { node, reason, isBlind: false, ...(isParameter && { kind: 'parameter' }) },
    holds,
  );
}

/** What a table gives for a key that is only known at run time: nothing but what it holds. */
export function lookup(node: TS.Node, table: Value, entries: () => readonly Value[]): Unknown {
  const reason = 'has a key that is only known at run time';
  const cause: Cause = { node, reason, isBlind: false, kind: 'lookup' };
  const all = (): Value => new Unknown(cause, entries().flatMap(choicesOf), undefined, true);
  return Object.assign(new Unknown(cause, [table]), { behind: new Deferred(fileOf(node), all) });
}

export function choicesOf(value: Value): readonly Value[] {
  return value instanceof Unknown && value.isChoice ? value.holds : [value];
}

const MAX_CHOICES = 256;

/** One of several values, by a condition that cannot be decided. */
export function either(node: TS.Node, values: readonly Value[]): Value {
  const choices = [...new Set(values.flatMap(choicesOf))];
  if (choices.length <= 1) return choices[0];
  const cause = { node, reason: 'depends on a condition at run time', isBlind: false };
  return choices.length > MAX_CHOICES
    ? new Unknown(cause, values)
    : new Unknown(cause, choices, undefined, true);
}
