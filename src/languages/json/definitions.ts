import { MAX_DEPTH, tooDeep } from '../../analyze/limits.js';
import { ANNOTATION, isObject, SCHEMA_KEYS, type Schema } from '../../analyze/schema.js';

/** A tool definition inside some larger value. */
export interface Definition {
  readonly name: string;
  /** The keys that lead to the definition. */
  readonly keys: readonly string[];
  /** Its key for the input schema. Undefined for a bare schema, which is its own definition. */
  readonly schemaKey: string | undefined;
  /** Not checked: a definition may have anything here. */
  readonly schema: unknown;
  readonly outputSchema: unknown;
  /** Nothing in it needs a closer look: it has no annotation key, and is not too deep. */
  readonly plain: boolean;
  /** How many keys that are named like `schemaKey` come before its own. */
  readonly ordinal: number;
}

export interface Survey {
  readonly definitions: readonly Definition[];
  /** The number of all such keys. Undefined if the text may have them in another order. */
  readonly schemaKeys: number | undefined;
}

const TYPES = new Set(['object', 'array', 'string', 'integer', 'number', 'boolean', 'null']);

/** Finds tools at any depth of a JSON value, in one pass. A value with none may be a bare schema. */
export function survey(root: unknown): Survey {
  const definitions: Definition[] = [];
  const keys: string[] = [];
  let [schemaKeys, ordered, plain] = [0, true, true];

  const inspect = (value: unknown, depth: number): void => {
    if (depth > MAX_DEPTH) plain = ordered = false;
    else if (Array.isArray(value)) {
      for (const item of value) if (typeof item === 'object') inspect(item, depth + 1);
    } else {
      for (const key in value as Schema) {
        if (key === ANNOTATION) plain = false;
        else if (isSchemaKey(key)) schemaKeys++;
        const member = (value as Schema)[key];
        if (typeof member === 'object') inspect(member, depth + 1);
      }
    }
  };

  const addTool = (tool: Schema, label: string | undefined): void => {
    const name =
      typeof tool.name === 'string' ? tool.name : (label ?? `tool ${definitions.length + 1}`);
    const outputSchema = tool.outputSchema ?? tool.output_schema;
    const own: { schemaKey: string; ordinal: number }[] = [];
    plain = true;
    for (const key in tool) {
      if (isSchemaKey(key)) own.push({ schemaKey: key, ordinal: schemaKeys++ });
      if (typeof tool[key] === 'object') inspect(tool[key], 1);
    }
    for (const { schemaKey, ordinal } of own) {
      definitions.push({
        name,
        keys: keys.slice(),
        schemaKey,
        schema: tool[schemaKey],
        outputSchema,
        plain,
        ordinal,
      });
    }
  };

  const visit = (value: object, inList: boolean): void => {
    if (keys.length >= MAX_DEPTH) throw tooDeep();
    if (isTool(value, keys)) return addTool(value, inList ? undefined : keys.at(-1));
    const [isList, before] = [Array.isArray(value), schemaKeys];
    const names = Object.keys(value);
    for (const key of names) {
      if (isSchemaKey(key)) schemaKeys++;
      const member = (value as Schema)[key];
      if (typeof member !== 'object' || member === null) continue;
      keys.push(key);
      visit(member, isList);
      keys.pop();
    }
    // Parsing puts the keys that are integers first.
    if (!isList && schemaKeys > before && /^\d/.test(names[0] ?? '')) ordered = false;
  };

  if (typeof root === 'object' && root !== null) visit(root, false);
  if (definitions.length === 0 && isBareSchema(root)) {
    const name = typeof root.title === 'string' ? root.title : 'the schema';
    definitions.push({
      name,
      keys,
      schemaKey: undefined,
      schema: root,
      outputSchema: undefined,
      plain: false,
      ordinal: -1,
    });
  }
  return { definitions, schemaKeys: ordered ? schemaKeys : undefined };
}

function isSchemaKey(key: string): boolean {
  return key === SCHEMA_KEYS[0] || key === SCHEMA_KEYS[1];
}

/** A schema that describes tools, as the protocol's own does, has a property named inputSchema. */
function isTool(value: object, keys: readonly string[]): value is Schema {
  if (!(SCHEMA_KEYS[0] in value || SCHEMA_KEYS[1] in value)) return false;
  return keys.at(-1) !== 'properties' || typeof (value as Schema).name === 'string';
}

/** A package.json has a `type` too. */
function isBareSchema(value: unknown): value is Schema {
  if (!isObject(value)) return false;
  const typed = [value.type].flat().some((type) => TYPES.has(type as string));
  return typed || isObject(value.properties) || typeof value.$ref === 'string';
}
