import { finding, quote, type Finding } from '../finding.js';
import type { Position } from '../positions.js';
import { ANNOTATION, type Path, type Schema } from '../schema.js';

// Names are matched in snake case, and by their last words: `secret_name` holds no secret.
const CREDENTIAL =
  /(password|passwd|passphrase|passcode|secret|credentials?|token|(api|access|secret|private|auth|signing|encryption|license|subscription|session|master|ssh)_?keys?|(^|_)(pass|pwd|pat|jwt|otp|bearer|auth|authorization|cookie))(_?\d+|_(value|header|hash|confirm(ation)?|repeat|plain|text|raw|string|str|pem|b64|base64|hex))*$/;
const HARMLESS_TOKEN =
  /(page|paging|pagination|next|prev|previous|after|before|marker|list|continuation|continue|cursor|offset|start|starting|sync|delta|change|batch|partition|resume|resumption|scroll|idempotency|progress|cancel|cancellation|consistency|design|stop|max|base|quote|input|output|from|to|buy|sell)_?token$|^(page|cursor)$/;
/** A name that says nothing without its parent's, or without a description. */
const VAGUE = /^(value|token|key)$/i;
const DESCRIBED_AS_CREDENTIAL = /\b(api[ _-]?key|access token|secret key|password)\b/i;
const PERSONAL =
  /(^|_)(e_?mail(_address)?|(tele)?phone(_number)?|ssn|social_security(_number)?|passport(_number)?|(credit_)?card_number|credit_card|cvv|iban|dob|date_of_birth|birth_?(date|day)|(first|last|full)_name|(home|street)_address|(national|tax)_id)$/;

/** `schemas` describe the argument, and `names` are the argument's and the header's. */
export function isCredential(names: readonly string[], schemas: readonly Schema[]): boolean {
  const isSuspect =
    schemas.some(({ format }) => format === 'password') || isNamedSo(names, schemas);
  return isSuspect && !schemas.some(({ type }) => type === 'boolean') && !isOneOfAFew(schemas);
}

function isNamedSo(names: readonly string[], schemas: readonly Schema[]): boolean {
  if (VAGUE.test(names[0] ?? '') && schemas.some(isDescribedSo)) return true;
  const words = names.map(snakeCase);
  const suspects = words.filter((name) => CREDENTIAL.test(name) && !HARMLESS_TOKEN.test(name));
  if (suspects.length === 0) return false;
  // A bare "token" is whatever kind the other name says.
  return (
    suspects.some((name) => name !== 'token') || !words.some((name) => HARMLESS_TOKEN.test(name))
  );
}

function isDescribedSo({ description }: Schema): boolean {
  return typeof description === 'string' && DESCRIBED_AS_CREDENTIAL.test(description);
}

/** A listed value is no secret. A list in one branch, such as `const: null`, leaves the others open. */
export function isOneOfAFew(schemas: readonly Schema[]): boolean {
  const lists = (schema: Schema): boolean => 'enum' in schema || 'const' in schema;
  const isOpen = (schema: Schema): boolean => !lists(schema) && (schema.type ?? 'null') !== 'null';
  return schemas.some(lists) && !schemas.some(isOpen);
}

export function sensitivityOf(
  names: readonly string[],
  schemas: readonly Schema[],
): 'a credential' | 'personal data' | undefined {
  if (isCredential(names, schemas)) return 'a credential';
  return schemas.some((schema) => isPersonal(names, schema)) ? 'personal data' : undefined;
}

/** Proxies and their logs see headers, so the specification advises against these. */
export function checkSensitive(site: Position): Finding | undefined {
  const { schema, pointer } = site;
  const name = schema[ANNOTATION];
  const names = typeof name === 'string' ? [nameAt(site), name] : [nameAt(site)];
  const what = sensitivityOf(names, [schema]);
  if (!what) return undefined;
  const message = `${quote(name)} seems to put ${what} in a header, where proxies can read and log it. Route on another argument.`;
  return finding('sensitive-value', message, pointer, ANNOTATION);
}

function isPersonal(names: readonly string[], { type, format }: Schema): boolean {
  if (type === 'boolean') return false;
  return format === 'email' || names.some((name) => PERSONAL.test(snakeCase(name)));
}

export function nameOfArgument(path: Path): string {
  const name = path[path.length - 1] ?? '';
  return VAGUE.test(name) ? path.slice(-2).join('_') : name;
}

/** As far as it shows where the site is written, which may be in a definition. */
export function nameAt(site: Position): string {
  const names: string[] = [];
  for (let at: Position | undefined = site; at && names.length < 2; at = at.parent) {
    if (typeof at.key === 'string') names.push(at.key);
  }
  return nameOfArgument(names.reverse());
}

export function snakeCase(name: string): string {
  if (/^[A-Za-z]?[a-z_]{0,63}$/.test(name)) return name.toLowerCase();
  return name
    .slice(-64)
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[^A-Za-z\d]+/g, '_')
    .toLowerCase();
}
