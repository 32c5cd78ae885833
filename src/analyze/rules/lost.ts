import { finding, quote, type Finding } from '../finding.js';
import type { Graph } from '../graph.js';
import { appendPointer } from '../pointer.js';
import { isSite, type Position } from '../positions.js';
import {
  ANNOTATION,
  isLikeAnnotation,
  isObject,
  looksLikeSchema,
  type Pointer,
} from '../schema.js';
import { holdsSchemas } from '../walk.js';

/** The keywords whose values are data, and those that a vendor may fill as it likes. */
const NOT_FOR_SCHEMAS = /^(?:default|const|enum|examples?|x-.*|_.*)$/;

/** Clients pass over a keyword that they do not know, so the tool stays and sends no header. */
export function checkLost(graph: Graph): Finding[] {
  // An author's own place for definitions, such as `components`, shows by the references into it.
  const homes = new Set([...graph.definitions].map(({ keyword }) => keyword?.split('/')[0]));
  return graph.positions
    .values()
    .flatMap((position) => [...misspelt(position), ...misplaced(position, homes)]);
}

/** `{ "type": "string", "x_mcp_header": "Zone" }` */
function misspelt(position: Position): Finding[] {
  const { schema, parent } = position;
  if (!parent || isSite(position)) return [];
  const key = Object.keys(schema).find(
    (each) => typeof schema[each] === 'string' && isLikeAnnotation(each),
  );
  if (key === undefined) return [];
  const message = `${quote(key)} is not the annotation's key, so ${quote(schema[key])} is never sent. Write exactly "${ANNOTATION}".`;
  return [finding('lost-annotation', message, position.pointer, key)];
}

/** `{ "zone": { "type": "string", "x-mcp-header": "Zone" } }`, which lacks its `properties`. */
function misplaced({ schema, pointer }: Position, homes: ReadonlySet<unknown>): Finding[] {
  return Object.keys(schema)
    .filter((key) => !holdsSchemas(key) && !NOT_FOR_SCHEMAS.test(key) && !homes.has(key))
    .flatMap((key) =>
      annotatedIn(schema[key], appendPointer(pointer, key)).map(([at, name]) => {
        const message = `${quote(name)} is under ${quote(key)}, which is no JSON Schema keyword, so it is never sent. Declare the argument in "properties".`;
        return finding('lost-annotation', message, at, ANNOTATION);
      }),
    );
}

function annotatedIn(value: unknown, pointer: Pointer): [Pointer, string][] {
  if (typeof value !== 'object' || value === null) return [];
  if (
    isObject(value) &&
    typeof value[ANNOTATION] === 'string' &&
    looksLikeSchema(Object.keys(value))
  )
    return [[pointer, value[ANNOTATION]]];
  return Object.entries(value).flatMap(([key, member]) =>
    NOT_FOR_SCHEMAS.test(key) ? [] : annotatedIn(member, appendPointer(pointer, key)),
  );
}
