import { ANNOTATION } from '../../../analyze/schema.js';
import { findAttached } from '../builders/attachments.js';
import { factsOf, hasAnnotation, kindOf, metaOf } from '../builders/model.js';
import { encloses, fileOf, isExported, isParametric, isReference } from '../syntax.js';
import type { Change } from './changes.js';
import { canDerive } from './derive.js';
import { literalIn, supplierOf } from './metadata.js';
import {
  chainFrom,
  lineOf,
  namedIn,
  routeTo,
  topOf,
  trailTo,
  type Root,
  type Stop,
  type Usage,
  type Use,
} from './uses.js';

/**
 * How far an edit may reach. `shared`: into schemas whose other users need or can bear it.
 * `private`: only into what this tool alone uses. `additive`: the same, and it deletes nothing.
 */
export type Reach = 'shared' | 'private' | 'additive';

export interface Placement {
  readonly change: Change;
  readonly stop: Stop;
  /** The use that the change is applied to. Below the stop's own, it is reached by deriving a schema. */
  readonly use: Use;
}

interface Placing {
  readonly usage: Usage;
  readonly reach: Reach;
  readonly wanted: ReadonlyMap<Use, readonly Change[]>;
  readonly placed: Map<Change, Placement[]>;
}

/** Finds the expression for each change, or gives the change that has none. */
export function place(
  changes: readonly Change[],
  usage: Usage,
  reach: Reach,
): Placement[] | Change {
  const wanted = new Map<Use, Change[]>();
  for (const change of changes) wanted.set(change.use, [...(wanted.get(change.use) ?? []), change]);
  const placing: Placing = { usage, reach, wanted, placed: new Map() };
  for (const change of changes) {
    const found = optionsFor(change, reach).find((option) =>
      option.every((one) => isPermitted(placing, one)),
    );
    if (!found || isHalfMoved(placing, found)) return change;
    placing.placed.set(change, found);
  }
  return [...placing.placed.values()].flat();
}

/** An annotation that is put outside a shared schema's branches must also leave them for all its users. */
function isHalfMoved({ placed, usage }: Placing, [erased]: readonly Placement[]): boolean {
  const { change, stop } = erased!;
  const [moved] = change.after?.kind === 'annotate' ? placed.get(change.after)! : [];
  const rootsAt = (one: Stop): Set<Root> => new Set(usage.usersOf(one).map(({ root }) => root));
  return moved !== undefined && rootsAt(moved.stop).size > rootsAt(stop).size;
}

/** The ways to make a change, the neatest first. Deleting an `id` from variants can take several. */
function optionsFor(change: Change, reach: Reach): Placement[][] {
  const { use, kind } = change;
  // A definition that has the annotation keeps it, whatever is said beside a reference to it.
  const around = chainFrom(topOf(use));
  const isDefined =
    around.slice(0, around.indexOf(use)).some(({ schema }) => namedIn(schema).length > 0) ||
    namedIn(use.schema).some(hasAnnotation);
  const isExact = kind === 'detach' || (kind === 'erase' && isDefined);
  const isOuter = kind === 'absent' || kind === 'restate';
  const top = isExact ? use : topOf(use);
  const chain = chainFrom(top);
  const range = isOuter ? chain : chain.slice(0, chain.indexOf(use) + 1);
  const trail = trailTo(range.at(-1)!);
  const attached = (key: string): Stop[] =>
    trail.filter(({ at, attachment }) => at === use && attachment && key in attachment.meta);
  const here = (stop: Stop): Placement[] => [{ change, stop, use: stop.at }];

  // Nothing goes under the call that gave the key, since that call would have the last word.
  const [bound] = attached(kind === 'detach' ? 'id' : ANNOTATION);
  const isBounded = bound && !isOuter;
  const within = trail
    .slice(0, isBounded ? trail.indexOf(bound) : undefined)
    .filter(({ at }) => range.includes(at));
  const isEffective = ({ at, value }: Stop): boolean =>
    kind === 'detach'
      ? namedIn(value).length > 0
      : kind === 'absent' || lineOf(at.schema).includes(value);
  const direct = trail.filter(
    (stop) =>
      !stop.attachment &&
      (within.includes(stop) || (kind === 'detach' && stop.at === use)) &&
      isEffective(stop),
  );
  const derived = trail
    .filter(({ at, attachment }) => !attachment && !range.includes(at))
    .toReversed()
    .map((stop) => [{ change, stop, use: top }]);

  if (kind === 'absent' || kind === 'restate') {
    // These belong to the argument, and so go where it is declared rather than into a constant.
    const declared =
      direct.findLastIndex((stop) => stop.at.entry.includes(stop) && stop.at === direct[0]!.at) + 1;
    // Such a server parses calls by itself, with a schema that only this declaration is sure to be in.
    if (kind === 'absent' && isConverted(use.root))
      return direct.slice(Math.max(declared - 1, 0), declared || 1).map(here);
    const rest = kind === 'restate' && change.isReference ? [] : direct.slice(declared);
    return [...[...direct.slice(0, declared).toReversed(), ...rest].map(here), ...derived];
  }

  const appended = direct
    .toReversed()
    .map((stop) => (kind === 'declare' || kind === 'annotate' ? endOfChain(stop, direct) : stop))
    .map(here);
  if (kind === 'annotate') return [...appended, ...derived];
  if (kind === 'declare') {
    const merged = bound && literalIn(bound.attachment!) ? [here(bound)] : [];
    return [...merged, ...appended, ...derived];
  }

  const owners =
    kind === 'detach'
      ? attached('id').filter(({ value }) => namedIn(use.schema).includes(value))
      : attached(ANNOTATION).slice(0, 1);
  const key = kind === 'detach' ? 'id' : ANNOTATION;
  const isDeletable =
    reach !== 'additive' &&
    owners.length > 0 &&
    owners.every((stop) => supplierOf(stop.attachment!, key));
  const deleted = isDeletable ? [owners.flatMap(here)] : [];
  // Code that imports a named schema may rely on its name.
  const isPublic = kind === 'detach' && owners.some(({ node }) => isExported(node));
  return isPublic ? [...appended, ...deleted, ...derived] : [...deleted, ...appended, ...derived];
}

/** The last call of the chain that a stop is written in. */
function endOfChain(stop: Stop, stops: readonly Stop[]): Stop {
  return stops.find(({ node, key }) => key === undefined && encloses(node, stop.node)) ?? stop;
}

function isPermitted(placing: Placing, placement: Placement): boolean {
  const { change, stop, use } = placement;
  if (!isEditable(placing, placement)) return false;
  const route = routeTo(change.use);
  const steps = route.includes(stop.at) ? route.slice(route.indexOf(stop.at) + 1) : [];
  return placing.usage.usersOf(stop).every((user) => {
    if (user === stop.at) return true;
    const twin = steps.reduce<Use | undefined>(
      (above, { edge }) =>
        above?.children.find(
          (child) => child.edge!.field === edge!.field && child.edge!.key === edge!.key,
        ),
      route.includes(stop.at) ? user : topOf(user),
    );
    return twin !== undefined && bears(placing, change, twin, use !== stop.at);
  });
}

function isEditable(placing: Placing, { change, stop, use }: Placement): boolean {
  const { node, value, attachment } = stop;
  // A helper that works on whatever schema it is given is no place for one schema's fix.
  const subject = factsOf(value).made?.subject?.node;
  if (
    stop.key === undefined &&
    (isParametric(node) || (subject && encloses(node, subject) && isParametric(subject)))
  )
    return false;
  if (!attachment)
    return canDerive(stop, use, change) && (!isParametric(node) || isReference(node));
  if (change.kind !== 'erase') return true;
  // Deleting an annotation that a helper is given would leave it an idle parameter, unless it only moves.
  const { valueNode } = findAttached(change.use.schema, ANNOTATION)!;
  const [moved] = change.after?.kind === 'annotate' ? placing.placed.get(change.after)! : [];
  return (
    !valueNode ||
    !encloses(node, valueNode) ||
    !isParametric(valueNode) ||
    (moved !== undefined && encloses(moved.stop.node, node))
  );
}

/** Whether another use of the edited expression can take the change as well. */
function bears(placing: Placing, change: Change, twin: Use, isDerived: boolean): boolean {
  const mine = change.use.root;
  const { root } = twin;
  if (root === mine) {
    return (placing.wanted.get(twin) ?? []).some((other) => isAlike(change, other, isDerived));
  }
  if (root.role === 'validator') return change.kind !== 'absent';
  if (placing.reach !== 'shared') return false;
  if (change.kind === 'annotate') return !isDerived;
  const isCarried = change.after !== undefined && follows(placing, change, root);
  if (!root.tool) return change.kind === 'erase' && (root.role === 'output' || isCarried);

  // A tool in the same file is in the same run, where the proof sees that it is fixed too.
  const isNeighbour = fileOf(root.tool.definition.node) === fileOf(mine.tool!.definition.node);
  if (change.kind === 'erase') return (isNeighbour && !isDirect(twin)) || isCarried;
  if (isNeighbour && change.kind !== 'absent') return twin.path !== undefined;
  const isTwin = routeOf(twin) === routeOf(change.use) && servingOf(root) === servingOf(mine);
  return isTwin && follows(placing, change, root);
}

/** Whether a root also gets the change that this one is wrong without. */
function follows({ placed, usage }: Placing, { after }: Change, root: Root): boolean {
  return (after ? placed.get(after)! : []).every(({ stop }) =>
    usage.usersOf(stop).some((user) => user.root === root),
  );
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

function isConverted({ input }: Root): boolean {
  return input?.conversion !== undefined;
}
