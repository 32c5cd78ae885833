import { MAX_DEPTH, tooDeep } from '../../analyze/limits.js';
import { isLikeAnnotation, SCHEMA_KEYS } from '../../analyze/schema.js';
import { Cursor, memberText } from './cursor.js';
import type { Outline } from './outline.js';

/** A tool, by the numbers that its parts have in the outline. */
export interface FoundTool {
  readonly name: string;
  readonly container: number;
  /** The array or map that it is in, with the other tools of its list. */
  readonly holder: number | undefined;
  /** Its key for the input schema. Undefined for a bare schema, which stands for its tool. */
  readonly schemaKey: string | undefined;
  /** Not checked: it may be an array, and is undefined for a scalar. */
  readonly input: number | undefined;
  readonly output: number | undefined;
}

export interface Found {
  readonly tools: readonly FoundTool[];
  /** The objects outside any tool's schemas that have the annotation's key, unless they are data. */
  readonly strays: readonly number[];
}

/** What an object has that could make it a tool, or lead to one. */
interface Parts {
  readonly name: string | undefined;
  readonly hasInput: boolean;
  readonly isAnnotated: boolean;
  /** Its containers and input schemas. As in `JSON.parse`, only the last with a key counts. */
  readonly members: ReadonlyMap<string, number | undefined>;
}

/** How a container was reached. */
interface Way {
  readonly holder: number | undefined;
  /** Its key, if it is a member of an object. */
  readonly label: string | undefined;
  readonly depth: number;
  /** It is in a value that is shown or returned, where an annotation asks for no header. */
  readonly isData: boolean;
}

const TYPES = new Set(['object', 'array', 'string', 'integer', 'number', 'boolean', 'null']);
const DATA_KEYS = new Set(['default', 'const', 'enum', 'example', 'examples', 'responses']);

/**
 * Finds the tools at any depth of the value `root`. A value with none may be a bare schema.
 *
 *     { "result": { "tools": [{ "name": "a", "inputSchema": {…} }] } }   // the tool "a"
 *     { "b": { "inputSchema": {…} } }                                    // the tool "b"
 *     { "type": "object", "title": "c", "properties": {…} }              // the bare schema "c"
 */
export function findTools(outline: Outline, root: number): Found {
  const tools: FoundTool[] = [];
  const strays: number[] = [];

  const visit = (container: number, { holder, label, depth, isData }: Way): void => {
    if (depth > MAX_DEPTH) throw tooDeep();
    if (!outline.isObject(container)) {
      const way = { holder: container, label: undefined, depth: depth + 1, isData };
      for (let item = container + 1; item < outline.next(container); item = outline.next(item))
        visit(item, way);
      return;
    }
    const { name, hasInput, isAnnotated, members } = partsOf(outline, container);
    // The keys of `properties` are names: the protocol's own schema has an inputSchema there.
    const hasNames = label === 'properties';
    const isTool = hasInput && (!hasNames || name !== undefined);
    // In what is plainly a schema, an `inputSchema` is a definition's name or a part of some data.
    if (container === root && !isTool && memberValue(outline, root, 'type') === 'object') return;
    if (isAnnotated && !isData && !hasNames) strays.push(container);

    for (const key of members.keys()) {
      const member = members.get(key);
      if (isTool && isInputKey(key)) {
        tools.push({
          name: name ?? label ?? `tool ${tools.length + 1}`,
          container,
          holder,
          schemaKey: key,
          input: member,
          output: members.get('outputSchema') ?? members.get('output_schema'),
        });
      } else if (member !== undefined && !(isTool && isOutputKey(key))) {
        const holdsData = isData || isOutputKey(key) || (!hasNames && DATA_KEYS.has(key));
        visit(member, { holder: container, label: key, depth: depth + 1, isData: holdsData });
      }
    }
  };

  visit(root, { holder: undefined, label: undefined, depth: 1, isData: false });
  if (tools.length > 0 || !isBareSchema(outline, root)) return { tools, strays };
  const title = memberValue(outline, root, 'title');
  const name = typeof title === 'string' ? title : 'the schema';
  const parts = { container: root, holder: root, input: root, output: undefined };
  return { tools: [{ name, schemaKey: undefined, ...parts }], strays: [] };
}

function partsOf(outline: Outline, object: number): Parts {
  const members = new Map<string, number | undefined>();
  let name: string | undefined;
  let hasInput = false;
  let isAnnotated = false;
  for (const entry = new Cursor(outline, object); entry.next();) {
    const { key = '', container } = entry;
    if (key === 'name') name = entry.string();
    else if (isInputKey(key)) hasInput = true;
    else if (isLikeAnnotation(key)) isAnnotated = true;
    if (container !== undefined || isInputKey(key) || members.has(key)) members.set(key, container);
  }
  return { name, hasInput, isAnnotated, members };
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

function isInputKey(key: string): boolean {
  return key === SCHEMA_KEYS[0] || key === SCHEMA_KEYS[1];
}

function isOutputKey(key: string): boolean {
  return key === 'outputSchema' || key === 'output_schema';
}
