import { ANNOTATION, SCHEMA_KEYS } from '../../analyze/schema.js';
import { childOf } from '../literal/locate.js';
import type { Literal, Source } from '../literal/tree.js';
import type { Definition, Survey } from './definitions.js';
import type { Document } from './documents.js';
import { jsonLiteral } from './tree.js';

/** Where the tools of a document are. A document with no finding is never asked, and pays nothing. */
export interface Places {
  readonly file: string;
  toolOffset(definition: Definition): number;
  schemaLiteral(definition: Definition): Literal;
  /** The offset of a schema's one annotation, where a search of its text is enough to find it. */
  soleAnnotation(definition: Definition): number | undefined;
}

export function placesIn(source: Source, { start, end }: Document, { schemaKeys }: Survey): Places {
  let root: Literal | undefined;
  let offsets: number[] | undefined;
  // Tools are handled one by one, and the trees of all would outweigh the text.
  let last: { definition: Definition; literal: Literal } | undefined;

  const scan = (keys: readonly string[]): Literal =>
    keys.reduce(
      (literal, key) => childOf(literal, key)?.value ?? literal,
      (root ??= jsonLiteral(source, start)),
    );
  const offsetOf = (ordinal: number): number | undefined =>
    (offsets ??= schemaOffsets(source.text.slice(start, end), schemaKeys))[ordinal];
  const find = ({ keys, schemaKey, ordinal }: Definition): Literal => {
    const offset = offsetOf(ordinal);
    if (offset !== undefined) return jsonLiteral(source, start + offset);
    return scan(schemaKey === undefined ? keys : [...keys, schemaKey]);
  };

  return {
    file: source.file,
    toolOffset: ({ keys }) => scan(keys).start,
    soleAnnotation({ annotations, ordinal }) {
      const from = annotations === 1 ? offsetOf(ordinal) : undefined;
      if (from === undefined) return undefined;
      const text = source.text.slice(start + from, start + (offsetOf(ordinal + 1) ?? end - start));
      const at = text.indexOf(`"${ANNOTATION}"`);
      return at >= 0 && !text.includes(`"${ANNOTATION}"`, at + 1) ? start + from + at : undefined;
    },
    schemaLiteral(definition) {
      if (last?.definition !== definition) last = { definition, literal: find(definition) };
      return last.literal;
    },
  };
}

/**
 * Finds the input schemas without a scan of all that lies between them: the nth such key in the
 * value is the nth in the text. Not so if one is in a comment, written twice or escaped, and then
 * the counts differ, and there are no offsets.
 */
function schemaOffsets(text: string, expected: number | undefined): number[] {
  const key = new RegExp(`"(?:${SCHEMA_KEYS.join('|')})"\\s*:`, 'g');
  const offsets: number[] = [];
  while (key.test(text)) offsets.push(key.lastIndex);
  return offsets.length === expected ? offsets : [];
}
