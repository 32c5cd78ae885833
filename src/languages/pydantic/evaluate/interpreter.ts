import { join } from 'node:path';
import { memoize } from '../../../memo.js';
import { isInside } from '../../../project/top.js';
import { LIMITS } from '../limits.js';
import { MARKER_MODULE, markerIn } from '../marker.js';
import { textOf, type Import, type ModuleName, type Span } from '../python/ast.js';
import type { Modules } from '../python/modules.js';
import type { Sources } from '../python/parse.js';
import { createImportFinder } from '../python/seen-imports.js';
import { attribute, canonical } from './attributes.js';
import { call } from './calls.js';
import { tooLarge } from './containers.js';
import { evaluate } from './expressions.js';
import type { Machine, Observer } from './machine.js';
import { fromWildcards, newScope } from './scope.js';
import { run } from './statements.js';
import { external, is, unknown, type Scope, type Value } from './values.js';

export interface Interpreter extends Machine {
  /** Runs `work` on half of the steps that are left, so that no one part can use them all. */
  ration<Result>(work: () => Result): Result;
  /** The modules that have been run, by their files. */
  readonly loaded: ReadonlyMap<string, Scope | undefined>;
}

/** When modules are run. Any other is run once one of its names is needed. */
export interface Loading {
  /** Whether a file is run as soon as a module imports it, as in Python, for what it does. */
  isEager(file: string): boolean;
  /** Whether an installed package is left unread until its source decides something. */
  isAside(path: string): boolean;
}

export function createInterpreter(
  modules: Modules,
  sources: Sources,
  loading: Loading,
  observe: (machine: Interpreter) => Observer,
): Interpreter {
  const loaded = new Map<string, Scope | undefined>();
  const searching = new Set<string>();
  const seenImports = createImportFinder(modules);
  let spent = 0;
  let total: number = LIMITS.steps;
  /** The steps that the present ration leaves untouched. */
  let reserve = 0;
  /** The count at which the few steps for code that does not bear on a tool are used up. */
  let deadline = Infinity;
  let depth = 0;
  let importing = 0;
  let observer: Observer | undefined;

  function nested<Result>(work: () => Result): Result | undefined {
    if (depth >= LIMITS.stack) return undefined;
    spent++;
    depth++;
    const result = work();
    depth--;
    return result;
  }

  function allow<Result>(span: Span, work: () => Result): Result {
    const outer = deadline;
    const bears = machine.observer.bears(span);
    const began = spent;
    if (bears) deadline = Infinity;
    else if (outer === Infinity) deadline = spent + LIMITS.aside;
    const result = work();
    if (outer === Infinity && spent + 100 > deadline) machine.costly.add(span);
    // What a callback spends on tools is not held against the code that calls it.
    if (bears) deadline = outer + spent - began;
    else if (outer === Infinity) deadline = outer;
    return result;
  }

  function load(file: string): Scope | undefined {
    if (loaded.has(file)) return loaded.get(file);
    const body = sources.statements(file);
    const scope = body && newScope(machine, undefined, { body });
    loaded.set(file, scope);
    if (!body || !scope) return undefined;
    total += (body.at(-1)?.end ?? 0) * LIMITS.stepsPerChar;

    // A module is the same whatever condition or call first needs it.
    const { doubtSince, trialSince, journal } = machine;
    const callers = machine.stack.splice(0);
    const left = deadline - spent;
    Object.assign(machine, { doubtSince: 0, trialSince: 0, journal: undefined });
    deadline = Infinity;
    for (const statement of body) {
      if (statement.kind === 'import') loadEagerly(statement);
      machine.ration(() => allow(statement, () => machine.run([statement], scope)));
    }
    deadline = spent + left;
    Object.assign(machine, { doubtSince, trialSince, journal });
    machine.stack.push(...callers);
    return scope;
  }

  function loadEagerly(statement: Import): void {
    for (const { file } of seenImports(statement.source.file, textOf(statement))) {
      if (loading.isEager(file) && importing < LIMITS.nesting) {
        importing++;
        load(file);
        importing--;
      }
    }
  }

  const markerAt = memoize((file: string) => markerIn(modules.peek(file)));

  function moduleAt(path: string, span: Span): Value {
    const file = modules.fileOf(path);
    const marker = file && markerAt(file);
    if (marker === 'edited') {
      return unknown(span, 'code', 'comes from an inline_headers.py whose code has been edited');
    }
    return marker ? external(MARKER_MODULE, span) : { kind: 'module', path, span };
  }

  function importModule(name: ModuleName, members: readonly string[], span: Span): Value {
    const { file } = span.source;
    const root = modules.rootOf(file, name, members);
    const outside = external(canonical(name.parts.join('.')), span);
    if (root === undefined) return outside;
    const module = (): Value => moduleAt(join(root, ...name.parts), span);
    const top = join(root, name.parts[0] ?? '');
    const waits = name.level === 0 && loading.isAside(top) && !isInside(top, file);
    return waits ? { ...outside, installed: module } : module();
  }

  function exported(module: Value, name: string, span: Span): Value | undefined {
    if (!is(module, 'module')) return undefined;
    const file = modules.fileOf(module.path);
    const key = join(module.path, name);
    // A package that says `from . import name` gets the submodule, and wildcards can form a ring.
    if (file && !searching.has(key)) {
      const scope = load(file);
      if (!scope) return unknown(span, 'code', 'comes from a file that cannot be read');
      searching.add(key);
      const own = scope.names.get(name);
      const found = nested(() => (own ? own.get() : fromWildcards(machine, scope, name, span)));
      searching.delete(key);
      if (found !== undefined && !(is(found, 'unknown') && modules.fileOf(key))) return found;
    }
    // Without a file, it may be a package that has no __init__.py.
    return modules.fileOf(key) || modules.isFolder(key) ? moduleAt(key, span) : undefined;
  }

  const machine: Interpreter = {
    evaluate(expression, scope) {
      const value = nested(() => evaluate(machine, expression, scope));
      return value === undefined ? tooLarge(expression) : value;
    },
    run: (statements, scope) => nested(() => run(machine, statements, scope)) ?? { exit: 'end' },
    call(callee, args) {
      const value = nested(() => call(machine, callee, args));
      return value === undefined ? tooLarge(args.span) : value;
    },
    attribute: (object, name, span) => attribute(machine, object, name, span),
    import: importModule,
    exported,
    parse: (file) => sources.statements(file),
    parseQuoted: (text, span) => sources.quoted(text, span),
    afford(cost) {
      const fits = spent + cost < Math.min(total - reserve, deadline);
      if (fits) spent += cost;
      return fits;
    },
    ration(work) {
      const outer = reserve;
      if (depth === 0) reserve = Math.max(0, (total - spent) / 2);
      const result = work();
      reserve = outer;
      return result;
    },
    allow,
    load,
    loaded,
    modules,
    nested,
    get observer() {
      return (observer ??= observe(machine));
    },
    functions: [],
    classes: [],
    called: new Set(),
    costly: new Set(),
    typeOnly: new Set(),
    ran: new Set(),
    skipped: new Map(),
    stack: [],
    clock: 0,
    doubtSince: 0,
    trialSince: 0,
    oldestChanged: Infinity,
    journal: undefined,
  };
  return machine;
}
