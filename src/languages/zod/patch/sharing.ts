import { append } from '../../../collections.js';
import { findAttached } from '../builders/attachments.js';
import { ANNOTATION } from '../../../analyze/schema.js';
import { kindOf, metaOf } from '../builders/model.js';
import { memoizeWeakly } from '../../../memo.js';
import { fileOf } from '../syntax.js';
import type { Change } from './changes.js';
import type { Placement, Reach } from './options.js';
import {
  chainFrom,
  isInRecursion,
  routeTo,
  topOf,
  type Root,
  type Usage,
  type Use,
  type Users,
} from './uses.js';

/** One tool's changes, while they are being placed. */
export interface Placing {
  readonly usage: Usage;
  readonly reach: Reach;
  readonly wanted: ReadonlyMap<Use, readonly Change[]>;
  readonly placed: Map<Change, Placement[]>;
}

/** Whether every other use of the edited expression can take the change as well. */
export function suitsAllUsers(placing: Placing, { change, stop, use }: Placement): boolean {
  const mine = change.use.root;
  const isDerived = use !== stop.at;
  const route = routeTo(change.use);
  const steps = route.includes(stop.at) ? route.slice(route.indexOf(stop.at) + 1) : [];
  /** What the change would land on, seen from another use of the expression. */
  const twinOf = (user: Use): Use | undefined =>
    steps.reduce<Use | undefined>(
      (above, { edge }) =>
        above?.children.find(
          (child) => child.edge!.field === edge!.field && child.edge!.key === edge!.key,
        ),
      route.includes(stop.at) ? user : topOf(user),
    );
  const wants = (twin: Use | undefined): boolean =>
    (twin && placing.wanted.get(twin))?.some((other) => isAlike(change, other, isDerived)) ?? false;

  const users = placing.usage.usersOf(stop);
  if (![...users.get(mine)!].every((user) => user === stop.at || wants(twinOf(user)))) return false;
  return kindsOf(users).every((alike) => {
    const other = alike.find(({ root }) => root !== mine);
    if (!other) return true;
    const twin = twinOf(other);
    const answer = twin !== undefined && bears(placing, change, twin, isDerived);
    return answer === 'if-it-follows'
      ? alike.every(({ root }) => follows(placing, change, root))
      : answer;
  });
}

/** Groups the users that `bears` cannot tell apart, since thousands of tools can share a schema. */
const kindsOf = memoizeWeakly((users: Users): Use[][] => {
  const bySchema = new Map<unknown, Map<string, Use[]>>();
  for (const [root, uses] of users) {
    for (const use of uses) {
      if (!bySchema.has(use.schema)) bySchema.set(use.schema, new Map());
      const kind = [root.role, homeOf(root), servingOf(root), routeOf(use)].join();
      append(bySchema.get(use.schema)!, kind, use);
    }
  }
  return [...bySchema.values()].flatMap((groups) => [...groups.values()]);
});

/** Whether a use under another root can take a change. */
function bears(
  { reach }: Placing,
  change: Change,
  twin: Use,
  isDerived: boolean,
): boolean | 'if-it-follows' {
  const mine = change.use.root;
  const { root } = twin;
  if (root.role === 'validator') return change.kind !== 'absent';
  if (reach !== 'shared') return false;
  if (change.kind === 'annotate') return !isDerived;
  // A variant of a recursive schema still leads to the original, so all its tools change together.
  const isInside = change.kind === 'erase' || change.kind === 'absent';
  if (isInside && root.isInRun && isInRecursion(twin)) return true;

  // A tool in the same file is in the same run, where the proof sees that it is fixed too.
  const isNeighbour = homeOf(root) === homeOf(mine);
  if (change.kind === 'erase') {
    if (root.role === 'output' || (isNeighbour && !isDirect(twin))) return true;
    return change.after !== undefined && 'if-it-follows';
  }
  if (isNeighbour && change.kind !== 'absent') return twin.path !== undefined;
  const isTwin =
    root.tool && routeOf(twin) === routeOf(change.use) && servingOf(root) === servingOf(mine);
  return isTwin ? change.after === undefined || 'if-it-follows' : false;
}

/** Whether a root also gets the change that this one is wrong without. */
function follows({ placed, usage }: Placing, { after }: Change, root: Root): boolean {
  return placed.get(after!)!.every(({ stop }) => usage.usersOf(stop).has(root));
}

function homeOf({ tool }: Root): string | undefined {
  return tool && fileOf(tool.registration.node);
}

function isAlike(a: Change, b: Change, isDerived: boolean): boolean {
  if (a.kind === 'annotate' && b.kind === 'annotate') {
    const [mine, theirs] = [a, b].map(({ from }) => findAttached(from.schema, ANNOTATION)?.node);
    return !isDerived && mine === theirs;
  }
  const content = (change: Change): string =>
    JSON.stringify({ ...change, use: 0, after: 0, from: 0 });
  return content(a) === content(b);
}

function isDirect(use: Use): boolean {
  return use.path !== undefined && routeTo(use).every(({ edge }) => edge?.kind !== 'branch');
}

/** Equal for two uses that the plan treats alike: one argument, wrapped in one way. */
function routeOf(use: Use): string {
  const chain = chainFrom(use);
  const route = [...routeTo(use), ...chain.slice(1), ...chain.at(-1)!.children];
  return JSON.stringify(
    route.map(({ schema, edge }) => [edge?.key, kindOf(schema), metaOf(schema).type]),
  );
}

function servingOf({ input }: Root): string {
  return JSON.stringify([input?.host, input?.conversion?.isOutput]);
}
