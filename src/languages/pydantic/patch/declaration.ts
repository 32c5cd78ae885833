import type { Edit } from '../../language.js';
import { quoteString } from '../../literal/quote.js';
import type { Machine } from '../evaluate/machine.js';
import { is, type Slot } from '../evaluate/values.js';
import { textOf, type Declaration, type Expression, type Span } from '../python/ast.js';
import type { Named } from './imports.js';
import { appendItem, insert, quoteOf, replace } from './text.js';

/** A declaration's type as it can be edited: in a quoted one, what is inside the quotes. */
export interface Written {
  readonly slot: Slot;
  readonly declaration: Declaration;
  readonly type: Expression | undefined;
  /** Writes a string that can stand in the type. */
  readonly quote: (text: string) => string;
}

export function writtenType(machine: Machine, slot: Slot): Written | undefined {
  const { declaration } = slot;
  if (!declaration) return undefined;
  const { annotation, source } = declaration;
  if (annotation?.kind !== 'constant' || typeof annotation.value !== 'string') {
    // The SDK evaluates an alias in quotes only while it is the whole annotation.
    if (typeof slot.type?.() === 'string') return undefined;
    return {
      slot,
      declaration,
      type: annotation,
      quote: (text) => quoteString(text, quoteOf(source)),
    };
  }
  const outer = source.text[annotation.start]!;
  // With a prefix, an escape or triple quotes, the offsets inside are not those of the file.
  if (textOf(annotation) !== outer + annotation.value + outer) return undefined;
  const quote = (text: string): string =>
    quoteString(quoteString(text, outer === '"' ? "'" : '"'), outer).slice(1, -1);
  return { slot, declaration, type: machine.parseQuoted(annotation.value, annotation), quote };
}

/** Adds to the `Annotated` that is the whole type, or puts one around it. */
export function addMetadata(
  machine: Machine,
  { slot, declaration, type }: Written,
  items: readonly string[],
  library: (module: string, member: string) => Named,
  before?: Span,
): Edit[] {
  const { source } = declaration;
  if (items.length === 0) return [];
  const head = type?.kind === 'subscript' ? machine.evaluate(type.object, slot.scope) : undefined;
  // A generic alias of an `Annotated` goes by the same name, but takes no metadata.
  if (type?.kind === 'subscript' && is(head, 'external') && head.name === 'typing.Annotated') {
    if (before) return [insert(source, before.start, `${items.join(', ')}, `)];
    return items.flatMap((item) => appendItem(type.items.at(-1)!, type.end, item));
  }
  const { name, edits } = library('typing', 'Annotated');
  const list = items.join(', ');
  if (type)
    return [
      ...edits,
      insert(source, type.start, `${name}[`),
      insert(source, type.end, `, ${list}]`),
    ];
  const end = declaration.start + declaration.name.length;
  return [...edits, replace({ source, start: end, end }, `: ${name}[str, ${list}]`)];
}
