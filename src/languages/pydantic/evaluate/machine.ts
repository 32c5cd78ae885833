import type { Expression, ModuleName, Span, Statement } from '../python/ast.js';
import type { Modules } from '../python/modules.js';
import type {
  Arguments,
  Binding,
  Class,
  Dict,
  Entry,
  External,
  List,
  Scope,
  UserFunction,
  UserObject,
  Value,
} from './values.js';

/** How a block ends. `maybe` holds what it may already have returned under an unknown condition. */
export interface Completion {
  readonly exit: 'end' | 'return' | 'raise' | 'break' | 'continue';
  readonly value?: Value;
  readonly maybe?: readonly Value[];
}

export interface Skipped {
  readonly statements: readonly Statement[];
  readonly scope: Scope;
  /** What the loop that they are the body of would bind. */
  readonly target?: Expression;
}

/** Values that go where the evaluator cannot follow them. */
export interface Escape {
  /** They are the arguments of `into`, are stored in it, or are given to it past a limit. */
  readonly kind: 'call' | 'store' | 'limit';
  readonly into: Value;
  readonly values: readonly Value[];
  /** The key or the attribute that they are stored under, or the name of the method. */
  readonly key: Value;
  readonly span: Span;
}

/** What gives libraries their meaning. The evaluator itself only knows Python. */
export interface Observer {
  /** A call that leaves the project. Undefined leaves it an `Instance`, and its arguments escape. */
  call(callee: External, call: Arguments): Value | undefined;
  /** An attribute that the project does not define. Undefined leaves it opaque. */
  attribute(object: Value, name: string, span: Span): Value | undefined;
  /** An object of one of the project's classes was made. */
  construct(object: UserObject, call: Arguments): void;
  /** A dict was given an entry. */
  store(dict: Dict, key: Value, span: Span): void;
  escape(escape: Escape): void;
  /** A decorator is about to be applied. */
  decorate(decorator: Value, written: Expression, target: Value): void;
  /** Whether some source may bear on a tool. Other code is put off, and gets few steps. */
  bears(span: Span): boolean;
  /** Whether an installed package has to be read for what it does to this value. */
  tracks(value: Value): boolean;
}

/**
 * An abstract interpreter of Python. It follows what shapes a schema, takes both ways at a condition
 * that it cannot decide, and has no access to anything outside its own values.
 */
export interface Machine {
  evaluate(expression: Expression, scope: Scope): Value;
  run(statements: readonly Statement[], scope: Scope): Completion;
  call(callee: Value, call: Arguments): Value;
  attribute(object: Value, name: string, span: Span): Value;
  /** The module that an import at `span` names. */
  import(name: ModuleName, members: readonly string[], span: Span): Value;
  /** A file's statements, without running them. Undefined if it cannot be read. */
  parse(file: string): readonly Statement[] | undefined;
  /** Runs a module once. Undefined if it cannot be read. */
  load(file: string): Scope | undefined;
  readonly modules: Modules;
  /** A module's attribute or submodule. */
  exported(module: Value, name: string, span: Span): Value | undefined;
  /** The expression in a quoted annotation, which stands at `span`. */
  parseQuoted(text: string, span: Span): Expression;
  /** Runs work that may recurse. Undefined if the stack is already as deep as it may get. */
  nested<Result>(work: () => Result): Result | undefined;
  /** Pays for `steps`, and says whether calls and loops may still be followed. */
  afford(steps: number): boolean;
  /** Runs the code at `span`, on few steps unless it may bear on a tool. */
  allow<Result>(span: Span, work: () => Result): Result;
  readonly observer: Observer;
  readonly functions: UserFunction[];
  readonly classes: Class[];
  /** The functions that have been run, by their `slots`, which each closure has its own of. */
  readonly called: Set<UserFunction['slots']>;
  /** The definitions that used up their few steps once, and are not followed again. */
  readonly costly: Set<Span>;
  /** The names that only a type checker sees, by their bindings under `if TYPE_CHECKING`. */
  readonly typeOnly: Set<Binding>;
  /** The statements that have been run. */
  readonly ran: Set<Statement>;
  /** The blocks that a decided condition or an empty loop left out, by their first statements. */
  readonly skipped: Map<Statement, Skipped>;
  /** While a skipped block is tried out, when that began. Nothing older is changed. */
  trialSince: number;
  /** When the oldest list, dict or scope that has been changed since this was reset was made. */
  oldestChanged: number;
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
