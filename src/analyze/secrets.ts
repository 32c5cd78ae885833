import type { Position } from './positions.js';
import { listOf, type Path, type Schema } from './schema.js';
import * as words from './secret-words.js';

/** What an argument seems to hold. It completes "looks like …". */
export type Secret = 'a credential' | 'a connection string' | 'payment data' | 'personal data';

/** A name that says nothing without its parent's. */
const VAGUE = /^(value|token|key|code|number|exp|expiry|ur[il])$/i;
const SECRET_FORMATS = new Set<unknown>(['password', 'secret', 'jwt']);
const SECRET_FLAGS = ['writeOnly', 'x-secret', 'x-sensitive'];
/** `postgres://app:hunter2@db`, `user:password`, or `Server=db;Password=…`. */
const LOGIN = /:\/\/[^\s/:@]{0,64}:[^\s/@]{1,64}@|\buser(?:name)?:pass|; ?(?:password|pwd)=/i;
const WARNING =
  /\bkeep (?:it|this) (?:secret|private)|\b(?:never|do not|don't) (?:log|share|expose)(?: it| this|\W*$)|\bthis is (?:a )?(?:secret|sensitive)\W*$/i;
const FIRST_SENTENCE = /^\W*(?:(?:optional|required)\W+)?((?:(?![.;]\s|e\.g\.).){0,300})/i;
/** Where the subject of a phrase ends: at punctuation, which is `__`, or at one of these words. */
const AFTER_SUBJECT =
  /(?:__|_(?:of|for|to|that|which|whose|where|when|if|in|on|from|with|by|used|the|an?|your|this)_).*/;

/**
 * What an argument plainly holds that no header should. `names` are its own, first, and those of
 * its header and its definitions. `schemas` describe it.
 *
 *     db_password, token_github, { "description": "The account password" }   // a credential
 *     secret_name, page_token, { "description": "Name of the secret" }       // undefined
 */
export function secretIn(names: readonly string[], schemas: readonly Schema[]): Secret | undefined {
  if (!canBeSecret(schemas)) return undefined;
  if (names.some((name) => words.STEM.test(name))) {
    const spelt = names.map(snakeCase);
    // A bare "token" is whatever kind another name says.
    const isCursor =
      spelt.includes('token') && spelt.some((name) => words.HARMLESS_TOKEN.test(name));
    for (const name of spelt) {
      const secret = isCursor && name === 'token' ? undefined : secretNamed(name);
      if (secret) return secret;
    }
  }
  for (const schema of schemas) {
    const secret = secretDeclared(schema);
    if (secret) return secret;
  }
  return undefined;
}

/**
 * Whether an argument may hold a secret, although it does not plainly: a key that belongs to
 * nothing known, as `acme_key` does, a member of `secrets`, or one whose description speaks of a
 * credential in passing.
 */
export function mayBeSecret(path: Path, schemas: readonly Schema[]): boolean {
  if (!canBeSecret(schemas)) return false;
  const name = snakeCase(nameOfArgument(path)).replace(words.FORM, '');
  const owner = /^(.+)_keys?$/.exec(name)?.[1] ?? /^key_(.+)$/.exec(name)?.[1];
  const isSuspect =
    owner !== undefined ||
    words.DOUBTFUL.test(name) ||
    path.slice(0, -1).some((above) => secretNamed(snakeCase(above)) !== undefined) ||
    schemas.some((schema) =>
      suspectSentences(schema).some((each) => !words.ABOUT.test(subjectOf(each))),
    );
  return isSuspect && !words.ABOUT.test(name) && !words.ORDINARY.test(owner ?? name);
}

/** Data that a log should not hold, and that a gateway may all the same have to route on. */
export function isPersonal(names: readonly string[], schemas: readonly Schema[]): boolean {
  if (schemas.some(({ type }) => type === 'boolean')) return false;
  return (
    schemas.some(({ format }) => format === 'email') ||
    names.some((name) => words.PERSONAL.test(snakeCase(name)))
  );
}

function canBeSecret(schemas: readonly Schema[]): boolean {
  return (
    !schemas.some(({ type }) => type === 'boolean' || listOf(type).includes('boolean')) &&
    !isOneOfAFew(schemas)
  );
}

function secretNamed(full: string): Secret | undefined {
  const name = full.replace(words.FORM, '');
  if (words.IDENTITY.test(name)) return 'personal data';
  if (words.CONNECTION.test(full) && (/ur[il]$/.test(name) || !words.ABOUT.test(name)))
    return 'a connection string';
  if (words.ABOUT.test(subjectOf(name)) && !name.includes('card_expir')) return undefined;
  if (words.PAYMENT.test(name)) return 'payment data';
  const isToken = words.TOKEN.test(name) && !words.HARMLESS_TOKEN.test(name);
  return isToken ||
    words.CREDENTIAL.test(full) ||
    words.CREDENTIAL.test(name) ||
    words.CREDENTIAL_AT_END.test(name)
    ? 'a credential'
    : undefined;
}

function secretDeclared(schema: Schema): Secret | undefined {
  const { format, description, examples } = schema;
  if (SECRET_FORMATS.has(format) || SECRET_FLAGS.some((flag) => schema[flag] === true))
    return 'a credential';
  if (format === 'credit-card' || format === 'credit_card') return 'payment data';
  if (showsLogin(description) || showsLogin(schema.default) || listOf(examples).some(showsLogin))
    return 'a connection string';
  if (typeof description === 'string' && WARNING.test(description)) return 'a credential';
  for (const sentence of suspectSentences(schema)) {
    const subject = subjectOf(sentence);
    if (words.ABOUT.test(subject) && !words.CONNECTION.test(subject)) continue;
    const secret = speaksOf(subject);
    if (secret) return secret;
  }
  return undefined;
}

function showsLogin(text: unknown): boolean {
  return typeof text === 'string' && LOGIN.test(text);
}

function speaksOf(phrase: string): Secret | undefined {
  if (words.CONNECTION.test(phrase)) return 'a connection string';
  if (words.PAYMENT.test(phrase)) return 'payment data';
  return words.CREDENTIAL.test(phrase) || words.DESCRIBED_TOKEN.test(phrase)
    ? 'a credential'
    : undefined;
}

/** Of the title and the description's first sentence, those that speak of a secret, in snake case. */
function suspectSentences({ title, description }: Schema): string[] {
  const sentences: string[] = [];
  for (const text of [title, description]) {
    if (typeof text !== 'string' || !words.STEM.test(text)) continue;
    const phrases = (FIRST_SENTENCE.exec(text)?.[1] ?? '').split(/[(,:—]| - /);
    const sentence = phrases.map(joinWords).join('__');
    if (speaksOf(sentence)) sentences.push(sentence);
  }
  return sentences;
}

function joinWords(text: string): string {
  return (text.toLowerCase().match(/[a-z\d]+/g) ?? []).join('_');
}

/** `name_of_the_secret` is about a name, and `the_value_of_the_secret` about the secret. */
function subjectOf(sentence: string): string {
  return sentence.replace(/^(?:the_)?(?:value|contents?)_of_/, '').replace(AFTER_SUBJECT, '');
}

/** A listed value is no secret. A list in one branch, such as `const: null`, leaves the others open. */
export function isOneOfAFew(schemas: readonly Schema[]): boolean {
  const lists = (schema: Schema): boolean => 'enum' in schema || 'const' in schema;
  const isOpen = (schema: Schema): boolean => !lists(schema) && (schema.type ?? 'null') !== 'null';
  return schemas.some(lists) && !schemas.some(isOpen);
}

/** The last name of a path, with the one before if it says nothing alone: `card_number`. */
export function nameOfArgument(path: Path): string {
  const name = path.at(-1) ?? '';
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

/** `openAIKey` and `Open-AI-Key` give `open_ai_key`. */
export function snakeCase(name: string): string {
  const parts = name.slice(-64).match(/[A-Z]+s?(?![a-z])\d*|[A-Z]?[a-z\d]+/g) ?? [];
  return parts.join('_').toLowerCase();
}
