import { buildGraph, type Graph } from '../analyze/graph.js';
import { closure } from '../collections.js';
import type { Position } from '../analyze/positions.js';
import { formatPath } from '../analyze/routes.js';
import { listOf, own, type Schema } from '../analyze/schema.js';
import { descend, rootArgument, type Argument } from './arguments.js';
import { Refused, type Target } from './context.js';
import type { Draft } from './draft.js';

/** Takes names out of the `required` of one of the draft's own schemas. */
export function unrequire(draft: Draft, schema: Schema, names: ReadonlySet<unknown>): void {
  draft.filter(schema, 'required', (name) => !names.has(name));
  if (Array.isArray(schema.required) && schema.required.length === 0) delete schema.required;
}

/** Makes arguments optional that a composition, left in place beside them, still requires. */
export function relaxCompositions(draft: Draft, targets: readonly Target[]): void {
  const graph = buildGraph(draft.root);
  const root = rootArgument(graph);
  const changes = targets.flatMap(({ header: { path }, site }) => {
    const name = path.at(-1) ?? '';
    const parent = descend(root, path.slice(0, -1));
    if (!parent.required().has(name)) return [];
    const holders = parent.positions.filter(({ schema }) => listOf(schema.required).includes(name));
    const cause = holders.some((holder) => isShared(graph, holder))
      ? 'other arguments use the definition that requires it'
      : tellsBranchesApart(parent, name) && 'its presence tells the branches of a oneOf apart';
    if (!cause) return holders.map(({ pointer }) => ({ pointer, name }));
    const where = formatPath(path);
    throw new Refused({
      pointer: site.pointer,
      reason: `${where} accepts null and would have to become optional, but ${cause}.`,
      remedy: `Make ${where} optional there, or remove its null.`,
    });
  });
  for (const { pointer, name } of changes) unrequire(draft, draft.openAt(pointer), new Set([name]));
}

function isShared(graph: Graph, position: Position): boolean {
  const users = (at: Position): Position[] =>
    graph
      .edgesTo(at)
      .filter(({ keyword }) => keyword !== 'discriminator')
      .map(({ from }) => from);
  return [...closure([position], users)].some((at) => users(at).length > (at.parent ? 1 : 0));
}

/** If some branch did without it, a call that matched only that one might now match two. */
function tellsBranchesApart(parent: Argument, name: string): boolean {
  const hasOneOf = (at: Argument | undefined): boolean =>
    at !== undefined &&
    (at.positions.some(({ schema }) => 'oneOf' in schema) || hasOneOf(at.parent));
  const members = parent.positions.filter(({ direct }) => !direct);
  const doesWithout = ({ schema }: Position): boolean =>
    own(schema.properties, name) !== undefined && !listOf(schema.required).includes(name);
  return hasOneOf(parent) && members.some(doesWithout);
}
