import { countAnnotationKeys, MAX_CONTAINERS, MAX_DEPTH, tooLarge } from '../../analyze/limits.js';
import type { Pointer, Schema } from '../../analyze/schema.js';
import { JSON_HOST } from '../../rewrite/plan.js';
import type { Fix } from '../../rewrite/types.js';
import { applyEdits } from '../edits.js';
import type { Edit, LostAnnotation, Place, ReadTool, Spelling } from '../language.js';
import { literalText, locateLiteral } from '../literal/locate.js';
import { spellLiteral } from '../literal/spell.js';
import type { Literal, Syntax } from '../literal/tree.js';
import { mayHoldAnnotation } from '../mention.js';
import { Cursor } from './cursor.js';
import type { Document } from './documents.js';
import type { FoundTool } from './find.js';
import { findShadowed, QUOTED } from './shadowed.js';
import { literalOf } from './tree.js';

const WRITTEN = new RegExp(QUOTED, 'g');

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
  readonly plain: boolean;
  private readonly document: Document;
  /** The numbers that it and its schemas have in the outline. */
  private readonly container: number;
  private readonly holder: number | undefined;
  private readonly input: number;
  private readonly output: number | undefined;
  private parsed: Schema | undefined = undefined;
  private tree: Literal | undefined = undefined;

  constructor(document: Document, { name, container, holder, output }: FoundTool, input: number) {
    this.name = name;
    this.document = document;
    this.container = container;
    this.holder = holder;
    this.input = input;
    this.output = output;
    this.plain =
      this.isPlain(input) && this.isListable() && (output === undefined || this.isPlain(output));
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

  get lost(): LostAnnotation[] {
    if (this.plain) return [];
    const written = this.document.outline.text(this.input).match(WRITTEN)?.length ?? 0;
    return written > countAnnotationKeys(this.schema) ? findShadowed(this.root()) : [];
  }

  get list(): string | undefined {
    const { source, offset, outline } = this.document;
    if (this.holder === undefined) return undefined;
    return `${offset + outline.start(this.holder)}:${source.file}`;
  }

  locate(pointer: Pointer): Place {
    return locateLiteral(this.root(), pointer);
  }

  literal(pointer: Pointer): string | undefined {
    return literalText(this.root(), pointer);
  }

  spell(fix: Fix): Spelling {
    const { frozen } = this.document;
    if (frozen) return { kind: 'declined', ...frozen };
    return spellLiteral(this.root(), this.schema, fix, SYNTAX);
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
    return !mayHoldAnnotation(outline.text(schema)) && !outline.isDeeperThan(schema, MAX_DEPTH);
  }

  /** As `checkListable` would find, without parsing the schema. */
  private isListable(): boolean {
    let isObject = false;
    for (const entry = new Cursor(this.document.outline, this.input); entry.next();) {
      if (entry.key === 'type') isObject = entry.string() === 'object';
      if (entry.key === '$schema' && entry.string() === undefined) return false;
    }
    return isObject;
  }

  /** Parsing a schema past the limit would take seconds and gigabytes. */
  private parse(schema: number): unknown {
    const { outline } = this.document;
    if (outline.size(schema) > MAX_CONTAINERS && !this.plain) throw tooLarge();
    return JSON.parse(outline.text(schema));
  }
}
