import { MAX_CONTAINERS, MAX_DEPTH, tooLarge } from '../../analyze/limits.js';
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
import { literalOf } from './tree.js';

const SYNTAX: Syntax = {
  key: (name) => JSON.stringify(name),
  scalar: (value) => JSON.stringify(value),
  comment: /\/\/[^\r\n]*|\/\*[^]*?\*\//g,
};

/** The annotation's key, or an escape that could be one of its characters. */
const MENTION = new RegExp(`${ANNOTATION}|\\\\u00(?:2[dD]|[67])`);

/** A class, because a catalogue makes a hundred thousand and asks almost nothing of most. */
export class JsonTool implements ReadTool {
  readonly kind = 'read';
  readonly host = JSON_HOST;
  readonly name: string;
  readonly plain: boolean;
  private readonly document: Document;
  /** The numbers that it and its schemas have in the outline. */
  private readonly container: number;
  private readonly input: number;
  private readonly output: number | undefined;
  private parsed: Schema | undefined = undefined;
  private tree: Literal | undefined = undefined;

  constructor(document: Document, { name, container, output }: Definition, input: number) {
    this.name = name;
    this.document = document;
    this.container = container;
    this.input = input;
    this.output = output;
    this.plain = this.isPlain(input) && (output === undefined || this.isPlain(output));
  }

  get schema(): Schema {
    return (this.parsed ??= this.parse(this.input) as Schema);
  }

  get outputSchema(): unknown {
    return this.output === undefined ? undefined : this.parse(this.output);
  }

  get place(): Place {
    const { source, offset, outline } = this.document;
    return {
      file: source.file,
      offset: offset + outline.start(this.container),
      end: offset + outline.end(this.container),
    };
  }

  locate(pointer: Pointer): Place {
    return locateLiteral(this.root(), pointer);
  }

  literal(pointer: Pointer): string | undefined {
    return literalText(this.root(), pointer);
  }

  spell(fix: Fix): Spelling {
    if (!this.document.split) return spellLiteral(this.root(), this.schema, fix, SYNTAX);
    return {
      kind: 'declined',
      reason:
        'This event spreads its data over several lines, each with a prefix that an edit could break.',
      remedy: 'Save the data as a JSON file, and fix that.',
    };
  }

  reread(edits: readonly Edit[]): unknown {
    const { source, start, end } = this.root();
    if (edits.some((edit) => edit.start < start || edit.end > end)) return undefined;
    try {
      return this.document.parse(applyEdits(source.text, edits, start, end));
    } catch {
      return undefined;
    }
  }

  release(): void {
    this.parsed = this.tree = undefined;
  }

  private root(): Literal {
    return (this.tree ??= literalOf(this.document, this.input));
  }

  private isPlain(schema: number): boolean {
    const { outline } = this.document;
    return !MENTION.test(outline.text(schema)) && !outline.isDeeperThan(schema, MAX_DEPTH);
  }

  /** Parsing a schema past the limit would take seconds and gigabytes. */
  private parse(schema: number): unknown {
    const { outline } = this.document;
    if (!this.plain && outline.size(schema) > MAX_CONTAINERS) throw tooLarge();
    return JSON.parse(outline.text(schema));
  }
}
