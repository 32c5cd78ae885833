import { isDefinitionsKeyword } from '../analyze/walk.js';
import { isPosition, type Composition } from '../analyze/compositions.js';
import type { Graph } from '../analyze/graph.js';
import type { Position } from '../analyze/positions.js';
import { formatPath } from '../analyze/routes.js';
import { sameJson, type Path } from '../analyze/schema.js';
import type { Draft, Members, Sourced } from './draft.js';
import { isMovable, movableMembers } from './identifiers.js';
import { isConstraint, merge } from './merge.js';
import type { Step } from './types.js';
import { ANY, namedTypes, TYPE, typesAt } from './value-types.js';

export interface Flattening {
  readonly graph: Graph;
  readonly draft: Draft;
  readonly path: Path;
  /** The resource that the result will stand in. */
  readonly resource: Position;
  /** Whether a composition's member has to be brought out. */
  readonly wants: (member: Position) => boolean;
  /** Whether a union may lose its null branch, and whether the caller then rules null out itself. */
  readonly nulls: 'keep' | 'drop' | 'forbid';
}

export interface Flat {
  /** The caller may change them. */
  readonly members: Map<string, Sourced>;
  readonly steps: readonly Step[];
  /** A union lost its null branch. */
  readonly collapsed: boolean;
  /** The members of the compositions that are left. */
  readonly left: readonly (Composition & { readonly member: Position })[];
}

/**
 * Takes the wanted compositions of `position` into it, as far as that keeps its meaning.
 *
 *     { "anyOf": [{ "$ref": "#/$defs/Zone" }, { "type": "null" }], "title": "Z" }
 *     // members: { "type": "string", "title": "Z" }, steps: [inline Zone], collapsed: true
 */
export function flatten(flattening: Flattening, position: Position): Flat {
  const { graph, draft, wants, nulls } = flattening;
  const known = new Map<Position, Flat>();

  const flattenMember = (member: Position): Flat => {
    let flat = known.get(member);
    if (!flat) known.set(member, (flat = visit(member, movableMembers(graph, draft, member))));
    return flat;
  };

  const visit = (at: Position, own: Flat['members']): Flat => {
    let flat: Flat = { members: own, steps: [], collapsed: false, left: [] };
    for (const composition of graph.compositionsOf(at).compositions) {
      const members = composition.members.filter(isPosition);
      flat = (members.some(wants) ? absorb(at, flat, composition) : undefined) ?? {
        ...flat,
        left: [...flat.left, ...members.map((member) => ({ ...composition, member }))],
      };
    }
    return flat;
  };

  const absorb = (at: Position, flat: Flat, composition: Composition): Flat | undefined => {
    const { keyword, isUnion, members: all } = composition;
    const types = all.map((member) => (isUnion ? typesAt(graph, member) : ANY));
    const real = all.filter((_, index) => types[index] !== 0 && types[index] !== TYPE.null);
    const collapsed = types.includes(TYPE.null);
    const only = real[0];
    if (collapsed && nulls === 'keep') return undefined;
    if (real.length !== 1 || !isPosition(only)) return undefined;
    // A branch that accepts null itself would keep it, and in a `oneOf` would even let it in.
    if (collapsed && nulls === 'drop' && typesAt(graph, only) & TYPE.null) return undefined;
    if (!isMovable(graph, only, flattening.resource)) return undefined;

    const inner = flattenMember(only);
    const besideRef = keyword === '$ref' || inner.members.has('$ref');
    if (graph.legacy && besideRef && !addsNothing(flat.members, keyword, inner.members))
      return undefined;
    const members = merge(draft, flat.members, keyword, inner.members);
    if (!members) return undefined;
    // A discriminator chooses among the branches of a union, and needs one beside it.
    if (isUnion && members.has('discriminator') && !members.has('oneOf') && !members.has('anyOf')) {
      return undefined;
    }
    const steps = collapsed ? [] : [stepFor(flattening.path, at, keyword, only)];
    return {
      members,
      steps: union(union(flat.steps, steps), inner.steps),
      collapsed: flat.collapsed || collapsed || inner.collapsed,
      left: union(flat.left, inner.left),
    };
  };

  return visit(position, draft.membersOf({ value: position.schema, origin: position.pointer }));
}

/** A schema that two compositions bring in counts once, or the lists would double at each level. */
function union<T>(a: readonly T[], b: readonly T[]): readonly T[] {
  if (a.length + b.length < 2) return a.length === 0 ? b : a;
  return [...new Set([...a, ...b])];
}

/** Whether it makes no difference if a validator ignores the constraints of `outer`. */
function addsNothing(outer: Members, keyword: string, inner: Members): boolean {
  const implied = (key: string, { value }: Sourced): boolean =>
    key === 'type'
      ? (namedTypes(inner.get(key)?.value) & ~namedTypes(value)) === 0
      : sameJson(value, inner.get(key)?.value);
  return [...outer].every(
    ([key, member]) => key === keyword || !isConstraint(key) || implied(key, member),
  );
}

function stepFor(path: Path, at: Position, keyword: string, member: Position): Step {
  const [kind, what] =
    keyword === '$ref' ? (['inline', nameOf(member)] as const) : (['unwrap', keyword] as const);
  return {
    kind,
    level: 'exact',
    pointer: at.pointer,
    path,
    message: `${kind} ${what} at ${formatPath(path)}`,
  };
}

/** A definition's name, or else a pointer. */
export function nameOf({ keyword, key, pointer }: Position): string {
  return isDefinitionsKeyword(keyword) ? String(key) : `#${pointer}`;
}
