import { finding, quote, type Finding } from '../finding.js';
import type { Position } from '../positions.js';
import { ANNOTATION, type Schema } from '../schema.js';

// Names are matched in snake case, and by their last words: `secret_name` holds no secret.
const CREDENTIAL =
  /(password|passwd|passphrase|secret|credentials?|token|(api|access|secret|private|auth|signing|encryption|license|subscription|session|master|ssh)_?key|(^|_)(pwd|pat|jwt|otp|bearer|auth|authorization|cookie))(_(value|header|hash|\d+))?$/;
const HARMLESS_TOKEN =
  /(page|paging|pagination|next|prev|previous|continuation|continue|cursor|offset|start|sync|delta|resume|resumption|scroll|idempotency|request|progress|cancel|cancellation|consistency|design|stop|max|base|quote|input|output|from|to|buy|sell)_?token$|^(page|cursor)$/;
const PERSONAL =
  /(^|_)(e_?mail(_address)?|(tele)?phone(_number)?|ssn|social_security(_number)?|passport(_number)?|(credit_)?card_number|credit_card|cvv|iban|dob|date_of_birth|birth_?(date|day)|(first|last|full)_name|(home|street)_address|(national|tax)_id)$/;

/** `schemas` describe the argument, and `names` are the argument's and the header's. */
export function isCredential(names: readonly string[], schemas: readonly Schema[]): boolean {
  if (schemas.some(({ type }) => type === 'boolean')) return false;
  if (schemas.some(({ format }) => format === 'password')) return true;
  const words = names.map(snakeCase);
  const suspects = words.filter((name) => CREDENTIAL.test(name) && !HARMLESS_TOKEN.test(name));
  // A bare "token" is whatever kind the other name says.
  const explained = suspects.length > 0 && words.some((name) => HARMLESS_TOKEN.test(name));
  return suspects.some((name) => name !== 'token' || !explained);
}

/** Proxies and their logs see headers, so the specification advises against these. */
export function checkSensitive(site: Position): Finding | undefined {
  const { schema, pointer } = site;
  const name = schema[ANNOTATION];
  const names = [argumentName(site), name].filter((each) => typeof each === 'string');
  const what = isCredential(names, [schema])
    ? 'a credential'
    : isPersonal(names, schema) && 'personal data';
  if (!what) return undefined;
  const message = `${quote(name)} seems to put ${what} in a header, where proxies can read and log it. Route on another argument.`;
  return finding('sensitive-value', message, pointer, ANNOTATION);
}

function isPersonal(names: readonly string[], { type, format }: Schema): boolean {
  if (type === 'boolean') return false;
  return format === 'email' || names.some((name) => PERSONAL.test(snakeCase(name)));
}

function argumentName({ key, parent }: Position): string | undefined {
  return typeof key === 'string' ? key : parent && argumentName(parent);
}

function snakeCase(name: string): string {
  if (/^[A-Za-z]?[a-z_]{0,63}$/.test(name)) return name.toLowerCase();
  return name
    .slice(-64)
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[^A-Za-z\d]+/g, '_')
    .toLowerCase();
}
