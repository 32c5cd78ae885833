import { LIMITS } from '../limits.js';
import {
  textOf,
  type Expression,
  type Import,
  type Statement,
  type StatementOf,
} from '../python/ast.js';
import { isAlwaysThere, isKnownLibrary } from '../python/libraries.js';
import { assign } from './assign.js';
import { doubtAboutMembers, iterate, iterated, tooLarge } from './containers.js';
import { branch } from './doubt.js';
import type { Completion, Machine, Skipped } from './machine.js';
import { truth } from './operators.js';
import { bind, bindingAt } from './scope.js';
import { is, packageOf, type Scope, type Value } from './values.js';

export const END: Completion = { exit: 'end' };

export function skip(machine: Machine, block: Skipped): void {
  const [first] = block.statements;
  if (first && !machine.ran.has(first)) machine.skipped.set(first, block);
}

/** Takes the steps in turn. Those after one that may have left are themselves in doubt. */
export function sequence<Step>(
  machine: Machine,
  steps: Iterable<Step>,
  take: (step: Step) => Completion,
): Completion {
  const { doubtSince } = machine;
  let maybe: readonly Value[] | undefined;
  let last = END;
  for (const step of steps) {
    last = take(step);
    if (last.maybe) {
      maybe = [...new Set([...(maybe ?? []), ...last.maybe])].slice(0, 16);
      machine.doubtSince = ++machine.clock;
    }
    if (last.exit !== 'end') break;
  }
  machine.doubtSince = doubtSince;
  return maybe ? { ...last, maybe } : last;
}

/**
 * The body runs, and then each handler may have run too, with the names as they were before it.
 *
 * @example
 * Zone = A; try: import extra; Zone = B; except ImportError: pass // Zone is A or B
 */
export function attempt(machine: Machine, node: StatementOf<'try'>, scope: Scope): Completion {
  const began = machine.clock;
  const completion = machine.run(node.body, scope);
  const imports = node.body.filter((statement) => statement.kind === 'import');
  const mayFail = imports.length === 0 || imports.some((each) => mayBeMissing(machine, each, 1));
  const replaced = [...scope.names].flatMap(([name, binding]) => {
    const before = bindingAt(binding, began)!;
    return before !== binding && before.time <= began ? { name, before } : [];
  });
  const ways = [() => completion];
  for (const statements of node.handlers) {
    const matters = completion.exit === 'raise' || (mayFail && !statements.every(onlyGivesUp));
    const goesOn = statements.every(({ kind }) => kind === 'expression');
    if (!matters) skip(machine, { statements, scope });
    if (!matters && !(mayFail && goesOn && replaced.length > 0)) continue;
    ways.push(() => {
      for (const { name, before } of replaced) bind(machine, scope, name, before.get);
      return machine.run(statements, scope);
    });
  }
  return ways.length === 1 ? completion : branch(machine, node, ways);
}

function onlyGivesUp(statement: Statement): boolean {
  if (statement.kind === 'return') return !statement.value || statement.value.kind === 'constant';
  if (statement.kind === 'expression') return !/\.(append|update|extend)\(/.test(textOf(statement));
  return statement.kind === 'raise' || statement.kind === 'continue';
}

/** Whether an import may fail, or one of an unfamiliar package within `depth` more modules. */
function mayBeMissing(machine: Machine, { from, names }: Import, depth: number): boolean {
  return names.some((imported) => {
    const name = from ?? { level: 0, parts: imported.name.split('.') };
    const module = machine.import(name, from ? [imported.name] : [], imported);
    if (is(module, 'external'))
      return !module.installed && !(depth > 0 ? isAlwaysThere : isKnownLibrary)(packageOf(module));
    if (!is(module, 'module')) return true;
    const file = machine.modules.fileOf(module.path);
    if (!file) return !machine.modules.isFolder(module.path);
    const body = (depth > 0 && machine.parse(file)) || [];
    return body.some((each) => each.kind === 'import' && mayBeMissing(machine, each, depth - 1));
  });
}

export function loop(machine: Machine, node: StatementOf<'for'>, scope: Scope): Completion {
  const { test } = node;
  const source = iterated(machine, machine.evaluate(node.value, scope), node.value);
  const members = [...iterate(source, node.value)];
  if (members.length === 0) skip(machine, { statements: node.body, scope, target: node.target });
  const isKnown = !doubtAboutMembers(source, members);
  const turns = test
    ? turnsWhile(machine, test, scope)
    : members.map((member) => ({ member, isKnown }));
  const completion = sequence(machine, turns, ({ member, isKnown: happens }): Completion => {
    const affordable = machine.afford(1);
    const turn = (): Completion => {
      assign(machine, node.target, affordable ? member : tooLarge(node.value), scope);
      const ended = machine.run(node.body, scope);
      if (ended.exit === 'continue') return { ...ended, exit: 'end' };
      return ended;
    };
    const sure = affordable && happens;
    const ended = sure ? turn() : branch(machine, node, [turn, () => END]);
    return affordable ? ended : { ...ended, exit: 'break' };
  });
  if (completion.exit === 'return' || completion.exit === 'raise') return completion;
  return completion.maybe?.length ? { ...completion, exit: 'end' } : END;
}

/** The turns for which a condition is known to hold. One that may not happen stands for the rest. */
function* turnsWhile(
  machine: Machine,
  test: Expression,
  scope: Scope,
): Iterable<{ member: Value; isKnown: boolean }> {
  const most = test.kind === 'constant' ? 0 : LIMITS.options;
  for (let count = 0; ; count++) {
    const holds = truth(machine.evaluate(test, scope));
    if (holds === false && count > 0) return;
    const isKnown = holds === true && count < most;
    yield { member: null, isKnown };
    if (!isKnown) return;
  }
}

/** What a type checker sees shows where names come from, and what really runs has the last word. */
export function bothViews(
  machine: Machine,
  checked: readonly Statement[],
  real: readonly Statement[],
  scope: Scope,
): Completion {
  const began = machine.clock;
  machine.run(checked, scope);
  for (const binding of scope.names.values()) {
    if (binding.time > began && !binding.previous) machine.typeOnly.add(binding);
  }
  return machine.run(real, scope);
}
