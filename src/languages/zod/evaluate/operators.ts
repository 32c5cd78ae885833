import { bare, ts, type TS } from '../syntax.js';
import { accessedKey, assign } from './bindings.js';
import { LIMITS, spend } from './limits.js';
import { perhaps, type Machine, type Scope } from './machine.js';
import {
  choicesOf,
  Closure,
  computed,
  containerOf,
  either,
  force,
  isPrimitive,
  isRecord,
  Native,
  Unknown,
  type Value,
} from './values.js';

const Kind = ts.SyntaxKind;

/** Undefined where only running the program would tell. */
export function truthOf(value: Value): boolean | undefined {
  return decide(value, Boolean);
}

function decide(value: Value, test: (known: Value) => boolean): boolean | undefined {
  const answers = new Set(
    choicesOf(force(value))
      .map(force)
      .map((choice) => (choice instanceof Unknown ? undefined : test(choice))),
  );
  return answers.size === 1 ? [...answers][0] : undefined;
}

export function isNullish(value: Value): boolean {
  return value === undefined || value === null;
}

export function joinText(machine: Machine, parts: readonly Value[], node: TS.Node): Value {
  const known = parts.map(force).map((part) => (isFlatList(part) ? part.join() : part));
  if (!known.every(isPrimitive)) return computed(node, known);
  const texts = known.map(String);
  const length = texts.reduce((sum, text) => sum + text.length, 0);
  if (length > LIMITS.length) return computed(node, known, 'is too long');
  spend(machine, length >> 8);
  return texts.join('');
}

function isFlatList(value: Value): value is Value[] {
  return Array.isArray(value) && value.length < 100 && value.every(isPrimitive);
}

// The operands are primitives of any type, and JavaScript's own coercions apply to them.
const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => Value>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '|': (a, b) => a | b,
  '&': (a, b) => a & b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
};

/** Whether each short-circuiting operator stops at its left operand. */
const STOPS: Readonly<Record<string, (left: Value) => boolean>> = {
  '&&': (left) => !left,
  '||': Boolean,
  '??': (left) => !isNullish(left),
};

export function evaluateBinary(machine: Machine, node: TS.BinaryExpression, scope: Scope): Value {
  const { kind } = node.operatorToken;
  const token = ts.tokenToString(kind)!;
  const isAssignment = kind >= Kind.FirstAssignment && kind <= Kind.LastAssignment;
  const operator = isAssignment ? token.slice(0, -1) : token;
  const right = (): Value => machine.evaluate(node.right, scope);
  const value = operator
    ? operate(machine, operator, machine.evaluate(node.left, scope), right, node)
    : right();
  if (isAssignment) assign(machine, bare(node.left), value, operator ? node : node.right, scope);
  return value;
}

function operate(
  machine: Machine,
  operator: string,
  first: Value,
  second: () => Value,
  node: TS.Node,
): Value {
  if (operator === ',') return second();
  const stops = STOPS[operator];
  if (stops) {
    const isDone = decide(first, stops);
    if (isDone !== undefined) return isDone ? first : second();
    // Whatever `&&` stops at is falsy, and so is neither a schema nor has members.
    const kept =
      operator === '&&' ? [false] : choicesOf(force(first)).filter((one) => !isNullish(one));
    return either(node, [...kept, perhaps(machine, second)]);
  }

  const [left, right] = [force(first), force(second())];
  if (operator === '+' && (typeof left === 'string' || typeof right === 'string')) {
    return joinText(machine, [left, right], node);
  }
  if (left instanceof Unknown || right instanceof Unknown) return computed(node, [left, right]);
  if (operator === '===' || operator === '!==') return (left === right) === (operator === '===');
  if (operator === '==' || operator === '!=') {
    if (isNullish(left) || isNullish(right))
      return (isNullish(left) === isNullish(right)) === (operator === '==');
    if (typeof left === typeof right) return (left === right) === (operator === '==');
  }
  if (operator === 'in' && isPrimitive(left)) {
    const member = machine.member(right, String(left), node);
    if (!(member instanceof Unknown))
      return member !== undefined || (isRecord(right) && String(left) in right);
  }
  if (operator === 'instanceof') {
    const test = machine.member(right, IS_INSTANCE, node);
    if (test instanceof Native) return test.run({ node, args: [left] });
  }
  const arithmetic = ARITHMETIC[operator];
  const isPlain = [left, right].every(
    (operand) => isPrimitive(operand) && typeof operand !== 'bigint',
  );
  return arithmetic && isPlain ? arithmetic(left as number, right as number) : computed(node);
}

/** The member by which a class that the evaluator provides answers `instanceof`. */
export const IS_INSTANCE = '[instanceof]';

export function evaluateUnary(
  machine: Machine,
  node: TS.PrefixUnaryExpression | TS.PostfixUnaryExpression,
  scope: Scope,
): Value {
  const operand = force(machine.evaluate(node.operand, scope));
  if (node.operator === Kind.ExclamationToken) {
    const truth = truthOf(operand);
    return truth === undefined ? computed(node) : !truth;
  }
  const apply = (operation: (n: number) => number): Value =>
    isPrimitive(operand) ? operation(Number(operand)) : computed(node);
  if (node.operator === Kind.MinusToken)
    return typeof operand === 'bigint' ? -operand : apply((n) => -n);
  if (node.operator === Kind.PlusToken) return apply((n) => n);
  if (node.operator === Kind.TildeToken) return apply((n) => ~n);
  const next = apply((n) => n + (node.operator === Kind.PlusPlusToken ? 1 : -1));
  assign(machine, bare(node.operand), next, node, scope);
  return ts.isPrefixUnaryExpression(node) ? next : operand;
}

export function evaluateTypeOf(machine: Machine, node: TS.TypeOfExpression, scope: Scope): Value {
  const types = choicesOf(force(machine.evaluate(node.expression, scope))).map((choice) => {
    const value = force(choice);
    if (value instanceof Unknown) return computed(node);
    return value instanceof Closure || value instanceof Native ? 'function' : typeof value;
  });
  return new Set(types).size === 1 ? types[0] : computed(node);
}

export function evaluateDelete(machine: Machine, node: TS.DeleteExpression, scope: Scope): Value {
  const target = bare(node.expression);
  if (!ts.isPropertyAccessExpression(target) && !ts.isElementAccessExpression(target)) return true;
  const owner = force(machine.evaluate(target.expression, scope));
  const key = accessedKey(machine, target, scope);
  // A member that is only sometimes deleted is read as it is when it stays.
  if (isRecord(owner) && isPrimitive(key) && containerOf(owner)!.region === machine.region) {
    delete owner[String(key)];
  }
  return true;
}
