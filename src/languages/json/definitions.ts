import { MAX_DEPTH, tooDeep } from '../../analyze/limits.js';
import {
  ANNOTATION,
  hasIntegerKey,
  isObject,
  SCHEMA_KEYS,
  type Schema,
} from '../../analyze/schema.js';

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
  /** How often its input schema has the annotation's key. Infinite if that is too deep to count. */
  readonly annotations: number;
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
  let [schemaKeys, ordered, annotations] = [0, true, 0];

  const inspect = (value: unknown, depth: number): void => {
    if (depth > MAX_DEPTH) {
      ordered = false;
      annotations = Infinity;
    } else if (Array.isArray(value)) {
      for (const item of value) if (typeof item === 'object') inspect(item, depth + 1);
    } else {
      for (const key in value as Schema) {
        if (key === ANNOTATION) annotations++;
        else if (isSchemaKey(key)) schemaKeys++;
        const member = (value as Schema)[key];
        if (typeof member === 'object') inspect(member, depth + 1);
      }
    }
  };

  /** Adds a definition for one of a tool's input schemas, whose key has just been counted. */
  const add = (tool: Schema, schemaKey: string, label: string | undefined): void => {
    const name =
      typeof tool.name === 'string' ? tool.name : (label ?? `tool ${definitions.length + 1}`);
    const schema = tool[schemaKey];
    const outputSchema = tool.outputSchema ?? tool.output_schema;
    const ordinal = schemaKeys - 1;
    annotations = 0;
    if (typeof schema === 'object') inspect(schema, 1);
    definitions.push({
      name,
      keys: keys.slice(),
      schemaKey,
      schema,
      outputSchema,
      annotations,
      ordinal,
    });
  };

  const visit = (value: Schema, inList: boolean): void => {
    if (keys.length >= MAX_DEPTH) throw tooDeep();
    const isList = Array.isArray(value);
    const tool = !isList && isTool(value, keys);
    const before = schemaKeys;
    for (const key in value) {
      const member = value[key];
      if (isSchemaKey(key)) schemaKeys++;
      if (tool && isSchemaKey(key)) add(value, key, inList ? undefined : keys.at(-1));
      else if (typeof member !== 'object' || member === null) continue;
      else if (tool && (key === 'outputSchema' || key === 'output_schema')) inspect(member, 1);
      else {
        keys.push(key);
        visit(member as Schema, isList);
        keys.pop();
      }
    }
    if (!isList && !tool && schemaKeys > before && hasIntegerKey(value)) ordered = false;
  };

  // In what is plainly a schema, an `inputSchema` is a definition's name or a part of some data.
  const isPlainlySchema = isObject(root) && root.type === 'object' && !isTool(root, keys);
  if (!isPlainlySchema && typeof root === 'object' && root !== null) visit(root as Schema, false);
  if (definitions.length === 0 && isBareSchema(root)) {
    const name = typeof root.title === 'string' ? root.title : 'the schema';
    definitions.push({
      name,
      keys,
      schemaKey: undefined,
      schema: root,
      outputSchema: undefined,
      annotations: Infinity,
      ordinal: -1,
    });
  }
  return { definitions, schemaKeys: ordered ? schemaKeys : undefined };
}

function isSchemaKey(key: string): boolean {
  return key === SCHEMA_KEYS[0] || key === SCHEMA_KEYS[1];
}

/** A schema that describes tools, as the protocol's own does, has a property named inputSchema. */
function isTool(value: Schema, keys: readonly string[]): boolean {
  if (!(SCHEMA_KEYS[0] in value || SCHEMA_KEYS[1] in value)) return false;
  return keys.at(-1) !== 'properties' || typeof value.name === 'string';
}

/** A package.json has a `type` too. */
function isBareSchema(value: unknown): value is Schema {
  if (!isObject(value)) return false;
  const typed = [value.type].flat().some((type) => TYPES.has(type as string));
  return typed || isObject(value.properties) || typeof value.$ref === 'string';
}
