import { ts, type TS } from '../syntax.js';
import { bind, hoist } from './bindings.js';
import { parameter } from './calls.js';
import { bounded } from './limits.js';
import { newScope, within, type Machine, type Module, type Scope } from './machine.js';
import { mattersIn, referencedBy } from './reach.js';

/**
 * Runs the code of a module that matters and that every run so far has passed over: the other branch
 * of a condition, what follows a `return`, the body of a loop over nothing. Unseen code may have
 * changed what those depend on. Says whether there was any.
 */
export function runMissed(machine: Machine, { source }: Module): boolean {
  let hasRun = false;
  for (const piece of missedIn(machine, source)) {
    const [first] = piece;
    const around = ts.findAncestor(first!.parent, (node) => machine.scopes.has(node))!;
    const outer = machine.scopes.get(around)!;
    if (!piece.some((node) => mattersIn(machine, node, outer))) continue;
    hasRun = true;
    within(machine, { region: {}, probe: { outer: outer.probe } }, () =>
      run(machine, piece, outer),
    );
  }
  return hasRun;
}

function run(machine: Machine, piece: readonly TS.Node[], outer: Scope): void {
  const scope = newScope(machine, piece[0]!, outer);
  const { parent } = piece[0]!;
  const isLoop = ts.isForOfStatement(parent) || ts.isForInStatement(parent);
  if (isLoop && ts.isVariableDeclarationList(parent.initializer)) {
    for (const { name } of parent.initializer.declarations)
      bind(machine, name, parameter(name), scope);
  }
  hoist(machine, piece, scope);
  for (const node of piece) {
    machine.visited.add(node);
    bounded(
      machine,
      node,
      () =>
        ts.isExpression(node) ? machine.evaluate(node, scope) : machine.execute([node], scope),
      () => referencedBy(machine, node, scope),
    );
  }
}

/** The outermost pieces that were not evaluated: the statements of one block, or one expression. */
function missedIn(machine: Machine, source: TS.SourceFile): TS.Node[][] {
  const pieces: TS.Node[][] = [];
  const stack: TS.Node[] = [source];
  for (let node = stack.pop(); node; node = stack.pop()) {
    const statements: TS.Node[] = [];
    const holdsStatements = 'statements' in node;
    const parent = node;
    ts.forEachChild(node, (child) => {
      // A function that was never entered has been judged as a whole, and so has an ambient one.
      if (ts.isFunctionLike(child) && !machine.scopes.has(child)) return;
      if (ts.isTypeNode(child) || ts.isImportDeclaration(child)) return;
      const isBody = ts.isBlock(child) && ts.isFunctionLike(parent);
      const isPiece =
        ts.isStatement(child) || ts.isCallExpression(child) || ts.isObjectLiteralExpression(child);
      if (isBody || !isPiece || machine.visited.has(child)) stack.push(child);
      else if (holdsStatements) statements.push(child);
      else pieces.push([child]);
    });
    if (statements.length > 0) pieces.push(statements);
  }
  return pieces.sort(([a], [b]) => a!.pos - b!.pos);
}
