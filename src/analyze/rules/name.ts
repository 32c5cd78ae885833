import { finding, quote, type Finding } from '../finding.js';
import type { Position } from '../positions.js';
import { ANNOTATION } from '../schema.js';

const NOT_IN_TOKEN = /[^A-Za-z0-9!#$%&'*+\-.^_`|~]/u;

export function isToken(name: string): boolean {
  return name !== '' && !NOT_IN_TOKEN.test(name);
}

/** Clauses 1 to 3. The value becomes part of a header's name, so it must be an RFC 9110 token. */
export function checkName({ schema, pointer }: Position): Finding | undefined {
  const name = schema[ANNOTATION];
  if (typeof name !== 'string') {
    const message = `The annotation is ${quote(name)}. It must be a string that names the header.`;
    return finding('invalid-name', message, pointer, ANNOTATION);
  }
  if (name === '') {
    const message = 'The annotation is empty. It must name the header.';
    return finding('empty-name', message, pointer, ANNOTATION);
  }
  const stray = NOT_IN_TOKEN.exec(name)?.[0];
  if (stray === undefined) return undefined;

  const control = /\p{Cc}/u.exec(name)?.[0];
  if (control !== undefined) {
    const message = `${quote(name)} has the control character ${codePoint(control)}, which no header name may have.`;
    return finding('control-character', message, pointer, ANNOTATION);
  }
  const message =
    `${quote(name)} has ${quote(stray)} (${codePoint(stray)}). ` +
    "A header name takes only ASCII letters, digits and !#$%&'*+-.^_`|~.";
  return finding('invalid-name', message, pointer, ANNOTATION);
}

function codePoint(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}
