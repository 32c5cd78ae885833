import { isPosition, type Subschema } from '../analyze/compositions.js';
import { propertyOf, type Graph } from '../analyze/graph.js';
import type { Position } from '../analyze/positions.js';
import type { Path } from '../analyze/schema.js';
import { TYPE, typesAt } from './value-types.js';

/** How many of the calls that a schema accepts, and that have the argument, pass a site. */
const [NONE, SOME, ALL] = [0, 1, 2];

export interface Coverage {
  /** Whether a schema of the argument at this depth of the path is on the way to a site. */
  readonly leads: (position: Position, depth: number) => boolean;
  /** A branch of a union that lacks the annotation, so that only some calls would send a header. */
  readonly gap: Position | undefined;
}

/**
 * Whether every call that has the argument at `path` passes one of `sites`, and by which ways. In
 * `anyOf: [{ properties: { zone: SITE } }, { properties: { zone: {} } }]`, the second is the gap.
 */
export function coverageOf(graph: Graph, path: Path, sites: readonly Position[]): Coverage {
  const covers: Map<Position, number>[] = [];
  const annotated = new Set(sites);
  let gap: Position | undefined;

  const coverOf = (at: Subschema, depth: number): number => {
    if (!isPosition(at)) return NONE;
    const known = covers[depth]?.get(at);
    if (known !== undefined) return known;

    const name = path[depth];
    let cover = annotated.has(at) ? ALL : NONE;
    if (name !== undefined) cover = coverOf(propertyOf(graph, at, name), depth + 1);
    for (const { isUnion, members } of graph.compositionsOf(at).compositions) {
      let best = members.reduce((most, member) => Math.max(most, coverOf(member, depth)), NONE);
      // The branches of the leaf describe one argument, so an annotation in any is on all of it.
      if (isUnion && name !== undefined && best !== NONE) {
        const lacking = members.filter(
          (member) => coverOf(member, depth) !== ALL && typesAt(graph, member) & TYPE.object,
        );
        if (lacking.length > 0) {
          gap ??= lacking.find(isPosition) ?? at;
          best = SOME;
        }
      }
      cover = Math.max(cover, best);
    }
    (covers[depth] ??= new Map()).set(at, cover);
    return cover;
  };

  return {
    leads: (position, depth) => coverOf(position, depth) !== NONE,
    gap: coverOf(graph.root, 0) === ALL ? undefined : (gap ?? graph.root),
  };
}
