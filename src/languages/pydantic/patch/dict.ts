import type { Schema } from '../../../analyze/schema.js';
import type { Fix } from '../../../rewrite/types.js';
import type { Spelling } from '../../language.js';
import { quoteString } from '../../literal/quote.js';
import { spellLiteral } from '../../literal/spell.js';
import type { Literal } from '../../literal/tree.js';
import { toText } from '../evaluate/methods.js';
import { is, plain, type Dict, type Value } from '../evaluate/values.js';
import { textOf, type Expression, type Span } from '../python/ast.js';
import { scalar } from './markings.js';
import { quoteOf } from './text.js';

/** A schema that is written as a dict is edited as JSON is. */
export function spellDict(dict: Dict, schema: Schema, fix: Fix): Spelling {
  const quote = (text: string): string => quoteString(text, quoteOf(dict.span.source));
  const root = toLiteral(
    dict.written?.expression ?? { ...dict.span, kind: 'other' },
    dict,
    new Map(),
  );
  return spellLiteral(root, schema, fix, {
    key: quote,
    scalar: (value) => scalar(value, quote),
    comment: /#[^\r\n]*/g,
  });
}

function toLiteral(expression: Expression, value: Value, done: Map<Expression, Literal>): Literal {
  const { source, start, end } = expression;
  const span: Span = { source, start, end };
  const written = is(value, 'dict') || is(value, 'list') ? value.written : undefined;
  if (!written) return { kind: 'value', ...span };
  if (written.expression !== expression) {
    return { kind: 'value', ...span, target: toLiteral(written.expression, value, done) };
  }
  const known = done.get(expression);
  if (known) return known;

  const part = (inner: Expression, at: number): Literal =>
    toLiteral(inner, written.parts[at]!, done);
  let literal: Literal = { kind: 'value', ...span };
  if (expression.kind === 'dict') {
    const members = expression.pairs.map((pair, at) => ({
      key: pair.key && (toText(plain(written.keys![at]!)) ?? textOf(pair.key)),
      start: pair.start,
      end: pair.end,
      value: part(pair.value, at),
    }));
    literal = { kind: 'object', ...span, members };
  } else if (
    expression.kind === 'list' &&
    source.text[start] === '[' &&
    !expression.items.some((item) => item.spread)
  ) {
    literal = {
      kind: 'array',
      ...span,
      items: expression.items.map((item, at) => part(item.value, at)),
    };
  }
  done.set(expression, literal);
  return literal;
}
