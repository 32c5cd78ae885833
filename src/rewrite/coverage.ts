import type { Graph } from '../analyze/graph.js';
import type { Position } from '../analyze/positions.js';
import type { Path } from '../analyze/schema.js';
import {
  COMPOSITIONS,
  isPosition,
  isUnion,
  membersOf,
  propertyOf,
  type Subschema,
} from './compositions.js';
import { TYPE, typesAt } from './value-types.js';

export interface Coverage {
  /** For the root and each name of the path, the schemas on the way to a site. */
  readonly ways: readonly ReadonlySet<Position>[];
  /** A branch of a union that lacks the annotation, so that only some calls would send a header. */
  readonly gap: Position | undefined;
}

/** Whether every call that has the argument at `path` passes one of `sites`, and by which ways. */
export function coverageOf(graph: Graph, path: Path, sites: readonly Position[]): Coverage {
  type Cover = 'none' | 'some' | 'all';
  const covers = Array.from({ length: path.length + 1 }, () => new Map<Position, Cover>());
  const annotated = new Set(sites);
  let gap: Position | undefined;

  const visit = (at: Subschema, depth: number): Cover => {
    if (!isPosition(at)) return 'none';
    const cover = covers[depth]?.get(at) ?? compute(at, depth);
    covers[depth]?.set(at, cover);
    return cover;
  };
  const compute = (at: Position, depth: number): Cover => {
    const name = path[depth];
    const parts: Cover[] = [];
    if (name !== undefined) parts.push(visit(propertyOf(graph, at, name), depth + 1));
    else if (annotated.has(at)) parts.push('all');

    for (const keyword of COMPOSITIONS) {
      const members = membersOf(graph, at, keyword);
      const each = members.map((member) => visit(member, depth));
      // The branches of the leaf describe one argument, so an annotation in any is on all of it.
      if (name === undefined || !isUnion(keyword)) parts.push(best(each));
      else if (best(each) !== 'none') {
        const lacking = members.filter(
          (member, index) => each[index] !== 'all' && typesAt(graph, member) & TYPE.object,
        );
        if (lacking.length > 0) gap ??= lacking.find(isPosition) ?? at;
        parts.push(lacking.length > 0 ? 'some' : best(each));
      }
    }
    return best(parts);
  };
  const best = (parts: readonly Cover[]): Cover =>
    parts.includes('all') ? 'all' : parts.includes('some') ? 'some' : 'none';

  const whole = visit(graph.root, 0);
  return {
    ways: covers.map(
      (level) => new Set([...level.keys()].filter((at) => level.get(at) !== 'none')),
    ),
    gap: whole === 'all' ? undefined : (gap ?? graph.root),
  };
}
