import { METHODS, PARSERS } from '../builders/signatures.js';
import {
  force,
  isPrimitive,
  isRecord,
  type Call,
  type Unknown,
  type Value,
} from '../evaluate/values.js';
import { ts } from '../syntax.js';
import type { Dialect } from './registration.js';
import { REGISTER } from './syntax.js';

/**
 * What a function that is out of sight does with a schema. `registers`: it makes a tool of it.
 * `serves`: it describes a prompt or a form with it. `reads`: it validates, logs or compares.
 * `passes`: the schema is in the result. Undefined if nothing is known.
 */
export type Effect = 'registers' | 'serves' | 'reads' | 'passes';

const SERVES = /^(?:(?:register|add)?(?:Prompt|Resource)\w*|prompt|elicit\w*|createMessage)$/;
const VALIDATES = /^(?:compile|validate|getValidator|Validator)$/;
const LOGS = /^(?:log|trace|debug|info|notice|warn|warning|error|fatal|inspect|stringify)$/;
const LOOKS = /^(?:has|includes|indexOf|test|isFrozen|isDeepStrictEqual|getOwnProperty\w+)$/;
/** Modules that assert, log or check a value. */
const CHECKERS =
  /^(?:(?:node:)?(?:assert|test|console)\b|vitest|@jest\/|chai$|bun:test|(?:@sinclair\/)?typebox\/(?:value|compile|errors))/;
/** Modules that validate a route's or a form's input. */
export const ROUTE_VALIDATORS = /^(?:@trpc\/|@hookform\/|@hono\/[\w-]+-validator)/;
const CHECKING_GLOBALS = /^(?:console|expect|assert|Error|TypeError)$/;

export function effectOf(callee: Unknown, call: Call): Effect | undefined {
  const { name = '', cause } = callee;
  if (isRegistering(name, call)) return 'registers';
  if (SERVES.test(name) && !name.includes('Tool')) return 'serves';
  const isChecker =
    cause.from === undefined
      ? ts.isIdentifier(cause.node) && CHECKING_GLOBALS.test(cause.node.text)
      : CHECKERS.test(cause.from) || ROUTE_VALIDATORS.test(cause.from);
  if (isChecker || [VALIDATES, LOGS, LOOKS, PARSERS].some((names) => names.test(name)))
    return 'reads';
  const isBuilding = METHODS.has(name) && name !== 'register' && callee.owner !== undefined;
  return isBuilding || isWrapper(callee) ? 'passes' : undefined;
}

/** Whether it gives a schema that advertises what its argument says. */
export function isWrapper({ name, cause }: Unknown): boolean {
  if (name === 'reachable') return cause.from?.startsWith('mcp-header-fix') ?? false;
  return name === 'fromJsonSchema' || name === 'jsonSchema';
}

export function isValidating({ name = '' }: Unknown): boolean {
  return VALIDATES.test(name);
}

/** Other libraries have a `tool` or an `addTool` too, so those must be called as the SDKs' are. */
function isRegistering(name: string, { args }: Call): boolean {
  const has = (value: Value, key: string): boolean => isRecord(value) && key in value;
  if (name === 'addTool') return ['parameters', 'execute'].some((key) => has(force(args[0]), key));
  if (name === 'addTools') return Array.isArray(force(args[0]));
  if (name === 'update') return has(args[0], 'paramsSchema');
  if (name === 'tool')
    return (
      args.length > 1 && !isRecord(args[0]) && !isRecord(args.at(-1)) && !isPrimitive(args.at(-1))
    );
  const [first, second] = args.slice(name.includes('App') ? 1 : 0);
  return REGISTER.test(name) && !isRecord(first) && second !== undefined;
}

const SDKS: readonly (readonly [string, Dialect])[] = [
  ['@modelcontextprotocol/server', 'sdk2'],
  ['@modelcontextprotocol/sdk', 'sdk1'],
];

/** The SDK that a test says is in use. */
export function dialectBy(names: (sdk: string) => boolean): Dialect | undefined {
  return SDKS.find(([sdk]) => names(sdk))?.[1];
}

export function isServerClass({ name = '', cause }: Unknown): boolean {
  return (
    /^(?:Mcp)?Server$|^FastMCP$/.test(name) && /modelcontextprotocol|fastmcp/.test(cause.from ?? '')
  );
}
