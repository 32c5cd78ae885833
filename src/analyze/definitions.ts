import { MAX_DEPTH, tooDeep } from './limits.js';
import { isObject, type Schema } from './schema.js';

export const SCHEMA_KEYS = ['inputSchema', 'input_schema'] as const;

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
}

const TYPES = new Set(['object', 'array', 'string', 'integer', 'number', 'boolean', 'null']);

/** Finds tools at any depth of a JSON value. A value with none may be a bare schema. */
export function findDefinitions(root: unknown): Definition[] {
  const found: Definition[] = [];
  const keys: string[] = [];

  const visit = (value: object, inList: boolean): void => {
    if (keys.length >= MAX_DEPTH) throw tooDeep();
    const count = found.length;
    if (isObject(value) && !declaresProperties(value, keys)) {
      for (const schemaKey of SCHEMA_KEYS) {
        const schema = value[schemaKey];
        if (schema === undefined) continue;
        const label = inList ? undefined : keys.at(-1);
        const name = typeof value.name === 'string' ? value.name : (label ?? `tool ${count + 1}`);
        const outputSchema = value.outputSchema ?? value.output_schema;
        found.push({ name, keys: [...keys], schemaKey, schema, outputSchema });
      }
    }
    if (found.length > count) return;
    for (const key of Object.keys(value)) {
      const member = (value as Schema)[key];
      if (typeof member !== 'object' || member === null) continue;
      keys.push(key);
      visit(member, Array.isArray(value));
      keys.pop();
    }
  };

  if (typeof root === 'object' && root !== null) visit(root, false);
  if (found.length > 0 || !isBareSchema(root)) return found;
  const name = typeof root.title === 'string' ? root.title : 'the schema';
  return [{ name, keys: [], schemaKey: undefined, schema: root, outputSchema: undefined }];
}

/** A schema that describes tools, as the protocol's own does, has a property named inputSchema. */
function declaresProperties(value: Schema, keys: readonly string[]): boolean {
  return keys.at(-1) === 'properties' && typeof value.name !== 'string';
}

/** A package.json has a `type` too. */
function isBareSchema(value: unknown): value is Schema {
  if (!isObject(value)) return false;
  const typed = [value.type].flat().some((type) => TYPES.has(type as string));
  return typed || isObject(value.properties) || typeof value.$ref === 'string';
}
