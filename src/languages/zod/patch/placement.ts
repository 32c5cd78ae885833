import { append } from '../../../collections.js';
import { ANNOTATION } from '../../../analyze/schema.js';
import { memoizeWeakly } from '../../../memo.js';
import type { EditScope } from '../../language.js';
import { findAttached } from '../builders/attachments.js';
import { factsOf } from '../builders/model.js';
import { encloses, fileOf, isParametric, isReference, ts, variableOf, type TS } from '../syntax.js';
import { isNewHeader, type Change } from './changes.js';
import { wayToDerive } from './derive.js';
import { movedSupplier, supplierOf, wholeOf } from './metadata.js';
import { isSharing, optionsFor, type Placement } from './options.js';
import type { Holder } from './references.js';
import { findObjector, type Placing } from './sharing.js';
import { findStranger, type Effect } from './strangers.js';
import { findTableParser } from './tables.js';
import { rejectsDefault } from './typing.js';
import {
  chainFrom,
  headerOf,
  isDirect,
  isInRecursion,
  nullableAround,
  trailTo,
  type Root,
  type Use,
  type Users,
} from './uses.js';

/** Why a change cannot be made at an expression. `user` is the code that would notice. */
export type Objection =
  | { readonly kind: 'user'; readonly user: TS.Node; readonly root?: Root }
  | { readonly kind: 'unfit' };

export type Placed =
  | { readonly kind: 'placed'; readonly placements: readonly Placement[] }
  | { readonly kind: 'stuck'; readonly use: Use; readonly objection: Objection };

type Request = Pick<Placing, 'surroundings' | 'reach' | 'isAdding'> & EditScope;

const UNFIT: Objection = { kind: 'unfit' };
const WAYS = ['plain', 'apply', 'cast'];

/** Finds the expression for each change: the neatest one whose edit no other code would notice. */
export function place(root: Root, changes: readonly Change[], request: Request): Placed {
  const wanted = new Map<Use, Change[]>();
  for (const change of changes) append(wanted, change.use, change);
  const placed = new Map<Change, Placement[]>();

  for (const change of changes) {
    const reach = change.use.root === root ? request.reach : 'private';
    const placing = { ...request, reach, wanted, placed };
    let stuck = UNFIT;
    let found: { option: Placement[]; rank: number } | undefined;
    for (const option of optionsFor(change, request.surroundings.usage, reach)) {
      const objection = option.map((one) => objectionTo(placing, one)).find(Boolean);
      if (objection) {
        if (stuck.kind === 'unfit') stuck = objection;
        continue;
      }
      const ranks = option.map((one) => WAYS.indexOf(wayToDerive(one)!));
      const rank = ranks.includes(-1) ? Infinity : Math.max(...ranks);
      if (rank < (found?.rank ?? Infinity)) found = { option, rank };
      if (rank === 0) break;
    }
    if (!found || isHalfMoved(placing, found.option))
      return { kind: 'stuck', use: change.use, objection: stuck };
    placed.set(change, [...found.option, ...shieldFor(placing, found.option[0]!)]);
  }
  return { kind: 'placed', placements: [...placed.values()].flat() };
}

function objectionTo(placing: Placing & EditScope, placement: Placement): Objection | undefined {
  const { change, stop } = placement;
  const { holders, project, findRouteParser } = placing.surroundings;
  const file = fileOf(stop.node);
  const isOffLimits = project.isInstalled(file) || placing.forbids(file) !== undefined;
  if (isOffLimits || !isEditable(placing, placement) || takesFromConstant(placing, placement))
    return UNFIT;

  if (change.kind === 'detach' && stop.attachment && placing.surroundings.readsIds) return UNFIT;

  const holder = holders.of(stop.node);
  if (change.kind === 'absent') {
    const isV3 = factsOf(stop.value).library.style === 'v3';
    if (rejectsDefault(stop.node, isV3) || (holder && placing.reach === 'additive')) return UNFIT;
    const parser = findTableParser(holders, stop.node) ?? findRouteParser(stop);
    if (parser) return { kind: 'user', user: parser };
  }
  const objector = findObjector(placing, placement);
  if (objector) return { kind: 'user', user: objector.root.user ?? stop.node, root: objector.root };
  // A new annotation on a member can go to no other argument, and means nothing to other code.
  if (!holder || (isNewHeader(change) && !variableOf(stop.node))) return undefined;
  const stranger = findStranger(holders, holder, effectOf(change));
  return stranger && { kind: 'user', user: stranger };
}

function effectOf({ kind, use: { root } }: Change): Effect {
  if (kind !== 'absent') return 'listing';
  const isServed = root.tool?.registration.kind === 'registered' && !root.input?.conversion;
  return isServed ? 'parsing' : 'own-parsing';
}

/**
 * Whether an erasure would leave a shared constant without its annotation, which the next tool to
 * use it would then lack. Only a recursive one has to give it up.
 */
function takesFromConstant(
  { surroundings, wanted, placed }: Placing,
  { change, stop }: Placement,
): boolean {
  if (change.kind !== 'erase') return false;
  const recurs = (use: Use): boolean => use.schema === change.use.schema && isInRecursion(use);
  if ([...wanted.keys()].some(recurs)) return false;
  const { holders } = surroundings;
  const trail = trailTo(change.use).map(({ node }) => node);
  const successor = (change.after && placed.get(change.after)![0]!.stop.node) ?? trail[0]!;
  const keeper = holders.of(successor)?.declaration;
  const seen = new Set<Holder>();
  const isShared = (node: TS.Node): boolean => {
    const holder = holders.of(node);
    if (!holder || holder.declaration === keeper || seen.has(holder)) return false;
    seen.add(holder);
    const { isExported, nodes } = holders.referencesTo(holder);
    const isValue = (one: TS.Node): boolean => !ts.findAncestor(one, ts.isTypeQueryNode);
    const first = nodes.find(isValue);
    if (isExported || first !== nodes.findLast(isValue)) return true;
    // Its only user may hand it on, as `export default { Zone }` does.
    return first !== undefined && isShared(first);
  };
  return trail
    .slice(Math.max(trail.indexOf(successor), 0), trail.indexOf(stop.node) + 1)
    .some(isShared);
}

/**
 * Other tools annotate a constant that serves only their argument. One that makes it nullable has
 * the new header outside the union, and so takes it off the constant in advance.
 *
 *     Zone.nullish()  →  Zone.meta({ H: undefined }).nullish().meta({ H: 'Zone', type: 'string' })
 */
function shieldFor(placing: Placing, { change }: Placement): Placement[] {
  if (change.kind !== 'annotate' || change.from || !isSharing(placing.reach)) return [];
  const branch = change.use.children.find((child) => nullableAround(child));
  const chain = branch ? chainFrom(branch) : [];
  const stops = branch ? trailTo(chain.at(-1)!).filter(({ at }) => chain.includes(at)) : [];
  const { usage } = placing.surroundings;
  const marked = stops.findIndex(
    (stop) =>
      hasDirectUser(usage.usersOf(stop)) &&
      !findObjector(placing, { change: { ...change, use: stop.at }, stop, use: stop.at }),
  );
  const stop = stops.slice(0, Math.max(marked, 0)).findLast(({ node }) => isReference(node));
  return stop
    ? [{ change: { kind: 'erase', use: stop.at, after: change }, stop, use: stop.at }]
    : [];
}

const hasDirectUser = memoizeWeakly((users: Users): boolean =>
  [...users].some(([root, uses]) => root.isInRun && [...uses].some(isDirect)),
);

/** An annotation that is put outside a shared schema's branches must also leave them for all its users. */
function isHalfMoved({ placed, surroundings }: Placing, [erased]: readonly Placement[]): boolean {
  const { change, stop } = erased!;
  const { usage } = surroundings;
  const isMoved = change.kind === 'erase' && change.after?.kind === 'annotate';
  const [moved] = isMoved ? placed.get(change.after)! : [];
  return moved !== undefined && usage.usersOf(moved.stop).size > usage.usersOf(stop).size;
}

function isEditable(placing: Placing, { change, stop }: Placement): boolean {
  const { node, value, attachment } = stop;
  const subject = factsOf(value).made?.subject?.node;
  // A helper that works on whatever it is given is no place for one schema's fix. But an annotation
  // that only moves within it is better off for every caller.
  const isGeneric =
    stop.key === undefined &&
    (isParametric(node) ||
      (subject !== undefined && encloses(node, subject) && isParametric(subject)));
  if (!attachment) {
    const isMove =
      change.kind === 'annotate' && change.from && headerOf(change.from) === change.header;
    const from = isMove ? findAttached(change.from.schema, ANNOTATION) : undefined;
    return !isGeneric || (from !== undefined && encloses(node, from.node));
  }
  if (change.kind !== 'erase') return !isGeneric;
  const { valueNode } = findAttached(change.use.schema, ANNOTATION)!;
  const isGiven = valueNode !== undefined && encloses(node, valueNode) && isParametric(valueNode);
  const [moved] = change.after ? placing.placed.get(change.after)! : [];
  const supplier = moved && movedSupplier(change.use, headerOf(change.use), moved.stop.node);
  const isCarried = supplier !== undefined && keepsName(change.after!, change.use);
  if (!supplierOf(attachment, ANNOTATION)) return isCarried && supplier === wholeOf(attachment);
  return !(isGeneric || isGiven) || (isCarried && encloses(moved!.stop.node, node));
}

/** Whether the change that follows an erasure writes the same annotation, from its very syntax. */
function keepsName(successor: Change, erased: Use): boolean {
  if (successor.kind === 'restate') return [...successor.sources.values()].includes(erased);
  return successor.kind === 'annotate' && successor.header === headerOf(erased);
}
