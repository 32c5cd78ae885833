import { ANNOTATION, type Pointer, type Schema } from '../../analyze/schema.js';
import { JSON_HOST } from '../../rewrite/plan.js';
import type { Fix } from '../../rewrite/types.js';
import { applyEdits } from '../edits.js';
import type { Edit, Place, ReadTool, Spelling } from '../language.js';
import { literalText, locateLiteral } from '../literal/locate.js';
import { spellLiteral } from '../literal/spell.js';
import type { Literal, Syntax } from '../literal/tree.js';
import type { Definition } from './definitions.js';
import type { Document } from './documents.js';
import type { Places } from './places.js';

const SYNTAX: Syntax = {
  key: (name) => JSON.stringify(name),
  scalar: (value) => JSON.stringify(value),
  comment: /\/\/[^\r\n]*|\/\*[^]*?\*\//g,
};

/** A class, because a catalogue makes a hundred thousand and asks almost nothing of most. */
export class JsonTool implements ReadTool {
  readonly kind = 'read';
  readonly host = JSON_HOST;
  readonly name: string;
  readonly schema: Schema;
  readonly outputSchema: unknown;
  readonly plain: boolean;
  readonly #document: Document;
  readonly #places: Places;
  readonly #definition: Definition;

  constructor(document: Document, places: Places, definition: Definition, schema: Schema) {
    this.name = definition.name;
    this.schema = schema;
    this.outputSchema = definition.outputSchema;
    this.#places = places;
    this.plain = definition.annotations === 0 && definition.outputSchema === undefined;
    this.#document = document;
    this.#definition = definition;
  }

  /** Its file is often asked for, and its offset hardly ever. */
  get place(): Place {
    return new LazyPlace(this.#places, this.#definition);
  }

  locate(pointer: Pointer): Place {
    const sole = pointer.endsWith(`/${ANNOTATION}`)
      ? this.#places.soleAnnotation(this.#definition)
      : undefined;
    return sole === undefined
      ? locateLiteral(this.#root(), pointer)
      : { file: this.#places.file, offset: sole };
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
    return this.#places.schemaLiteral(this.#definition);
  }
}

class LazyPlace implements Place {
  readonly file: string;
  readonly #find: () => number;

  constructor(places: Places, definition: Definition) {
    this.file = places.file;
    this.#find = () => places.toolOffset(definition);
  }

  get offset(): number {
    return this.#find();
  }
}
