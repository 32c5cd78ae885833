import type { Expression, ModuleName, Span, Statement } from '../python/ast.js';
import type {
  Arguments,
  Class,
  Dict,
  Entry,
  External,
  List,
  Scope,
  UserFunction,
  Value,
} from './values.js';

/** How a block ends. `maybe` holds what it may already have returned under an unknown condition. */
export interface Outcome {
  readonly exit: 'end' | 'return' | 'raise' | 'break' | 'continue';
  readonly value?: Value;
  readonly maybe?: readonly Value[];
}

/** What gives libraries their meaning. The evaluator itself only knows Python. */
export interface Observer {
  /** A call that leaves the project. Undefined leaves it an `Instance`. */
  call(callee: External, call: Arguments): Value | undefined;
  /** A dict display was evaluated. */
  dict(dict: Dict): void;
  /** `target[key] = …`, where the target is not known. */
  lostWrite(key: Value, span: Span): void;
  /** A decorator is about to be applied. */
  decorate(decorator: Value, written: Expression, target: Value): void;
}

/**
 * An abstract interpreter of Python. It follows what shapes a schema, takes both ways at a condition
 * that it cannot decide, and has no access to anything outside its own values.
 */
export interface Machine {
  evaluate(expression: Expression, scope: Scope): Value;
  run(statements: readonly Statement[], scope: Scope): Outcome;
  call(callee: Value, call: Arguments): Value;
  attribute(object: Value, name: string, span: Span): Value;
  /** The module that an import at `span` names. */
  import(name: ModuleName, members: readonly string[], span: Span): Value;
  /** What a name from another package is, if that package is in the project's environment. */
  installed(name: External): Value | undefined;
  /** A module's attribute or submodule. */
  exported(module: Value, name: string, span: Span): Value | undefined;
  /** The expression in a quoted annotation, which stands at `span`. */
  parseQuoted(text: string, span: Span): Expression;
  /** Runs work that may recurse. Undefined if the stack is already as deep as it may get. */
  nested<Result>(work: () => Result): Result | undefined;
  /** Pays for `steps`, and says whether calls and loops may still be followed. */
  afford(steps: number): boolean;
  readonly observer: Observer;
  readonly functions: UserFunction[];
  readonly classes: Class[];
  /** The definitions whose bodies have been run. */
  readonly called: Set<Span>;
  /** The calls in progress, each with the `doubtSince` that it began under. */
  readonly stack: { readonly definition: Span; readonly doubtSince: number }[];
  /** Orders bindings, containers and conditions. */
  clock: number;
  /** When the innermost undecided condition began. A change to anything older may not happen. */
  doubtSince: number;
  /** The bindings made under that condition, with the means to take them back. */
  journal: { readonly scope: Scope; readonly name: string }[] | undefined;
}

export function newDict(
  machine: Machine,
  span: Span,
  entries: Iterable<readonly [Value, Entry]> = [],
): Dict {
  return { kind: 'dict', span, born: machine.clock, entries: new Map(entries) };
}

export function newList(machine: Machine, span: Span, items: Value[]): List {
  return { kind: 'list', span, born: machine.clock, items };
}
