import type { Graph } from '../analyze/graph.js';
import type { Position } from '../analyze/positions.js';
import { idKeywordOf, mentionsAt } from '../analyze/references.js';
import { closure } from '../collections.js';
import type { Draft, Sourced } from './draft.js';

const STAYING = ['$schema', '$defs', 'definitions'];

/** The keywords that name a schema. A copy must not declare them a second time. */
export function identifierKeywords(graph: Graph): string[] {
  return [idKeywordOf(graph.root.schema), '$anchor'];
}

/** The members that a copy of `position` takes along. Its definitions stay where they are. */
export function movableMembers(
  graph: Graph,
  draft: Draft,
  position: Position,
): Map<string, Sourced> {
  const members = draft.membersOf({ value: position.schema, origin: position.pointer });
  for (const key of [...identifierKeywords(graph), ...STAYING]) members.delete(key);
  return members;
}

/** Whether a copy of `position`, without its identifiers, means the same inside `resource`. */
export function isMovable(graph: Graph, position: Position, resource: Position): boolean {
  if (graph.resources.isPlain()) return true;
  const dialect = graph.root.schema.$schema;
  return [...closure([position], ({ children }) => children)].every(({ schema, pointer }) => {
    const at = graph.positions.get(pointer) ?? position;
    const home = graph.resources.of(at);
    if (schema.$dynamicAnchor !== undefined || schema.$recursiveAnchor === true) return false;
    if (home === at && (schema.$schema ?? dialect) !== dialect) return false;
    return (
      home === resource ||
      mentionsAt(at).every(({ keyword, uri }) => keyword === '$ref' && URL.canParse(uri))
    );
  });
}
