import { ANNOTATION } from '../../../analyze/schema.js';
import { hasAnnotation } from '../builders/model.js';
import { encloses, isExported } from '../syntax.js';
import type { Change } from './changes.js';
import { literalIn, supplierOf, wholeOf } from './metadata.js';
import {
  chainFrom,
  isRequiring,
  lineOf,
  namedIn,
  topOf,
  trailTo,
  type Stop,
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

/** The ways to make a change, the neatest first. Deleting an `id` from variants can take several. */
export function optionsFor(change: Change, reach: Reach): Placement[][] {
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
  // Under the wrapper that `required()` adds, a default leaves the argument required.
  const floor = kind === 'absent' ? chain.find(isRequiring) : isOuter ? undefined : use;
  const range = floor ? chain.slice(0, chain.indexOf(floor) + 1) : chain;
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
      ? namedIn(value).length === namedIn(use.schema).length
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
    if (kind === 'absent' && use.root.input?.conversion)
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
    owners.every(
      ({ attachment }) =>
        supplierOf(attachment!, key) ?? (change.after?.kind === 'annotate' && wholeOf(attachment!)),
    );
  const deleted = isDeletable ? [owners.flatMap(here)] : [];
  // Code that imports a named schema may rely on its name.
  const isPublic = kind === 'detach' && owners.some(({ node }) => isExported(node));
  return isPublic ? [...appended, ...deleted, ...derived] : [...deleted, ...appended, ...derived];
}

/** The last call of the chain that a stop is written in. */
function endOfChain(stop: Stop, stops: readonly Stop[]): Stop {
  return stops.find(({ node, key }) => key === undefined && encloses(node, stop.node)) ?? stop;
}
