import { InputError } from '../../language.js';
import type { Zod } from '../builders/model.js';
import type { Project } from '../project/project.js';
import { fileOf, type TS } from '../syntax.js';
import {
  containers,
  type Call,
  type Closure,
  type Members,
  type Unknown,
  type Value,
} from './values.js';

export const LIMITS = {
  /** Steps of a whole run, to which each character that is parsed adds `stepsPerCharacter`. */
  steps: 2_000_000,
  stepsPerCharacter: 12,
  /** Past each of the next four, the value is unknown and the run goes on. */
  callDepth: 100,
  recursiveCalls: 2_000,
  iterations: 20_000,
  length: 1_000_000,
} as const;

export interface Binding {
  value: Value;
  /** Gives the value of a name that is read before its declaration has run. */
  pending?: (() => void) | undefined;
}

export interface Module {
  readonly file: string;
  readonly source: TS.SourceFile;
  readonly exports: Map<string, () => Value>;
  /** The specifiers after `export * from`. */
  readonly stars: TS.StringLiteralLike[];
  /** CommonJS's `module`. */
  readonly commonJs: Members;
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
}

export interface Scope {
  readonly parent: Scope | undefined;
  readonly module: Module;
  readonly frame: Frame;
  readonly region: object;
  readonly names: Map<string, Binding>;
}

/** A call, with unknown arguments, of a function that the program was not seen to call. */
export interface Sweep {
  readonly node: TS.Node;
  readonly outer: Sweep | undefined;
}

/** A call of a function that is out of sight, such as `server.registerTool`. */
export interface OutsideCall extends Call {
  readonly callee: Unknown;
  readonly sweep: Sweep | undefined;
}

/** What evaluation has seen, from which the tools are then picked. */
export interface Trace {
  readonly records: Members[];
  readonly schemas: Zod[];
  /** By their results. */
  readonly outsideCalls: Map<Value, OutsideCall>;
  /** The results of `z.toJSONSchema` and `zodToJsonSchema`. */
  readonly converted: Members[];
  readonly closures: Closure[];
  /** Schemas that the program validates with by itself. */
  readonly parsed: Map<Zod, TS.Node[]>;
  /** The objects that have a property's wrapper taken off, as in `Row.shape.tier.unwrap()`. */
  readonly unwrapped: Set<Zod>;
  readonly called: Set<TS.Node>;
  /** How often each function has run at length and made nothing of interest. */
  readonly idle: Map<TS.Node, number>;
  /** Counts the registrations and the written-out schemas. */
  sightings: number;
  /** The calls and object literals that were evaluated. */
  readonly visited: Set<TS.Node>;
  /** The latest scope of each block and function. */
  readonly scopes: Map<TS.Node, Scope>;
  /** The literals that gave each string as a leading argument or as a `name`. */
  readonly labels: Map<string, Set<TS.Node>>;
  /** The record behind each result of `JSON.stringify`. */
  readonly stringified: Map<string, Value>;
}

export type Completion = 'normal' | 'return' | 'break' | 'continue';

export interface Machine {
  readonly project: Project;
  readonly modules: Map<string, Module | InputError>;
  readonly trace: Trace;
  /** The functions that are being called, with the region that each was entered in. */
  stack: { readonly node: TS.Node; readonly region: object }[];
  /**
   * Stands for the conditions under which the current code runs. Overwriting something that was made
   * in another region may or may not happen, so both values stay possible.
   */
  region: object;
  sweep: Sweep | undefined;
  /** The modules whose top level is being run, each with those that wait for it. */
  running: { readonly file: string; readonly waiting: Scope[] }[];
  spent: number;
  /** How many steps may be spent. */
  steps: number;
  iterations: number;
  recursiveCalls: number;

  // The parts of the evaluator call each other through these.
  evaluate(node: TS.Node, scope: Scope): Value;
  execute(statements: readonly TS.Node[], scope: Scope): Completion;
  call(callee: Value, call: Call): Value;
  importModule(specifier: TS.StringLiteralLike, isRequire?: boolean): Value;
  member(value: Value, key: string, node: TS.Node): Value;
}

export function spend(machine: Machine, node: TS.Node, steps = 1): void {
  machine.spent += steps;
  if (machine.spent <= machine.steps) return;
  const limit = `${LIMITS.steps.toLocaleString('en')} steps plus ${LIMITS.stepsPerCharacter} a character`;
  throw new InputError(
    `Evaluating it takes more than ${limit}, which is the limit.`,
    fileOf(node),
    node.getStart(),
  );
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
  const { region, sweep } = machine;
  spend(machine, node, 8);
  containers.set(container, { node, region, sweep, origins: new Map(), gaps: [], sources: [] });
  return container;
}

export function newRecord(machine: Machine, node: TS.Node): Members {
  return register(machine, node, Object.create(null) as Members);
}

export function newList(machine: Machine, node: TS.Node, items: Value[] = []): Value[] {
  spend(machine, node, items.length);
  return register(machine, node, items);
}

export function newScope(
  machine: Machine,
  node: TS.Node,
  parent: Scope,
  frame = parent.frame,
): Scope {
  const scope = { parent, module: parent.module, frame, region: machine.region, names: new Map() };
  machine.trace.scopes.set(node, scope);
  return scope;
}
