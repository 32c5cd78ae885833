import type { Schema } from '../../../analyze/schema.js';
import type { Fix } from '../../../rewrite/types.js';
import type { Edit } from '../../language.js';
import { spellLiteral } from '../../literal/spell.js';
import type { Literal } from '../../literal/tree.js';
import { toText } from '../evaluate/methods.js';
import { is, plain, type Dict, type Value } from '../evaluate/values.js';
import { textOf, type Expression, type Span } from '../python/ast.js';
import { quoteIn } from './declaration.js';
import { scalar } from './markings.js';
import type { Editing } from './permission.js';
import { cite, RefusalError } from './refusal.js';
import { isInside } from './syntax.js';
import type { Use } from './uses.js';

/**
 * A schema that is written as a dict is edited as JSON is. A constant in it is edited where it is
 * defined only if nothing but tools takes it. Otherwise it is written out here.
 */
export function spellDict(
  editing: Editing,
  dict: Dict,
  schema: Schema,
  fix: Fix,
): (readonly Edit[])[] {
  const { project } = editing;
  const quote = quoteIn(dict.span.source);
  const whole = dict.written?.expression ?? { ...dict.span, kind: 'other' };
  const spelling = spellLiteral(toLiteral(whole, dict, new Map()), schema, fix, {
    key: quote,
    scalar: (value) => scalar(value, quote),
    spread: '**',
    comment: /#[^\r\n]*/g,
  });
  if (spelling.kind === 'declined') {
    const span = spelling.place ? project.references.spanOf(spelling.place) : dict.span;
    throw new RefusalError(spelling.reason, spelling.remedy, span);
  }

  const strangerTo = ({ file, start, end }: Edit): Use | undefined => {
    const span = project.references.spanOf({ file, offset: start, end });
    return isInside(span, whole) ? undefined : project.usesOf(span).byKind.get('other')?.[0];
  };
  const strangers = spelling.candidates.map((edits) => edits.map(strangerTo).find(Boolean));
  const candidates = spelling.candidates.filter((_, at) => !strangers[at]);
  const [stranger] = strangers;
  if (candidates.length > 0 || !stranger) return candidates;
  throw new RefusalError(
    `The fix would change a dict that ${cite(project.workspace, stranger.span)} uses for something other than the input of a tool.`,
    'Give the tool a dict of its own.',
    dict.span,
  );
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
