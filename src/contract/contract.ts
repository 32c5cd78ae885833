import { quote, RULES, type Rule } from '../analyze/finding.js';
import { isToken } from '../analyze/rules/name.js';
import { keyOfName } from '../analyze/rules/unique.js';
import { isObject } from '../analyze/schema.js';
import type { Place } from '../languages/language.js';

/** Excuses findings. It has a `tool`, a `rule` or both. */
export interface Ignore {
  /** A tool's name, in which `*` stands for any text. */
  readonly tool?: string;
  readonly rule?: Rule;
  readonly reason: string;
}

/** What mcp-header-fix.json holds. */
export interface Contract {
  /** For each header, the dotted paths of the arguments that must send it. */
  readonly headers?: Readonly<Record<string, readonly string[]>>;
  readonly ignore?: readonly Ignore[];
}

/** One argument of one header. */
export interface ContractLine {
  readonly name: string;
  readonly path: string;
}

/** The keys and indexes that lead to a part of a contract. */
export type ContractPath = readonly (string | number)[];

/** A contract that knows where its parts are written. */
export interface PlacedContract extends Contract {
  readonly locate: (path: ContractPath) => Place;
}

/** A slip in a contract. */
export class ContractError extends Error {
  readonly path: ContractPath;

  constructor(message: string, path: ContractPath) {
    super(message);
    this.path = path;
  }
}

/** Throws a `ContractError` at the first slip. A slip that passed would switch a check off unseen. */
export function checkContract(value: unknown): asserts value is Contract {
  const { headers = {}, ignore = [] } = objectWith(['headers', 'ignore', '$schema'], value, []);
  if (!isObject(headers))
    throw new ContractError('"headers" must be an object, as in {"Region": ["region"]}.', [
      'headers',
    ]);
  checkHeaders(headers);
  if (!Array.isArray(ignore)) throw new ContractError('"ignore" must be a list.', ['ignore']);
  for (const [index, each] of ignore.entries()) checkIgnore(each, ['ignore', index]);
}

function objectWith(keys: string[], value: unknown, at: ContractPath): Record<string, unknown> {
  const known = keys.flatMap((key) => (key.startsWith('$') ? [] : quote(key))).join(', ');
  if (!isObject(value))
    throw new ContractError(`This must be an object with the keys ${known}.`, at);
  const stray = Object.keys(value).find((key) => !keys.includes(key));
  if (stray === undefined) return value;
  throw new ContractError(`${quote(stray)} is not a key here. There are: ${known}.`, [
    ...at,
    stray,
  ]);
}

function checkHeaders(headers: Record<string, unknown>): void {
  const names = new Map<string, string>();
  const owners = new Map<string, string>();
  for (const [name, paths] of Object.entries(headers)) {
    const slip = (message: string, ...below: number[]): ContractError =>
      new ContractError(message, ['headers', name, ...below]);
    if (!isToken(name))
      throw slip(`${quote(name)} is not a header name. Use letters, digits and hyphens.`);
    const twin = names.get(keyOfName(name));
    if (twin)
      throw slip(`${quote(name)} and ${quote(twin)} are one header, since case is ignored.`);
    names.set(keyOfName(name), name);
    if (!Array.isArray(paths) || paths.length === 0)
      throw slip(`${quote(name)} needs a list of arguments, as in ["region", "location.region"].`);

    for (const [index, path] of (paths as unknown[]).entries()) {
      if (typeof path !== 'string' || path.split('.').some((part) => !part || part !== part.trim()))
        throw slip(`${quote(path)} is not an argument's path, such as "location.region".`, index);
      const owner = owners.get(path) ?? name;
      if (owner !== name) {
        const both = `${quote(owner)} and ${quote(name)}`;
        throw slip(`${quote(path)} is under both ${both}, and an argument has one header.`, index);
      }
      owners.set(path, name);
    }
  }
}

function checkIgnore(value: unknown, at: ContractPath): void {
  const { tool, rule, reason } = objectWith(['tool', 'rule', 'reason'], value, at);
  if (tool === undefined && rule === undefined)
    throw new ContractError('An ignore needs a "tool", a "rule" or both.', at);
  if (tool !== undefined && (typeof tool !== 'string' || tool === ''))
    throw new ContractError('"tool" must be a name, or a pattern such as "legacy_*".', [
      ...at,
      'tool',
    ]);
  if (rule !== undefined && !(typeof rule === 'string' && Object.hasOwn(RULES, rule))) {
    const rules = Object.keys(RULES).join(', ');
    throw new ContractError(`${quote(rule)} is not a rule. There are: ${rules}.`, [...at, 'rule']);
  }
  if (typeof reason !== 'string' || reason.trim() === '')
    throw new ContractError('An ignore needs a "reason", for whoever reads it next.', at);
}
