import { append } from '../../../collections.js';
import { ANNOTATION } from '../../../analyze/schema.js';
import { findAttached } from '../builders/attachments.js';
import { factsOf } from '../builders/model.js';
import { encloses, isParametric } from '../syntax.js';
import type { Change } from './changes.js';
import { wayToDerive, type Way } from './derive.js';
import { movedSupplier, supplierOf, wholeOf } from './metadata.js';
import { optionsFor, type Placement, type Reach } from './options.js';
import { suitsAllUsers, type Placing } from './sharing.js';
import { keepsTypes } from './typing.js';
import type { Usage, Use } from './uses.js';

/** Finds the expression for each change, or gives the change that has none. */
export function place(
  changes: readonly Change[],
  usage: Usage,
  reach: Reach,
): Placement[] | Change {
  const wanted = new Map<Use, Change[]>();
  for (const change of changes) append(wanted, change.use, change);
  const placing: Placing = { usage, reach, wanted, placed: new Map() };
  for (const change of changes) {
    const options = optionsFor(change, reach);
    const firstBy = (way: Way): Placement[] | undefined =>
      options.find((option) =>
        option.every(
          (one) =>
            (one.stop.attachment !== undefined || wayToDerive(one) === way) &&
            isEditable(placing, one) &&
            keepsTypes(one) &&
            suitsAllUsers(placing, one),
        ),
      );
    const found = firstBy('plain') ?? firstBy('apply');
    if (!found || isHalfMoved(placing, found)) return change;
    placing.placed.set(change, found);
  }
  return [...placing.placed.values()].flat();
}

/** An annotation that is put outside a shared schema's branches must also leave them for all its users. */
function isHalfMoved({ placed, usage }: Placing, [erased]: readonly Placement[]): boolean {
  const { change, stop } = erased!;
  const [moved] = change.after?.kind === 'annotate' ? placed.get(change.after)! : [];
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
    const from =
      change.kind === 'annotate' ? findAttached(change.from.schema, ANNOTATION) : undefined;
    return !isGeneric || (from !== undefined && encloses(node, from.node));
  }
  if (change.kind !== 'erase') return !isGeneric;
  const { valueNode } = findAttached(change.use.schema, ANNOTATION)!;
  const isGiven = valueNode !== undefined && encloses(node, valueNode) && isParametric(valueNode);
  const [moved] = change.after?.kind === 'annotate' ? placing.placed.get(change.after)! : [];
  if (!supplierOf(attachment, ANNOTATION))
    return (
      moved?.change.kind === 'annotate' &&
      movedSupplier(moved.change, moved.stop.node) === wholeOf(attachment)
    );
  return !(isGeneric || isGiven) || (moved !== undefined && encloses(moved.stop.node, node));
}
