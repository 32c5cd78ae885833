import type { Edit } from '../../language.js';
import { quoteString } from '../../literal/quote.js';
import type { Source } from '../../literal/tree.js';
import type { Machine } from '../evaluate/machine.js';
import { is, nameOf, plain, type Scope, type Slot } from '../evaluate/values.js';
import {
  textOf,
  type Declaration,
  type Expression,
  type ExpressionOf,
  type Span,
} from '../python/ast.js';
import { importer } from './imports.js';
import { scalar } from './markings.js';
import type { Project } from './project.js';
import { RefusalError } from './refusal.js';
import { lastName } from './syntax.js';
import { appendItem, insert, quoteOf, replace } from './text.js';

/** The type of a declaration or an alias as it can be edited: in a quoted one, what is inside. */
export interface Written {
  readonly source: Source;
  readonly scope: Scope;
  /** Absent for an alias. */
  readonly declaration?: Declaration;
  readonly type: Expression | undefined;
  /** What follows `=` in a declaration, or a constant's call of `Field`. */
  readonly value?: Expression | undefined;
  /** Writes a string that can stand in the type. */
  readonly quote: (text: string) => string;
}

/** Keys of a `json_schema_extra`, with their values. */
export type Extra = readonly (readonly [string, unknown])[];

/** What a declaration is to say besides what it says now. */
export interface Amendment {
  readonly extra?: Extra;
  /** Arguments for a `Field`, such as `validate_default=True`. */
  readonly keywords?: readonly string[];
  /** Its `json_schema_extra` starts again, with these keys. */
  readonly reset?: Extra | undefined;
  /** Items for its `Annotated`, which go after any new `Field`. */
  readonly after?: readonly string[];
  /** The text of `Annotated[T, "text"]`. FastMCP takes it for a description only while it is alone. */
  readonly shorthand?: string | undefined;
  /** An item of its `Annotated` that must stay last. */
  readonly last?: Span | undefined;
}

function spanOf({ declaration, type, value }: Written): Span {
  return (declaration ?? type ?? value)!;
}

export function quoteIn(source: Source): (text: string) => string {
  return (text) => quoteString(text, quoteOf(source));
}

export function writtenType(machine: Machine, slot: Slot): Written {
  const { declaration, scope } = slot;
  const refuse = (): never => {
    throw new RefusalError(
      `The type of ${slot.name} is not written in a form that can be edited.`,
      'Declare it as a plain annotation, outside quotes.',
      slot.span,
    );
  };
  if (!declaration) return refuse();
  const { annotation, value, source } = declaration;
  if (annotation?.kind !== 'constant' || typeof annotation.value !== 'string') {
    // The SDK evaluates an alias in quotes only while it is the whole annotation.
    if (typeof slot.type?.() === 'string') return refuse();
    return {
      source,
      scope,
      declaration,
      value,
      type: unqualified(annotation),
      quote: quoteIn(source),
    };
  }
  const outer = source.text[annotation.start]!;
  // With a prefix, an escape or triple quotes, the offsets inside are not those of the file.
  if (textOf(annotation) !== outer + annotation.value + outer) return refuse();
  const quote = (text: string): string =>
    quoteString(quoteString(text, outer === '"' ? "'" : '"'), outer).slice(1, -1);
  const type = unqualified(machine.parseQuoted(annotation.value, annotation));
  return { source, scope, declaration, value, type, quote };
}

/** `InitVar` and its like only work as the outermost part of an annotation. */
function unqualified(type: Expression | undefined): Expression | undefined {
  const isQualified =
    type?.kind === 'subscript' &&
    /^((Not)?Required|ReadOnly|Final|InitVar)$/.test(lastName(type.object));
  return isQualified ? unqualified(type.items[0]?.value) : type;
}

/** The `Annotated[…]` that is the whole type, if one is. */
export function annotatedOf(
  machine: Machine,
  { type, scope }: Pick<Written, 'type' | 'scope'>,
): ExpressionOf<'subscript'> | undefined {
  if (type?.kind !== 'subscript') return undefined;
  // A generic alias of an `Annotated` goes by the same name, but takes no metadata.
  const head = machine.evaluate(type.object, scope);
  return is(head, 'external') && head.name === 'typing.Annotated' ? type : undefined;
}

/** The last call of `callee` that is written in the declaration itself, with no `**` in it. */
export function ownCall(
  machine: Machine,
  written: Written,
  callee: RegExp,
): ExpressionOf<'call'> | undefined {
  const metadata = annotatedOf(machine, written)?.items.map(({ value }) => value) ?? [];
  const call = [...metadata.slice(1), written.value]
    .filter((each) => each?.kind === 'call')
    .findLast((each) => callee.test(nameOf(machine.evaluate(each.callee, written.scope))));
  return call?.items.some(({ spread }) => spread) ? undefined : call;
}

export function addArguments(call: ExpressionOf<'call'>, items: readonly string[]): Edit[] {
  const last = call.items.at(-1);
  if (last) return items.flatMap((item) => appendItem(last, call.end, item));
  return items.length > 0 ? [insert(call.source, call.end - 1, items.join(', '))] : [];
}

/**
 * Says it in the `Field` that the declaration has, or else in a new one.
 *
 *     zone: str = Field(title="Z")  →  zone: str = Field(title="Z", json_schema_extra={…})
 *     zone: str                     →  zone: Annotated[str, Field(json_schema_extra={…})]
 */
export function amend(project: Project, written: Written, amendment: Amendment): Edit[] {
  const { machine } = project;
  const { extra = [], reset, after = [], shorthand, last } = amendment;
  const own = ownCall(machine, written, /^pydantic\.Field$/);
  const isInValue = own !== undefined && own === written.value;
  const quote = isInValue ? quoteIn(written.source) : written.quote;
  const edits: Edit[] = [];
  let keywords = [...(amendment.keywords ?? [])];

  const stated = own?.items.find(({ keyword }) => keyword === 'json_schema_extra')?.value;
  if (extra.length > 0 && stated)
    edits.push(...extend(machine, written.scope, stated, extra, quote));
  else if (extra.length > 0) keywords.push(formatExtra(extra, quote));
  if (own) {
    const others = (item: string): boolean => {
      const [keyword, value] = item.split(/=(.*)/s);
      const old = own.items.find((each) => each.keyword === keyword);
      if (old && textOf(old.value) !== value) edits.push(replace(old.value, value!));
      return !old;
    };
    edits.push(...addArguments(own, keywords.filter(others)));
    keywords = [];
  }

  // Last, so that it follows an import of `Annotated` at the same offset.
  const imports: Edit[] = [];
  const fieldName = (): string => {
    const named = importer(project, spanOf(written)).library('pydantic', 'Field');
    imports.push(...named.edits);
    return named.name;
  };
  const field = (items: readonly string[]): string => `${fieldName()}(${items.join(', ')})`;
  const items: string[] = [];
  if (reset && stated) edits.push(replace(stated, `{${pairsOf(reset, quote).join(', ')}}`));
  // Pydantic merges the extras of several `Field`s, and None clears those before it.
  else if (reset) items.push(field(['json_schema_extra=None']));
  if (reset?.length && !stated) items.push(field([formatExtra(reset, written.quote)]));
  if (shorthand !== undefined && items.length + keywords.length + after.length > 0) {
    const [, text, more] = annotatedOf(machine, written)?.items ?? [];
    if (text && !more && machine.evaluate(text.value, written.scope) === shorthand) {
      // The text stays where it is, with any comments between its parts.
      const { source, start, end } = text;
      const head = insert(source, start, `${fieldName()}(description=`);
      edits.push(head, insert(source, end, `${['', ...keywords].join(', ')})`));
    } else items.push(field([`description=${written.quote(shorthand)}`, ...keywords]));
  } else if (keywords.length > 0) items.push(field(keywords));
  return [...edits, ...addMetadata(project, written, [...items, ...after], last), ...imports];
}

export function formatExtra(extra: Extra, quote: Written['quote']): string {
  return `json_schema_extra={${pairsOf(extra, quote).join(', ')}}`;
}

function pairsOf(extra: Extra, quote: Written['quote']): string[] {
  return extra.map(([key, value]) => `${quote(key)}: ${scalar(value, quote)}`);
}

/** Sets keys in a dict display. Any other dict is spread into a new one: `{**ZONE, "type": …}`. */
export function extend(
  machine: Machine,
  scope: Scope | undefined,
  dict: Expression,
  extra: Extra,
  quote: Written['quote'],
): Edit[] {
  const last = dict.kind === 'dict' ? dict.pairs.at(-1) : undefined;
  if (dict.kind !== 'dict' || !last) {
    const pairs = pairsOf(extra, quote).join(', ');
    if (dict.kind === 'dict' || dict.kind === 'constant') return [replace(dict, `{${pairs}}`)];
    const [open, close] = dict.kind === 'conditional' || dict.kind === 'binary' ? '()' : ['', ''];
    const { source, start, end } = dict;
    return [insert(source, start, `{**${open}`), insert(source, end, `${close}, ${pairs}}`)];
  }
  const keyOf = (key: Expression | undefined): unknown =>
    key?.kind === 'constant' ? key.value : key && scope && plain(machine.evaluate(key, scope));
  return extra.flatMap(([key, value]) => {
    const old = dict.pairs.findLast((pair) => keyOf(pair.key) === key);
    return old
      ? [replace(old.value, scalar(value, quote))]
      : appendItem(last, dict.end, pairsOf([[key, value]], quote)[0]!);
  });
}

/** Adds to the `Annotated` that is the whole type, or puts one around it. */
function addMetadata(
  project: Project,
  written: Written,
  items: readonly string[],
  last: Span | undefined,
): Edit[] {
  const { source, type, declaration } = written;
  if (items.length === 0) return [];
  const list = items.join(', ');
  const annotated = annotatedOf(project.machine, written);
  if (annotated && last) return [insert(source, last.start, `${list}, `)];
  if (annotated)
    return items.flatMap((item) => appendItem(annotated.items.at(-1)!, annotated.end, item));
  const { library } = importer(project, spanOf(written));
  const { name, edits } = library('typing', 'Annotated');
  if (type)
    return [
      ...edits,
      insert(source, type.start, `${name}[`),
      insert(source, type.end, `, ${list}]`),
    ];
  const any = library('typing', 'Any');
  const end = declaration!.start + declaration!.name.length;
  return [...edits, ...any.edits, insert(source, end, `: ${name}[${any.name}, ${list}]`)];
}
