import { join } from 'node:path';
import { InputError, type Workspace } from '../../language.js';
import { LIMITS } from '../limits.js';
import { isMarkerFile, MARKER_MODULE } from '../marker.js';
import type { Span, Statement } from '../python/ast.js';
import type { Modules } from '../python/modules.js';
import { parseFile, type PythonParser } from '../python/parse.js';
import { attribute, canonical } from './attributes.js';
import { call } from './calls.js';
import { tooLarge } from './containers.js';
import { evaluate } from './expressions.js';
import type { Machine, Observer } from './machine.js';
import { fromWildcards, newScope } from './scope.js';
import { run } from './statements.js';
import { external, is, unknown, type Scope, type Value } from './values.js';

export interface Interpreter extends Machine {
  /** Runs a module once. Undefined if it cannot be read, which `errors` then explains. */
  load(file: string): Scope | undefined;
  /** A file's statements, without running them. Undefined if it cannot be read. */
  parse(file: string): readonly Statement[] | undefined;
  /** Runs `work` on half of the steps that are left, so that no one part can use them all. */
  ration<Result>(work: () => Result): Result;
  readonly errors: Map<string, InputError>;
  /** Whether some call or loop was not followed for want of steps. */
  exhausted: boolean;
}

export function createInterpreter(
  workspace: Workspace,
  modules: Modules,
  parser: PythonParser,
  observe: (machine: Interpreter) => Observer,
): Interpreter {
  const scopes = new Map<string, Scope | undefined>();
  const searching = new Set<string>();
  let steps: number = LIMITS.steps;
  let reserve = 0;
  let depth = 0;
  let observer: Observer | undefined;

  function nested<Result>(work: () => Result): Result | undefined {
    if (depth >= LIMITS.stack) return void (machine.exhausted = true);
    steps--;
    depth++;
    const result = work();
    depth--;
    return result;
  }

  function load(file: string): Scope | undefined {
    if (scopes.has(file)) return scopes.get(file);
    scopes.set(file, undefined);
    const body = parseFile(parser, workspace, file);
    if (body instanceof InputError) return void machine.errors.set(file, body);
    steps += (body.at(-1)?.end ?? 0) * LIMITS.stepsPerChar;
    const scope = newScope(machine, undefined, { body });
    scopes.set(file, scope);

    // A module is the same whatever condition or call first needs it.
    const { doubtSince, journal } = machine;
    const callers = machine.stack.splice(0);
    Object.assign(machine, { doubtSince: 0, journal: undefined });
    for (const statement of body) machine.ration(() => machine.run([statement], scope));
    Object.assign(machine, { doubtSince, journal });
    machine.stack.push(...callers);
    return scope;
  }

  function moduleAt(path: string, span: Span): Value {
    const file = modules.fileOf(path);
    return file && isMarkerFile(modules.peek(file))
      ? external(MARKER_MODULE, span)
      : { kind: 'module', path, span };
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
    import(name, members, span) {
      const root = modules.rootOf(span.source.file, name, members);
      return root === undefined
        ? external(canonical(name.parts.join('.')), span)
        : moduleAt(join(root, ...name.parts), span);
    },
    exported,
    installed({ name, span }) {
      const path = name.includes('(') ? undefined : modules.packagesFor(span.source.file);
      const parts = name.split('.');
      const [head, member] = [parts.slice(0, -1), parts.at(-1)!];
      const module = path && join(path, ...head);
      return module && head.length > 0 && modules.fileOf(module)
        ? exported(moduleAt(module, span), member, span)
        : undefined;
    },
    parseQuoted: (text, span) => parser.quoted(text, span),
    afford(cost) {
      if (steps - cost > reserve) steps -= cost;
      else return !(machine.exhausted = true);
      return true;
    },
    ration(work) {
      const outer = reserve;
      if (depth === 0) reserve = Math.max(0, steps / 2);
      const result = work();
      reserve = outer;
      return result;
    },
    load,
    parse(file) {
      const body = parseFile(parser, workspace, file);
      return body instanceof InputError ? undefined : body;
    },
    nested,
    get observer() {
      return (observer ??= observe(machine));
    },
    errors: new Map(),
    exhausted: false,
    functions: [],
    classes: [],
    called: new Set(),
    stack: [],
    clock: 0,
    doubtSince: 0,
    journal: undefined,
  };
  return machine;
}
