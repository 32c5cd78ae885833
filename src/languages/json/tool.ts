import type { Definition } from '../../analyze/definitions.js';
import type { Pointer, Schema } from '../../analyze/schema.js';
import { JSON_HOST } from '../../rewrite/plan.js';
import type { Fix } from '../../rewrite/types.js';
import { applyEdits } from '../edits.js';
import type { Edit, Place, ReadTool, Spelling } from '../language.js';
import { childOf, literalText, locateLiteral } from '../literal/locate.js';
import { spellLiteral } from '../literal/spell.js';
import type { Literal, Syntax } from '../literal/tree.js';
import type { Document } from './documents.js';

const SYNTAX: Syntax = {
  key: (name) => JSON.stringify(name),
  scalar: (value) => JSON.stringify(value),
  comment: /\/\/[^\r\n]*|\/\*[^]*?\*\//g,
};

export interface JsonDocument extends Document {
  readonly file: string;
  /** Finding positions means a pass over the text, which a file with no finding never needs. */
  literal(): Literal;
}

export function literalAt(root: Literal, keys: readonly string[]): Literal {
  return keys.reduce((literal, key) => childOf(literal, key)?.value ?? literal, root);
}

/** A class, because a catalogue makes a hundred thousand and asks almost nothing of most. */
export class JsonTool implements ReadTool {
  readonly kind = 'read';
  readonly host = JSON_HOST;
  readonly name: string;
  readonly schema: Schema;
  readonly outputSchema: unknown;
  readonly place: Place;
  readonly #document: JsonDocument;
  readonly #definition: Definition;
  #literal: Literal | undefined;

  constructor(document: JsonDocument, definition: Definition, schema: Schema) {
    this.name = definition.name;
    this.schema = schema;
    this.outputSchema = definition.outputSchema;
    this.place = new LazyPlace(document, definition.keys);
    this.#document = document;
    this.#definition = definition;
  }

  locate(pointer: Pointer): Place {
    return locateLiteral(this.#root(), pointer);
  }

  literal(pointer: Pointer): string | undefined {
    return literalText(this.#root(), pointer);
  }

  spell(fix: Fix): Spelling {
    if (!this.#document.split) return spellLiteral(this.#root(), this.schema, fix, SYNTAX);
    return {
      kind: 'declined',
      reason:
        'This event spreads its data over several lines, each with a prefix that an edit could break.',
      remedy: 'Save the data as a JSON file, and fix that.',
    };
  }

  reread(edits: readonly Edit[]): unknown {
    const { source, start, end } = this.#root();
    if (edits.some((edit) => edit.start < start || edit.end > end)) return undefined;
    try {
      return this.#document.parse(applyEdits(source.text, edits, start, end));
    } catch {
      return undefined;
    }
  }

  #root(): Literal {
    const { keys, schemaKey } = this.#definition;
    return (this.#literal ??= literalAt(
      this.#document.literal(),
      schemaKey === undefined ? keys : [...keys, schemaKey],
    ));
  }
}

class LazyPlace implements Place {
  readonly file: string;
  readonly #document: JsonDocument;
  readonly #keys: readonly string[];

  constructor(document: JsonDocument, keys: readonly string[]) {
    this.file = document.file;
    this.#document = document;
    this.#keys = keys;
  }

  get offset(): number {
    return literalAt(this.#document.literal(), this.#keys).start;
  }
}
