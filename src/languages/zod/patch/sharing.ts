import { append } from '../../../collections.js';
import { findAttached } from '../builders/attachments.js';
import { ANNOTATION, sameJson } from '../../../analyze/schema.js';
import { kindOf, metaOf } from '../builders/model.js';
import { memoizeWeakly } from '../../../memo.js';
import { isNewHeader, type Change } from './changes.js';
import { isSharing, type Placement, type Reach } from './options.js';
import type { Surroundings } from './roots.js';
import {
  chainFrom,
  isDirect,
  isInRecursion,
  nullableAround,
  routeTo,
  topOf,
  type Root,
  type Use,
  type Users,
} from './uses.js';

/** One tool's changes, while they are being placed. */
export interface Placing {
  readonly surroundings: Surroundings;
  readonly reach: Reach;
  /** Whether the fix gives the tool a header that it did not have, under that name. */
  readonly isAdding: boolean;
  readonly wanted: ReadonlyMap<Use, readonly Change[]>;
  readonly placed: Map<Change, Placement[]>;
}

/** Another use of the edited expression that cannot take the change, if there is one. */
export function findObjector(placing: Placing, { change, stop, use }: Placement): Use | undefined {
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

  const users = placing.surroundings.usage.usersOf(stop);
  const own = [...users.get(mine)!].find((user) => user !== stop.at && !wants(twinOf(user)));
  if (own) return own;
  for (const alike of kindsOf(users)) {
    const other = alike.find(({ root }) => root !== mine);
    if (!other) continue;
    const twin = twinOf(other);
    const answer = twin !== undefined && bears(placing, change, twin, isDerived);
    const objector = answer === 'if-it-follows' ? firstLeftOut(placing, change, alike) : other;
    if (answer !== true && objector) return objector;
  }
  return undefined;
}

/** Groups the users that `bears` cannot tell apart, since thousands of tools can share a schema. */
const kindsOf = memoizeWeakly((users: Users): Use[][] => {
  const bySchema = new Map<unknown, Map<string, Use[]>>();
  for (const [root, uses] of users) {
    for (const use of uses) {
      if (!bySchema.has(use.schema)) bySchema.set(use.schema, new Map());
      const kind = JSON.stringify([
        root.role,
        root.isInRun,
        servingOf(root),
        routeOf(use),
        use.path,
      ]);
      append(bySchema.get(use.schema)!, kind, use);
    }
  }
  return [...bySchema.values()].flatMap((groups) => [...groups.values()]);
});

/** Whether a use under another root can take a change. */
function bears(
  placing: Placing,
  change: Change,
  twin: Use,
  isDerived: boolean,
): boolean | 'if-it-follows' {
  const { root } = twin;
  if (root.role === 'validator') return change.kind !== 'absent';
  if (!isSharing(placing.reach)) return false;
  if (isNewHeader(change)) return wantsHeader(placing, change, twin);
  if (placing.isAdding && root.tool && !isSameArgument(placing, change.use, twin)) return false;
  if (change.kind === 'annotate') return !isDerived;
  // A variant of a recursive schema still leads to the original, so all its tools change together.
  const isInside = change.kind === 'erase' || change.kind === 'absent';
  if (isInside && root.isInRun && isInRecursion(twin)) return true;

  if (change.kind === 'erase') {
    const isCompensated = placing.wanted.has(twin);
    if (root.role === 'output' || isCompensated || (root.isInRun && !isDirect(twin))) return true;
    return change.after !== undefined && 'if-it-follows';
  }
  // The proof sees that a tool of the same run is fixed too.
  if (root.isInRun && change.kind !== 'absent') return twin.path !== undefined;
  const isTwin =
    root.tool !== undefined &&
    (root.isInRun || sameJson(twin.path, change.use.path)) &&
    routeOf(twin) === routeOf(change.use) &&
    servingOf(root) === servingOf(change.use.root);
  return isTwin && (change.after === undefined || 'if-it-follows');
}

/** Whether a use serves only the argument that gets a new header, and so can get it too. */
function wantsHeader(placing: Placing, { kind, use }: Change, twin: Use): boolean {
  const { role } = twin.root;
  if (role === 'output') return true;
  if (role === 'other') return !twin.path?.length || twin.path.at(-1) === use.path!.at(-1);
  // A tool that makes the constant nullable takes the annotation off its own use.
  const isReached = kind === 'rename' || isDirect(nullableAround(twin) ?? twin);
  return isReached && isSameArgument(placing, use, twin);
}

function isSameArgument({ reach }: Placing, { path }: Use, twin: Use): boolean {
  const isSame =
    reach === 'wide' && path?.length
      ? path.at(-1) === twin.path?.at(-1)
      : sameJson(path, twin.path);
  return isSame && twin.root.isInRun === true;
}

/** A use whose root does not also get the change that this one is wrong without. */
function firstLeftOut(placing: Placing, { after }: Change, alike: readonly Use[]): Use | undefined {
  const { placed, surroundings } = placing;
  for (const { stop } of placed.get(after!)!) {
    const leftOut = leftOutOf(alike)(surroundings.usage.usersOf(stop));
    if (leftOut) return leftOut;
  }
  return undefined;
}

const leftOutOf = memoizeWeakly((alike: readonly Use[]) =>
  memoizeWeakly((users: Users) => alike.find(({ root }) => !users.has(root))),
);

function isAlike(a: Change, b: Change, isDerived: boolean): boolean {
  if (a.kind === 'annotate' && b.kind === 'annotate') {
    const [mine, theirs] = [a, b].map(
      ({ from, header }) => (from && findAttached(from.schema, ANNOTATION)?.node) ?? header,
    );
    return !isDerived && mine === theirs;
  }
  const content = (change: Change): string =>
    JSON.stringify({ ...change, use: 0, after: 0, from: 0 });
  return content(a) === content(b);
}

/** Equal for two uses that the plan treats alike: an argument that is wrapped in one way. */
function routeOf(use: Use): string {
  const chain = chainFrom(use);
  const route = [...routeTo(use), ...chain.slice(1), ...chain.at(-1)!.children];
  return JSON.stringify(route.map(({ schema }) => [kindOf(schema), metaOf(schema).type]));
}

function servingOf({ input }: Root): string {
  return JSON.stringify([input?.host, input?.conversion?.isOutput]);
}
