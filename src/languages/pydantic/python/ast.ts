import type { Place } from '../../language.js';
import type { Source } from '../../literal/tree.js';

/** The part of Python's syntax that can shape a schema. The rest is `other`. */

export interface Span {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

/** An `int` is a bigint and a `float` is a number, since JSON Schema tells them apart. */
export type Constant = string | bigint | number | boolean | null;

export type Expression = Span &
  (
    | { readonly kind: 'constant'; readonly value: Constant }
    | { readonly kind: 'ellipsis' }
    | { readonly kind: 'template'; readonly parts: readonly (string | Expression)[] }
    | { readonly kind: 'name'; readonly name: string }
    | { readonly kind: 'attribute'; readonly object: Expression; readonly name: string }
    | { readonly kind: 'subscript'; readonly object: Expression; readonly items: readonly Item[] }
    | { readonly kind: 'call'; readonly callee: Expression; readonly items: readonly Item[] }
    | { readonly kind: 'list'; readonly items: readonly Item[] }
    | { readonly kind: 'dict'; readonly pairs: readonly Pair[] }
    | { readonly kind: 'unary'; readonly operator: string; readonly operand: Expression }
    | {
        readonly kind: 'binary';
        readonly operator: string;
        readonly left: Expression;
        readonly right: Expression;
      }
    | {
        readonly kind: 'conditional';
        readonly test: Expression;
        readonly yes: Expression;
        readonly no: Expression;
      }
    | {
        readonly kind: 'comprehension';
        /** Present in a dict comprehension. */
        readonly key: Expression | undefined;
        readonly value: Expression;
        readonly clauses: readonly Clause[];
      }
    | { readonly kind: 'lambda'; readonly definition: FunctionDefinition }
    | { readonly kind: 'walrus'; readonly name: string; readonly value: Expression }
    | { readonly kind: 'yield'; readonly value: Expression | undefined; readonly isSpread: boolean }
    /** Its `parts` are still evaluated, for what they do. */
    | { readonly kind: 'other'; readonly parts?: readonly Expression[] }
  );

export type ExpressionOf<Kind extends Expression['kind']> = Extract<Expression, { kind: Kind }>;

/** An argument, or a member of a list, tuple, set or subscript. */
export interface Item extends Span {
  readonly keyword?: string;
  readonly spread?: '*' | '**';
  readonly value: Expression;
}

/** A `**` spread has no key. */
export interface Pair extends Span {
  readonly key: Expression | undefined;
  readonly value: Expression;
}

/** `for target in value`, or `if value` where there is no target. */
export interface Clause {
  readonly target: Expression | undefined;
  readonly value: Expression;
}

/** A parameter, or a field of a class: `name: annotation = value`. */
export interface Declaration extends Span {
  readonly name: string;
  readonly annotation: Expression | undefined;
  readonly value: Expression | undefined;
}

export interface Parameter extends Declaration {
  readonly mode: 'positional' | 'keyword' | '*' | '**';
}

export interface TypeParameter {
  readonly name: string;
  /** The default, or else the bound. */
  readonly fallback: Expression | undefined;
}

interface Named extends Span {
  readonly name: string;
  /** Where `def` or `class` stands. The span begins at the first decorator. */
  readonly keywordStart: number;
  readonly decorators: readonly Expression[];
}

export interface FunctionDefinition extends Named {
  readonly kind: 'function';
  readonly parameters: readonly Parameter[];
  readonly returns: Expression | undefined;
  readonly bodyStart: number;
  /** Parsed on demand, since most bodies are never run. */
  body(): readonly Statement[];
}

export interface ClassDefinition extends Named {
  readonly kind: 'class';
  readonly typeParameters: readonly TypeParameter[];
  readonly bases: readonly Item[];
  readonly body: readonly Statement[];
}

/** A module as an import names it: `..models.site` has level 2. */
export interface ModuleName {
  readonly level: number;
  readonly parts: readonly string[];
}

export interface ImportedName extends Span {
  /** Dotted after a plain `import`, and `*` for a wildcard. */
  readonly name: string;
  readonly alias: string | undefined;
}

export interface Import extends Span {
  readonly kind: 'import';
  readonly from: ModuleName | undefined;
  readonly names: readonly ImportedName[];
}

export type Statement =
  | FunctionDefinition
  | ClassDefinition
  | Import
  | (Declaration & { readonly kind: 'declare' })
  | (Span &
      (
        | { readonly kind: 'expression'; readonly value: Expression }
        | {
            readonly kind: 'assign';
            readonly targets: readonly Expression[];
            readonly value: Expression;
          }
        | {
            readonly kind: 'augment';
            readonly target: Expression;
            readonly operator: string;
            readonly value: Expression;
          }
        | {
            readonly kind: 'alias';
            readonly name: string;
            readonly typeParameters: readonly TypeParameter[];
            readonly value: Expression;
          }
        | { readonly kind: 'delete'; readonly targets: readonly Expression[] }
        | { readonly kind: 'outer'; readonly names: readonly string[] }
        | { readonly kind: 'return'; readonly value: Expression | undefined }
        | { readonly kind: 'raise' | 'break' | 'continue' }
        | {
            readonly kind: 'if';
            readonly test: Expression;
            readonly yes: readonly Statement[];
            readonly no: readonly Statement[];
          }
        | {
            readonly kind: 'for';
            readonly target: Expression;
            readonly value: Expression;
            /** The condition of a `while` loop, whose target and value say nothing. */
            readonly test: Expression | undefined;
            readonly body: readonly Statement[];
          }
        | {
            readonly kind: 'try';
            readonly body: readonly Statement[];
            readonly handlers: readonly (readonly Statement[])[];
          }
      ));

export type StatementOf<Kind extends Statement['kind']> = Extract<Statement, { kind: Kind }>;

export function textOf({ source, start, end }: Span): string {
  return source.text.slice(start, end);
}

export function placeOf({ source, start, end }: Span): Place {
  return { file: source.file, offset: start, end };
}
