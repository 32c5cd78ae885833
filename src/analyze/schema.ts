export const ANNOTATION = 'x-mcp-header';

/** The keys under which a tool has its input schema. */
export const SCHEMA_KEYS = ['inputSchema', 'input_schema'] as const;

/** A JSON Schema object. Nothing is assumed about its keywords: they are users' data. */
export type Schema = Record<string, unknown>;

/** A JSON pointer from the root of an input schema. The root itself is `''`. */
export type Pointer = string;

/** The property names that lead to an argument: `['site', 'zone']`. */
export type Path = readonly string[];

export const HEADER_TYPES = ['string', 'integer', 'boolean'] as const;
export type HeaderType = (typeof HEADER_TYPES)[number];

/** A header that clients send, and the argument that they copy into it. */
export interface Header {
  /** The annotation's value, without the `Mcp-Param-` prefix. */
  readonly name: string;
  readonly path: Path;
  readonly type: HeaderType;
}

const LOWER_A = 0x61;
const LOWER_M = 0x6d;
const LOWER_X = 0x78;

/** Whether a key is the annotation's, or was meant to be: `X-MCP-Header`, `x_mcp_header`. */
export function isLikeAnnotation(key: string): boolean {
  // Every key of every schema comes here, and its first letter rules out nearly all.
  const first = key.charCodeAt(0);
  if (first >= LOWER_A && first < LOWER_X && first !== LOWER_M) return false;
  return /^\s*(?:x[-_]?)?mcp[-_]?(?:param)?headers?(?:[-_]?name)?\s*$/i.test(key);
}

const SCHEMA_SIGNS = new Set([
  'type',
  '$ref',
  'anyOf',
  'oneOf',
  'allOf',
  'enum',
  'const',
  'schema',
]);

/** Whether an object with these keys, wherever it stands, is a schema or an OpenAPI parameter. */
export function looksLikeSchema(keys: readonly (string | undefined)[]): boolean {
  return keys.some((key) => SCHEMA_SIGNS.has(key ?? ''));
}

export function isObject(value: unknown): value is Schema {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isHeaderType(type: unknown): type is HeaderType {
  return HEADER_TYPES.includes(type as HeaderType);
}

/** Reads a key that users chose, such as `constructor`, without seeing the prototype's. */
export function own(container: unknown, key: string): unknown {
  return typeof container === 'object' && container !== null && Object.hasOwn(container, key)
    ? (container as Schema)[key]
    : undefined;
}

/** Writes a key that users chose, such as `__proto__`, as an ordinary member. */
export function setOwn(container: object, key: string, value: unknown): void {
  if (key !== '__proto__') (container as Schema)[key] = value;
  else {
    Object.defineProperty(container, key, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
  }
}

/** Equality of JSON values, in which the order of keys is nothing. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
  if (Array.isArray(a) || Array.isArray(b)) {
    if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return false;
    for (let index = 0; index < a.length; index++) if (!sameJson(a[index], b[index])) return false;
    return true;
  }
  const keys = Object.keys(b);
  let count = 0;
  for (const key in a) {
    const isShared = keys[count++] === key || Object.hasOwn(b, key);
    if (!isShared || !sameJson((a as Schema)[key], (b as Schema)[key])) return false;
  }
  return count === keys.length;
}

/** The items of a keyword that should be an array, and may be anything. */
export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Whether an object may list its keys in another order than its text did. */
export function hasIntegerKey(object: object): boolean {
  for (const key in object) return /^\d+$/.test(key);
  return false;
}
