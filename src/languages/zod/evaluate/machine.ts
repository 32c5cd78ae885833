import type { InputError } from '../../language.js';
import type { Project } from '../project/project.js';
import type { TS } from '../syntax.js';
import type { IdleCall } from './idle.js';
import { spend } from './limits.js';
import type { Observer } from './observer.js';
import {
  containers,
  isPrimitive,
  type Call,
  type Closure,
  type Members,
  type Namespace,
  type Value,
} from './values.js';

export interface Binding {
  value: Value;
  /** Gives the value of a name that is read before its declaration has run. */
  pending?: (() => void) | undefined;
  readonly isImport?: boolean;
}

export interface Module {
  readonly file: string;
  readonly source: TS.SourceFile;
  readonly exports: Map<string, () => Value>;
  /** The specifiers after `export * from`. */
  readonly stars: TS.StringLiteralLike[];
  /** CommonJS's `module`. */
  readonly commonJs: Members;
  namespace?: Namespace;
}

/** One call of a function. */
export interface Frame {
  readonly self: Value;
  /** The class whose `super` is meant. */
  readonly owner?: Closure | undefined;
  /** Runs the base class's constructor and then this class's fields. */
  readonly callSuper?: ((call: Call) => void) | undefined;
  /** Everything that the call may return. */
  readonly results: Value[];
  /** What a generator has yielded so far. */
  readonly yielded?: Value[] | undefined;
}

export interface Scope {
  readonly parent: Scope | undefined;
  readonly module: Module;
  readonly frame: Frame;
  readonly region: object;
  readonly probe: Probe | undefined;
  readonly names: Map<string, Binding>;
}

/** A run of code that the program was not seen to run. */
export interface Probe {
  /** The function, which gets unknown arguments. Without one it is code that was passed over. */
  readonly closure?: Closure;
  /** The probe in which that function or code came to be. */
  readonly outer: Probe | undefined;
  /** Set once the program is seen to call the function after all. */
  isReplaced?: boolean;
  result?: Value;
}

/** A function that is being called. */
export interface Entered {
  readonly node: TS.Node;
  readonly site: TS.Node;
  readonly region: object;
  /** The function and its arguments. */
  readonly inReach: readonly Value[];
}

export type Completion = 'normal' | 'return' | 'break' | 'continue';

/**
 * An abstract interpreter of JavaScript. It takes both ways at a condition that it cannot decide,
 * and has no access to anything outside its own values.
 */
export interface Machine {
  readonly project: Project;
  readonly observer: Observer;
  readonly modules: Map<string, Module | InputError>;
  /** The functions and classes that were made, and have been neither called nor probed. */
  readonly unprobed: Set<Closure>;
  readonly probes: Map<Closure, Probe>;
  /** The statements, calls and object literals that were evaluated. */
  readonly visited: Set<TS.Node>;
  /** The latest scope of each block and function. */
  readonly scopes: Map<TS.Node, Scope>;
  /** The record behind each result of `JSON.stringify`. */
  readonly stringified: Map<string, Value>;
  /**
   * The texts that a list or a set has only sometimes. They are read as being there, but a test for
   * one stays undecided: an argument that is hidden for some callers is listed for the others.
   */
  readonly sometimes: Set<Value>;
  /** What `JSON.parse` gave for each text. */
  readonly parsed: Map<string, Value[]>;
  /** The calls of each function that ran at length, in which the observer found nothing. */
  readonly idle: Map<TS.Node, IdleCall[]>;
  /** The functions that were abandoned. */
  readonly costly: Set<TS.Node>;
  /** What a search has looked into in vain. A store there may outdate its answer. */
  readonly searched: WeakSet<object>;
  /** Each forgets where it has looked in vain, if it would find something in this value. */
  readonly searches: ((value?: Value) => void)[];

  stack: Entered[];
  /**
   * Stands for the conditions under which the current code runs. Overwriting something that was made
   * in another region may or may not happen, so both values stay possible.
   */
  region: object;
  probe: Probe | undefined;
  /** The modules whose top level is being run, each with those that wait for it. */
  running: { readonly file: string; readonly waiting: Scope[] }[];
  readonly budget: Budget;

  // The parts of the evaluator call each other through these.
  evaluate(node: TS.Node, scope: Scope): Value;
  execute(statements: readonly TS.Node[], scope: Scope): Completion;
  call(callee: Value, call: Call): Value;
  importModule(specifier: TS.StringLiteralLike, isRequire?: boolean): Value;
  member(value: Value, key: string, node: TS.Node): Value;
}

export interface Budget {
  spent: number;
  /** How many steps the whole run may take. */
  total: number;
  /** The step by which the observer's `progress` must have moved on from this one. */
  deadline: number;
  progress: number;
  /** How often the total has run out. */
  overdrafts: number;
  iterations: number;
  recursiveCalls: number;
}

/** Whether what a probe found still counts: a call with real arguments has not replaced it. */
export function isCurrent(probe: Probe | undefined): boolean {
  return !probe || (!probe.isReplaced && isCurrent(probe.outer));
}

/** A probe and those that it came from, innermost first. */
export function probesAround(probe: Probe | undefined): Probe[] {
  return probe ? [probe, ...probesAround(probe.outer)] : [];
}

/** Whether code was passed over, as the other branch of a decided condition is. */
export function isAside(probe: Probe | undefined): boolean {
  return probe !== undefined && !probe.closure;
}

/**
 * Announces a store into `holder`, and says whether to make it. Code that was passed over runs
 * late, and must leave alone what the program has made.
 */
export function mayStore(
  machine: Machine,
  holder: object,
  madeIn: Probe | undefined,
  value: Value,
): boolean {
  if (isAside(machine.probe) && madeIn !== machine.probe) return false;
  noteStore(machine, holder, value);
  return true;
}

export function noteStore(machine: Machine, holder: object, value: Value): void {
  if (!isPrimitive(value) && machine.searched.has(holder)) outdateSearches(machine, value);
}

/** Tells the searches of a value that has come into reach. Without one, anything may have. */
export function outdateSearches(machine: Machine, value?: Value): void {
  for (const outdate of machine.searches) outdate(value);
}

export function noteSometimes(machine: Machine, items: readonly Value[]): void {
  for (const item of items) if (typeof item === 'string') machine.sometimes.add(item);
}

/** Runs code in another state of the machine, and then puts back the present one. */
export function within<T>(
  machine: Machine,
  state: Partial<Pick<Machine, 'region' | 'probe' | 'stack'>>,
  run: () => T,
): T {
  const { region, probe, stack } = machine;
  Object.assign(machine, state);
  try {
    return run();
  } finally {
    Object.assign(machine, { region, probe, stack });
  }
}

/** Runs code that the program may or may not run. */
export function perhaps<T>(machine: Machine, run: () => T): T {
  const { region } = machine;
  machine.region = {};
  try {
    return run();
  } finally {
    machine.region = region;
  }
}

function register<T extends object>(machine: Machine, node: TS.Node, container: T): T {
  const { region, probe } = machine;
  spend(machine, 8);
  containers.set(container, { node, region, probe, origins: new Map(), gaps: [], sources: [] });
  return container;
}

export function newRecord(machine: Machine, node: TS.Node): Members {
  return register(machine, node, Object.create(null) as Members);
}

export function newList(machine: Machine, node: TS.Node, items: Value[] = []): Value[] {
  spend(machine, items.length);
  return register(machine, node, items);
}

export function newScope(
  machine: Machine,
  node: TS.Node,
  parent: Scope,
  frame = parent.frame,
): Scope {
  const { region, probe } = machine;
  const scope = { parent, module: parent.module, frame, region, probe, names: new Map() };
  machine.scopes.set(node, scope);
  return scope;
}
