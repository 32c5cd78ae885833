/** A schema that is written out as data: JSON text, a JavaScript object or a Python dict. */
export type Literal = ObjectLiteral | ArrayLiteral | ValueLiteral;

export interface Source {
  readonly file: string;
  readonly text: string;
}

interface Span {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

/** Spans its braces. */
export interface ObjectLiteral extends Span {
  readonly kind: 'object';
  readonly members: readonly Member[];
}

/** Spans its brackets. An array that holds a spread is a `ValueLiteral`. */
export interface ArrayLiteral extends Span {
  readonly kind: 'array';
  readonly items: readonly Literal[];
}

/** A scalar, or any expression that can only be kept, copied or replaced whole. */
export interface ValueLiteral extends Span {
  readonly kind: 'value';
  /** The literal that the expression stands for, such as a constant's initializer. */
  readonly target?: Literal;
}

export interface Member {
  /** The key's value, or undefined for a spread, whose `value` is the expression after it. */
  readonly key: string | undefined;
  /** Where the key or the spread begins. A shorthand member begins where its value does. */
  readonly start: number;
  /** Where the member ends, before any comma. */
  readonly end: number;
  readonly value: Literal;
}

export type Scalar = string | number | boolean | null;

/** How a language writes the parts that a fix adds. */
export interface Syntax {
  key(name: string): string;
  scalar(value: Scalar): string;
  /** What brings the members of another object into one, if the language has that: `...`, `**`. */
  readonly spread?: string;
  /** Matches one comment. It must be global. */
  readonly comment: RegExp;
}
