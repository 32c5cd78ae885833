import { SCHEMA_KEYS } from '../../analyze/schema.js';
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
  const find = ({ keys, schemaKey, ordinal }: Definition): Literal => {
    offsets ??= schemaOffsets(source.text.slice(start, end), schemaKeys);
    const offset = offsets[ordinal];
    if (offset !== undefined) return jsonLiteral(source, start + offset);
    return scan(schemaKey === undefined ? keys : [...keys, schemaKey]);
  };

  return {
    file: source.file,
    toolOffset: ({ keys }) => scan(keys).start,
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
