import type { Expression, Span, Statement } from '../python/ast.js';

export function isInside(inner: Span, outer: Span): boolean {
  return (
    inner.source.file === outer.source.file && outer.start <= inner.start && inner.end <= outer.end
  );
}

export function isSameSpan(a: Span, b: Span): boolean {
  return isInside(a, b) && isInside(b, a);
}

/** Names a place in a map. */
export function keyOf({ source, start }: Span): string {
  return `${start}:${source.file}`;
}

/** `Field` for both `Field` and `pydantic.Field`. Empty for anything but a name. */
export function lastName(expression: Expression | undefined): string {
  return expression?.kind === 'name' || expression?.kind === 'attribute' ? expression.name : '';
}

export function isNone(expression: Expression | undefined): boolean {
  return expression?.kind === 'constant' && expression.value === null;
}

/** The parts that a type or a call is made of. Other code is not looked into. */
export function partsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'attribute':
      return [expression.object];
    case 'subscript':
      return [expression.object, ...expression.items.map(({ value }) => value)];
    case 'call':
      return [expression.callee, ...expression.items.map(({ value }) => value)];
    case 'list':
      return expression.items.map(({ value }) => value);
    case 'dict':
      return expression.pairs.flatMap(({ key, value }) => (key ? [key, value] : [value]));
    case 'binary':
      return [expression.left, expression.right];
    case 'unary':
      return [expression.operand];
    case 'conditional':
      return [expression.yes, expression.test, expression.no];
    default:
      return [];
  }
}

/** The statements that hold `span`, the outermost first. */
export function statementsAround(body: readonly Statement[], span: Span): Statement[] {
  // The cases of a `match`, and the parts of a `with`, share one span.
  let nearest: Statement[] = [];
  for (const statement of body) {
    if (statement.start > span.start) break;
    if (statement.end < span.end) continue;
    const around = [statement, ...statementsAround(blockOf(statement, span), span)];
    if (around.length >= nearest.length) nearest = around;
  }
  return nearest;
}

function blockOf(statement: Statement, span: Span): readonly Statement[] {
  switch (statement.kind) {
    case 'function':
      return span.start >= statement.bodyStart ? statement.body() : [];
    case 'class':
    case 'for':
      return statement.body;
    case 'if':
      return [...statement.yes, ...statement.no];
    case 'try':
      return [...statement.body, ...statement.handlers.flat()].sort((a, b) => a.start - b.start);
    default:
      return [];
  }
}

/** The expressions of `statement` that hold `span`, the outermost first. */
export function expressionsAround(statement: Statement, span: Span): Expression[] {
  const around: Expression[] = [];
  const holds = (each: Expression | undefined): boolean =>
    each !== undefined && isInside(span, each);
  for (let at = rootsOf(statement).find(holds); at; at = partsOf(at).find(holds)) around.push(at);
  return around;
}

function rootsOf(statement: Statement): readonly (Expression | undefined)[] {
  switch (statement.kind) {
    case 'function':
      return [
        ...statement.decorators,
        ...statement.parameters.flatMap(({ annotation, value }) => [annotation, value]),
        statement.returns,
      ];
    case 'class':
      return [...statement.decorators, ...statement.bases.map(({ value }) => value)];
    case 'declare':
      return [statement.annotation, statement.value];
    case 'assign':
      return [...statement.targets, statement.value];
    case 'if':
      return [statement.test];
    default:
      return 'value' in statement ? [statement.value] : [];
  }
}

/** The name and the value of `Name = value`, however it is spelled. */
export function bindingOf(
  statement: Statement | undefined,
): { readonly name: string; readonly value: Expression } | undefined {
  if (statement?.kind === 'alias') return statement;
  if (statement?.kind === 'declare')
    return statement.value && { name: statement.name, value: statement.value };
  if (statement?.kind !== 'assign') return undefined;
  const [target, more] = statement.targets;
  return target?.kind === 'name' && !more
    ? { name: target.name, value: statement.value }
    : undefined;
}
