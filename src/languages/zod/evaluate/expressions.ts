import { bare, isTransparent, ts, type TS } from '../syntax.js';
import { accessedKey, findBinding, newClosure, readBinding, readKey } from './bindings.js';
import { construct, defineClass, superMember } from './classes.js';
import { elementsOf } from './containers.js';
import { globalNamed } from './globals.js';
import { evaluateArray, evaluateEnum, evaluateNamespace, evaluateObject } from './literals.js';
import { spend } from './limits.js';
import { perhaps, type Machine, type Scope } from './machine.js';
import {
  evaluateBinary,
  evaluateDelete,
  evaluateTypeOf,
  evaluateUnary,
  isNullish,
  joinText,
  truthOf,
} from './operators.js';
import { perhapsTurned } from './switches.js';
import {
  computed,
  either,
  Namespace,
  Unknown,
  unreadable,
  type Call,
  type Value,
} from './values.js';

const Kind = ts.SyntaxKind;

export function evaluate(machine: Machine, node: TS.Node, scope: Scope): Value {
  spend(machine);
  if (ts.isIdentifier(node)) {
    const [binding] = findBinding(node.text, scope) ?? [];
    if (!binding) return globalNamed(machine, node);
    const value = readBinding(binding);
    machine.observer.read(value);
    return shownAt(node, perhapsTurned(machine, node, value));
  }
  if (ts.isStringLiteralLike(node)) {
    machine.observer.text(node);
    return node.text;
  }
  if (ts.isCallExpression(node)) return evaluateCall(machine, node, scope);
  if (isAccess(node))
    return readAccess(machine, evaluate(machine, node.expression, scope), node, scope);
  if (ts.isObjectLiteralExpression(node)) return evaluateObject(machine, node, scope);
  if (ts.isArrayLiteralExpression(node)) return evaluateArray(machine, node, node.elements, scope);
  if (ts.isArrowFunction(node) || ts.isFunctionExpression(node))
    return newClosure(machine, node, scope);
  if (isTransparent(node) || ts.isAwaitExpression(node) || ts.isExpressionWithTypeArguments(node)) {
    return evaluate(machine, node.expression, scope);
  }
  if (ts.isNumericLiteral(node)) return Number(node.text);
  if (node.kind === Kind.TrueKeyword) return true;
  if (node.kind === Kind.FalseKeyword) return false;
  if (node.kind === Kind.NullKeyword) return null;
  if (node.kind === Kind.ThisKeyword) return scope.frame.self;
  if (node.kind === Kind.SuperKeyword)
    return new Namespace((key) => superMember(machine, key, node, scope));
  if (ts.isTemplateExpression(node)) {
    const spans = node.templateSpans.flatMap((span) => [
      evaluate(machine, span.expression, scope),
      span.literal.text,
    ]);
    return joinText(machine, [node.head.text, ...spans], node);
  }
  if (ts.isBinaryExpression(node)) return evaluateBinary(machine, node, scope);
  if (ts.isConditionalExpression(node)) {
    const truth = truthOf(evaluate(machine, node.condition, scope));
    if (truth !== undefined)
      return evaluate(machine, truth ? node.whenTrue : node.whenFalse, scope);
    const branches = [node.whenTrue, node.whenFalse];
    return either(
      node,
      branches.map((branch) => perhaps(machine, () => evaluate(machine, branch, scope))),
    );
  }
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node))
    return evaluateUnary(machine, node, scope);
  if (ts.isTypeOfExpression(node)) return evaluateTypeOf(machine, node, scope);
  if (ts.isDeleteExpression(node)) return evaluateDelete(machine, node, scope);
  if (ts.isVoidExpression(node)) return void evaluate(machine, node.expression, scope);
  if (ts.isOmittedExpression(node)) return undefined;
  if (ts.isNewExpression(node)) {
    const callee = evaluate(machine, node.expression, scope);
    return construct(machine, callee, evaluateArguments(machine, node, scope));
  }
  if (ts.isClassLike(node)) return defineClass(machine, node, scope);
  if (ts.isEnumDeclaration(node)) return evaluateEnum(machine, node, scope);
  if (ts.isModuleDeclaration(node)) return evaluateNamespace(machine, node, scope);
  if (ts.isRegularExpressionLiteral(node)) return evaluateRegExp(node);
  if (ts.isBigIntLiteral(node)) return BigInt(node.text.slice(0, -1));
  if (ts.isYieldExpression(node)) return evaluateYield(machine, node, scope);
  const holds = embeddedIn(node).map((inner) => evaluate(machine, inner, scope));
  return (ts.isTaggedTemplateExpression(node) ? computed : unreadable)(node, holds);
}

/** A compiled `await` is a `yield`, so that too gives the value that it is given. */
function evaluateYield(machine: Machine, node: TS.YieldExpression, scope: Scope): Value {
  const value = node.expression && evaluate(machine, node.expression, scope);
  scope.frame.yielded?.push(...(node.asteriskToken ? elementsOf(value, node) : [value]));
  return value;
}

/** The expressions in a tagged template or in JSX. */
function embeddedIn(node: TS.Node): TS.Node[] {
  if (ts.isJsxExpression(node) || ts.isTemplateSpan(node))
    return node.expression ? [node.expression] : [];
  const found: TS.Node[] = [];
  ts.forEachChild(node, (child) => void found.push(...embeddedIn(child)));
  return found;
}

function isAccess(node: TS.Node): node is TS.AccessExpression {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
}

function evaluateRegExp(node: TS.RegularExpressionLiteral): Value {
  const end = node.text.lastIndexOf('/');
  try {
    return new RegExp(node.text.slice(1, end), node.text.slice(end + 1));
  } catch {
    return computed(node, [], 'is not a regular expression that this version of Node knows');
  }
}

function readAccess(
  machine: Machine,
  owner: Value,
  node: TS.AccessExpression,
  scope: Scope,
): Value {
  if (ts.isOptionalChain(node) && isNullish(owner)) return undefined;
  const value = readKey(machine, owner, accessedKey(machine, node, scope), node);
  if (owner instanceof Namespace) machine.observer.read(value);
  return shownAt(node, perhapsTurned(machine, node, value));
}

/** An import that cannot be read is reported where it is used, since that is where it matters. */
function shownAt(node: TS.Node, value: Value): Value {
  const isImport =
    value instanceof Unknown && value.cause.kind === 'import' && value.holds.length === 0;
  if (!isImport) return value;
  const { cause, name, owner, behind } = value;
  return Object.assign(new Unknown({ ...cause, node }, [], name), { owner, behind });
}

function evaluateCall(machine: Machine, node: TS.CallExpression, scope: Scope): Value {
  machine.visited.add(node);
  const target = bare(node.expression);
  if (target.kind === Kind.SuperKeyword)
    return scope.frame.callSuper?.(evaluateArguments(machine, node, scope));
  const isRequire = ts.isIdentifier(target) && /^_*require$/.test(target.text);
  if (isRequire || target.kind === Kind.ImportKeyword) {
    const [specifier] = node.arguments;
    return specifier && ts.isStringLiteralLike(specifier)
      ? machine.importModule(specifier, isRequire)
      : unreadable(node);
  }

  let callee: Value;
  let self: Value;
  if (isAccess(target)) {
    self = evaluate(machine, target.expression, scope);
    callee = readAccess(machine, self, target, scope);
    if (target.expression.kind === Kind.SuperKeyword) self = scope.frame.self;
  } else callee = evaluate(machine, target, scope);
  if (ts.isOptionalChain(node) && isNullish(callee)) return undefined;
  return machine.call(callee, { ...evaluateArguments(machine, node, scope), self });
}

function evaluateArguments(
  machine: Machine,
  node: TS.CallExpression | TS.NewExpression,
  scope: Scope,
): Call {
  const written: readonly TS.Expression[] = node.arguments ?? [];
  if (written.some(ts.isSpreadElement))
    return { node, args: evaluateArray(machine, node, written, scope) };
  return {
    node,
    args: written.map((argument) => evaluate(machine, argument, scope)),
    argNodes: written,
  };
}
