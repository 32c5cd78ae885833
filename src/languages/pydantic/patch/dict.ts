import { isObject, own, sameJson, type Pointer, type Schema } from '../../../analyze/schema.js';
import type { Fix, Origins } from '../../../rewrite/types.js';
import { applyEdits, spliceBetween } from '../../edits.js';
import type { Edit, Spelling, Workspace } from '../../language.js';
import { spellLiteral } from '../../literal/spell.js';
import type { Literal, Source } from '../../literal/tree.js';
import { toText } from '../evaluate/methods.js';
import { is, plain, valueIn, type Dict, type Value } from '../evaluate/values.js';
import { textOf, type Expression, type Span } from '../python/ast.js';
import { isData } from '../python/data-files.js';
import { quoteIn } from './declaration.js';
import { parameterPointer, scalar } from './markings.js';
import type { Editing } from './permission.js';
import { cite, RefusalError } from './refusal.js';
import { isInside } from './syntax.js';
import { withoutUnusedConstants } from './unused.js';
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
  const whole = dict.written?.expression ?? { ...dict.span, kind: 'other' };
  const spelling = spellWritten(whole, dict, schema, fix);
  const inPlace = spellArguments(dict, schema, fix);
  const all = [
    ...(inPlace ? [inPlace] : []),
    ...(spelling.kind === 'edits' ? spelling.candidates : []),
  ];

  const strangerTo = ({ file, start, end }: Edit): Use | undefined => {
    const span = project.references.spanOf({ file, offset: start, end });
    return isInside(span, whole) ? undefined : project.usesOf(span).byKind.get('other')?.[0];
  };
  const strangers = all.map((edits) => edits.map(strangerTo).find(Boolean));
  const candidates = all.filter((_, at) => !strangers[at]);
  if (candidates.length === 0 && spelling.kind === 'declined') {
    const span = spelling.place ? project.references.spanOf(spelling.place) : dict.span;
    throw new RefusalError(spelling.reason, spelling.remedy, span);
  }
  const [stranger] = strangers;
  const hasDefinitions = '$defs' in schema || 'definitions' in schema;
  if (candidates.length > 0 || !stranger)
    return hasDefinitions
      ? candidates.map((edits) => withRemovals(project.workspace, dict.span.source, edits))
      : candidates;
  throw new RefusalError(
    `The fix would change a dict that ${cite(project.workspace, stranger.span)} uses for something other than the input of a tool.`,
    'Give the tool a dict of its own.',
    dict.span,
  );
}

function spellWritten(expression: Expression, dict: Dict, schema: Schema, fix: Fix): Spelling {
  const quote = quoteIn(expression.source);
  return spellLiteral(toLiteral(expression, dict, new Map()), schema, fix, {
    key: quote,
    scalar: (value) =>
      isData(expression.source.file) ? JSON.stringify(value) : scalar(value, quote),
    spread: '**',
    comment: /#[^\r\n]*/g,
  });
}

/**
 * Edits each changed argument's own dict where it is written, if the root stays as it is. That works
 * however the schema is put together: `{**COMMON, …}`, `COMMON | {…}` or `schema(zone={…})`.
 */
function spellArguments(dict: Dict, schema: Schema, fix: Fix): Edit[] | undefined {
  const [{ properties, ...rest }, { properties: planned, ...kept }] = [schema, fix.schema];
  if (!isObject(properties) || !sameJson(rest, kept)) return undefined;
  const edits: Edit[] = [];
  for (const [name, before] of Object.entries(properties)) {
    const after = own(planned, name);
    if (sameJson(before, after)) continue;
    const value = valueIn(valueIn(dict, 'properties'), name);
    if (!is(value, 'dict') || !value.written || !isObject(before) || !isObject(after))
      return undefined;
    // What a reference leads to is outside this dict, and could not be copied as it is written.
    if (JSON.stringify(before).includes('"$ref"')) return undefined;
    const below = (pointer: Pointer | undefined): Pointer | undefined =>
      pointer?.slice(parameterPointer(name).length);
    const origins: Origins = {
      of: (container) => below(fix.origins.of(container)),
      ofMember: (container, key) => below(fix.origins.ofMember(container, key)),
    };
    const spelling = spellWritten(value.written.expression, value, before, {
      ...fix,
      schema: after,
      origins,
    });
    if (spelling.kind === 'declined') return undefined;
    edits.push(...(spelling.candidates[0] ?? []));
  }
  return edits;
}

/** Inlined definitions go in the same edit, since the proof takes a schema that is left over for a lost tool. */
function withRemovals(
  workspace: Workspace,
  source: Source,
  edits: readonly Edit[],
): readonly Edit[] {
  const { file, text } = source;
  const edited = applyEdits(
    text,
    edits.filter((each) => each.file === file),
  );
  const cleared = withoutUnusedConstants(file, text, edited, workspace);
  if (cleared === edited) return edits;
  return [...edits.filter((each) => each.file !== file), { file, ...spliceBetween(text, cleared) }];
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
