import { boundNames, ts, type TS } from '../syntax.js';
import { assign, bind, hoist, isNamedValue } from './bindings.js';
import { elementsOf, keysOf } from './containers.js';
import { LIMITS, spend } from './limits.js';
import { newScope, perhaps, type Completion, type Machine, type Scope } from './machine.js';
import { truthOf } from './operators.js';
import { mattersIn } from './reach.js';
import {
  choicesOf,
  computed,
  containerOf,
  force,
  isPrimitive,
  Unknown,
  type Value,
} from './values.js';

/** Runs statements whose declarations are already hoisted into `scope`. */
export function execute(
  machine: Machine,
  statements: readonly TS.Node[],
  scope: Scope,
): Completion {
  for (const statement of statements) {
    const completion = executeOne(machine, statement, scope);
    if (completion !== 'normal') return completion;
  }
  return 'normal';
}

function executeOne(machine: Machine, node: TS.Node, scope: Scope): Completion {
  spend(machine);
  machine.visited.add(node);
  if (ts.isExpressionStatement(node)) machine.evaluate(node.expression, scope);
  else if (ts.isVariableStatement(node)) execute(machine, node.declarationList.declarations, scope);
  else if (ts.isVariableDeclaration(node)) {
    const [name] = boundNames(node.name);
    if (name) scope.names.get(name.text)?.pending?.();
  } else if (isNamedValue(node)) scope.names.get(node.name?.text ?? 'default')?.pending?.();
  else if (ts.isExportAssignment(node)) {
    const binding = scope.names.get('default');
    binding?.pending?.();
    if (node.isExportEquals) scope.module.commonJs.exports = binding?.value;
  } else if (ts.isBlock(node)) return executeBlock(machine, node, node.statements, scope);
  else if (ts.isReturnStatement(node)) {
    scope.frame.results.push(node.expression && machine.evaluate(node.expression, scope));
    return 'return';
  } else if (ts.isThrowStatement(node)) return 'return';
  else if (ts.isBreakStatement(node)) return 'break';
  else if (ts.isContinueStatement(node)) return 'continue';
  else if (ts.isLabeledStatement(node)) {
    return executeOne(machine, node.statement, scope) === 'return' ? 'return' : 'normal';
  } else if (ts.isIfStatement(node)) return executeIf(machine, node, scope);
  else if (ts.isSwitchStatement(node)) return executeSwitch(machine, node, scope);
  else if (ts.isTryStatement(node)) return executeTry(machine, node, scope);
  else if (ts.isForOfStatement(node) || ts.isForInStatement(node))
    return executeEach(machine, node, scope);
  else if (ts.isForStatement(node) || ts.isWhileStatement(node) || ts.isDoStatement(node)) {
    return executeLoop(machine, node, scope);
  }
  return 'normal';
}

function executeBlock(
  machine: Machine,
  node: TS.Node,
  statements: readonly TS.Node[],
  outer: Scope,
): Completion {
  const scope = newScope(machine, node, outer);
  hoist(machine, statements, scope);
  return execute(machine, statements, scope);
}

/** Runs every branch of an undecided choice. What follows runs unless all of them leave alike. */
function executeAll(machine: Machine, branches: readonly (() => Completion)[]): Completion {
  const completions = new Set(branches.map((branch) => perhaps(machine, branch)));
  if (completions.size === 1) return [...completions][0]!;
  // The rest of the function now runs only sometimes. Its caller restores the region.
  machine.region = {};
  return 'normal';
}

function executeIf(machine: Machine, node: TS.IfStatement, scope: Scope): Completion {
  const branches = [node.thenStatement, node.elseStatement].map(
    (branch) => (): Completion => (branch ? executeOne(machine, branch, scope) : 'normal'),
  );
  const truth = truthOf(machine.evaluate(node.expression, scope));
  if (truth !== undefined) return branches[truth ? 0 : 1]!();
  // After a guard that throws, the rest runs whenever the program works at all.
  return !node.elseStatement && throws(node.thenStatement)
    ? 'normal'
    : executeAll(machine, branches);
}

function throws(node: TS.Node | undefined): boolean {
  return !!node && (ts.isBlock(node) ? throws(node.statements.at(-1)) : ts.isThrowStatement(node));
}

function executeSwitch(machine: Machine, node: TS.SwitchStatement, scope: Scope): Completion {
  const { clauses } = node.caseBlock;
  const subject = force(machine.evaluate(node.expression, scope));
  const labels = clauses.map((clause) =>
    ts.isCaseClause(clause) ? force(machine.evaluate(clause.expression, scope)) : undefined,
  );
  const fallback = clauses.findIndex(ts.isDefaultClause);
  const from = (index: number) => (): Completion => {
    const statements = index < 0 ? [] : clauses.slice(index).flatMap((clause) => clause.statements);
    const completion = executeBlock(machine, node.caseBlock, statements, scope);
    return completion === 'break' ? 'normal' : completion;
  };
  if (![subject, ...labels].every(isPrimitive)) {
    return executeAll(machine, [...clauses.keys(), ...(fallback < 0 ? [-1] : [])].map(from));
  }
  const match = labels.findIndex((label, index) => index !== fallback && label === subject);
  return from(match < 0 ? fallback : match)();
}

/** Reads the program as it is when nothing throws, unless what it then does matters. */
function executeTry(machine: Machine, node: TS.TryStatement, scope: Scope): Completion {
  const { tryBlock, catchClause } = node;
  let completion = executeOne(machine, tryBlock, scope);
  if (catchClause && !throws(catchClause.block) && mattersIn(machine, catchClause.block, scope)) {
    const tried = completion;
    const caught = (): Completion => {
      const inner = newScope(machine, catchClause, scope);
      const { name } = catchClause.variableDeclaration ?? {};
      if (name) bind(machine, name, computed(name), inner);
      return executeOne(machine, catchClause.block, inner);
    };
    completion = executeAll(machine, [() => tried, caught]);
  }
  const last = node.finallyBlock ? executeOne(machine, node.finallyBlock, scope) : 'normal';
  return last === 'normal' ? completion : last;
}

function executeEach(
  machine: Machine,
  node: TS.ForOfStatement | TS.ForInStatement,
  outer: Scope,
): Completion {
  const subject = force(machine.evaluate(node.expression, outer));
  const items: Value[] = ts.isForOfStatement(node)
    ? elementsOf(subject, node.expression)
    : [
        ...(keysOf(subject) ?? [computed(node.expression, [subject])]),
        ...(containerOf(subject)?.gaps ?? []),
      ];
  // One choice at a time, so that a tool's name stays with its own schema.
  for (const [item, isSure] of items.flatMap((one) =>
    choicesOf(one).map((choice) => [choice, !(one instanceof Unknown)] as const),
  )) {
    const iterate = (): Completion => {
      const scope = newScope(machine, node, outer);
      const { initializer } = node;
      if (!ts.isVariableDeclarationList(initializer))
        assign(machine, initializer, item, node, scope);
      else for (const { name } of initializer.declarations) bind(machine, name, item, scope);
      return executeOne(machine, node.statement, scope);
    };
    const completion = isSure ? iterate() : executeAll(machine, [iterate, () => 'normal']);
    if (completion === 'return') return completion;
    if (completion === 'break') break;
  }
  return 'normal';
}

function executeLoop(
  machine: Machine,
  node: TS.ForStatement | TS.WhileStatement | TS.DoStatement,
  outer: Scope,
): Completion {
  const scope = newScope(machine, node, outer);
  const { initializer, condition, incrementor } = ts.isForStatement(node)
    ? node
    : { initializer: undefined, condition: node.expression, incrementor: undefined };
  if (initializer && ts.isVariableDeclarationList(initializer)) {
    hoist(machine, initializer.declarations, scope);
    execute(machine, initializer.declarations, scope);
  } else if (initializer) machine.evaluate(initializer, scope);

  const iterate = (): Completion => {
    const completion = executeOne(machine, node.statement, scope);
    if (incrementor) machine.evaluate(incrementor, scope);
    return completion;
  };
  const { region } = machine;
  for (let isFirst = true; ; isFirst = false) {
    const isSure = !condition || (isFirst && ts.isDoStatement(node));
    const truth = isSure || truthOf(machine.evaluate(condition, scope));
    if (truth === false) return 'normal';
    const before = machine.budget.spent;
    if (truth === undefined || machine.region !== region || machine.budget.iterations <= 0) {
      // The first round makes what the loop changes unknown, and the second runs on those values.
      for (let round = 0; round < 2; round++) perhaps(machine, iterate);
      return 'normal';
    }
    const completion = iterate();
    if (completion === 'return') return completion;
    if (completion === 'break') return 'normal';
    machine.budget.iterations -= Math.ceil((machine.budget.spent - before) / STEPS_PER_ITERATION);
  }
}

/** A round that does much counts as several, so that a heavy loop ends before the run's steps do. */
const STEPS_PER_ITERATION = LIMITS.steps / LIMITS.iterations / 5;
