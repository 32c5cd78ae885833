import { MAX_DEPTH, tooDeep } from '../../analyze/limits.js';
import { SCHEMA_KEYS } from '../../analyze/schema.js';
import { Cursor } from './cursor.js';
import type { Outline } from './outline.js';

/** A tool definition, by the numbers that its parts have in the outline. */
export interface Definition {
  readonly name: string;
  readonly container: number;
  /** Its key for the input schema. Undefined for a bare schema, which is its own definition. */
  readonly schemaKey: string | undefined;
  /** Not checked: it may be an array, and is undefined for a scalar. */
  readonly input: number | undefined;
  readonly output: number | undefined;
}

/** What an object has that could make it a tool, or lead to one. */
interface Parts {
  readonly name: string | undefined;
  readonly hasInput: boolean;
  /** Its containers and input schemas. As in `JSON.parse`, only the last with a key counts. */
  readonly members: ReadonlyMap<string, number | undefined>;
}

const TYPES = new Set(['object', 'array', 'string', 'integer', 'number', 'boolean', 'null']);

/** Reports the tools at any depth of the value `root`. A value with none may be a bare schema. */
export function findDefinitions(
  outline: Outline,
  root: number,
  found: (definition: Definition) => void,
): void {
  let count = 0;

  /** `label` is the container's key, if it is a member of an object. */
  const visit = (container: number, label: string | undefined, depth: number): void => {
    if (depth > MAX_DEPTH) throw tooDeep();
    if (!outline.isObject(container)) {
      for (let item = container + 1; item < outline.next(container); item = outline.next(item))
        visit(item, undefined, depth + 1);
      return;
    }
    const { name, hasInput, members } = partsOf(outline, container);
    // A schema that describes tools, as the protocol's own does, has a property named inputSchema.
    const isTool = hasInput && (label !== 'properties' || name !== undefined);
    // In what is plainly a schema, an `inputSchema` is a definition's name or a part of some data.
    if (container === root && !isTool && memberValue(outline, root, 'type') === 'object') return;

    members.forEach((member, key) => {
      if (isTool && isInputKey(key)) {
        count++;
        const output = members.get('outputSchema') ?? members.get('output_schema');
        found({
          name: name ?? label ?? `tool ${count}`,
          container,
          schemaKey: key,
          input: member,
          output,
        });
      } else if (member !== undefined && !(isTool && isOutputKey(key)))
        visit(member, key, depth + 1);
    });
  };

  visit(root, undefined, 1);
  if (count > 0 || !isBareSchema(outline, root)) return;
  const title = memberValue(outline, root, 'title');
  const name = typeof title === 'string' ? title : 'the schema';
  found({ name, container: root, schemaKey: undefined, input: root, output: undefined });
}

function partsOf(outline: Outline, object: number): Parts {
  const members = new Map<string, number | undefined>();
  let name: string | undefined;
  let hasInput = false;
  for (const entry = new Cursor(outline, object); entry.next();) {
    const { key = '', container } = entry;
    if (key === 'name') name = entry.string();
    else hasInput ||= isInputKey(key);
    if (container !== undefined || isInputKey(key) || (members.size > 0 && members.has(key)))
      members.set(key, container);
  }
  return { name, hasInput, members };
}

/** A package.json has a `type` too. */
function isBareSchema(outline: Outline, root: number): boolean {
  if (!outline.isObject(root)) return false;
  return (
    [memberValue(outline, root, 'type')].flat().some((type) => TYPES.has(type as string)) ||
    memberText(outline, root, 'properties')?.[0] === '{' ||
    memberText(outline, root, '$ref')?.[0] === '"'
  );
}

function memberValue(outline: Outline, object: number, key: string): unknown {
  return JSON.parse(memberText(outline, object, key) ?? 'null');
}

function memberText(outline: Outline, object: number, key: string): string | undefined {
  let text: string | undefined;
  for (const entry = new Cursor(outline, object); entry.next();)
    if (entry.key === key) text = outline.json.slice(entry.valueStart, entry.end);
  return text;
}

function isInputKey(key: string): boolean {
  return key === SCHEMA_KEYS[0] || key === SCHEMA_KEYS[1];
}

function isOutputKey(key: string): boolean {
  return key === 'outputSchema' || key === 'output_schema';
}
