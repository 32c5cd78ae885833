import { isUnsafe } from '../analyze/rules/safe-integer.js';
import { own, type Header, type HeaderType } from '../analyze/schema.js';

/** What a client makes of one argument. `notes` are sentences for people. */
export type Encoding =
  | {
      readonly kind: 'sent';
      /** The argument as a string. */
      readonly text: string;
      /** The header's value: `text`, or its Base64 form. */
      readonly value: string;
      readonly notes: readonly string[];
    }
  | { readonly kind: 'omitted'; readonly notes: readonly string[] };

export function fieldName({ name }: Pick<Header, 'name'>): string {
  return `Mcp-Param-${name}`;
}

/** The header that a call with these arguments has, or why it has none. */
export function encodeArgument({ path, type }: Header, args: unknown): Encoding {
  return encodeValue(path.reduce(own, args), type);
}

/** Encodes as the official TypeScript client does, and says where the Python client differs. */
export function encodeValue(argument: unknown, type?: HeaderType): Encoding {
  const omission = whyOmitted(argument);
  if (omission) return { kind: 'omitted', notes: [omission] };

  const text = String(argument);
  const cause = whyBase64(text);
  const notes = [
    cause && `It goes as Base64 of its UTF-8, because it ${cause}.`,
    text === '' && 'The Python client sends an empty value instead, which means the same.',
    !cause &&
      text.includes('\t') &&
      'The Python client sends a tab in Base64, which means the same.',
    type !== undefined &&
      (Number.isInteger(argument) ? 'integer' : typeof argument) !== type &&
      `The schema declares the type ${type}, which this value does not have.`,
  ].filter((note) => typeof note === 'string');
  return { kind: 'sent', text, value: cause ? `=?base64?${base64(text)}?=` : text, notes };
}

export function utf8(text: string): number[] {
  return [...new TextEncoder().encode(text)];
}

function whyOmitted(argument: unknown): string | undefined {
  if (argument === undefined) return 'The argument is absent, and clients fill in no default.';
  if (argument === null) return 'The argument is null.';
  if (typeof argument === 'object')
    return `The argument is an ${Array.isArray(argument) ? 'array' : 'object'}, which no header can carry.`;
  if (isUnsafe(argument)) return `The argument lies beyond ±${Number.MAX_SAFE_INTEGER}.`;
  return undefined;
}

function whyBase64(text: string): string | undefined {
  if (text === '') return 'is empty';
  if (/\P{ASCII}/u.test(text)) return 'has characters outside ASCII';
  if (/[^\t -~]/.test(text)) return 'has control characters';
  if (text !== text.trim()) return 'has white space at an end';
  if (text.startsWith('=?base64?') && text.endsWith('?=')) return 'already looks encoded';
  return undefined;
}

function base64(text: string): string {
  return btoa(
    utf8(text)
      .map((byte) => String.fromCharCode(byte))
      .join(''),
  );
}
