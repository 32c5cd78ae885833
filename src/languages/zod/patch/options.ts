import { ANNOTATION } from '../../../analyze/schema.js';
import { hasAnnotation } from '../builders/model.js';
import { encloses, variableOf } from '../syntax.js';
import type { Change } from './changes.js';
import { literalIn, supplierOf, wholeOf, writtenName } from './metadata.js';
import {
  chainFrom,
  isRequiring,
  lineOf,
  namedIn,
  topOf,
  trailTo,
  type Stop,
  type Usage,
  type Use,
} from './uses.js';

/**
 * How far an edit may reach. `shared`: into schemas whose other users need or can bear it. `wide`:
 * the same, trusting that namesakes of the argument at other paths want a new header too.
 * `private`: only into what this tool alone uses. `additive`: the same, but it deletes nothing and
 * changes the type of no declaration.
 */
export type Reach = 'wide' | 'shared' | 'private' | 'additive';

export function isSharing(reach: Reach): boolean {
  return reach === 'wide' || reach === 'shared';
}

export interface Placement {
  readonly change: Change;
  readonly stop: Stop;
  /** The use that the change is applied to. Below the stop's own, it is reached by deriving a schema. */
  readonly use: Use;
}

/** The ways to make a change, the neatest first. Deleting an `id` from variants can take several. */
export function optionsFor(change: Change, usage: Usage, reach: Reach): Placement[][] {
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
  const sharers = (stop: Stop): number => usage.usersOf(stop).size;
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
    const own = direct.slice(0, declared).toReversed();
    const rest = kind === 'restate' && change.isReference ? [] : direct.slice(declared);
    // A constant gets what several tools need, and the properties for an annotation that it loses.
    const once = (isSharing(reach) ? rest : [])
      .map((stop) => endOfChain(stop, direct))
      .filter((stop) => kind === 'restate' || sharers(stop) > sharers(own[0] ?? stop));
    return [...[...once.toReversed(), ...own, ...rest].map(here), ...derived];
  }

  const ends = direct
    .toReversed()
    .map((stop) => (kind === 'erase' || kind === 'detach' ? stop : endOfChain(stop, direct)));
  if (kind === 'annotate' && !change.from) {
    // A new header goes where it serves most tools, and there on the constant that is named for it.
    const isConstant = (stop: Stop): number => Number(variableOf(stop.node) !== undefined);
    ends.reverse().sort((a, b) => sharers(b) - sharers(a) || isConstant(b) - isConstant(a));
  }
  const appended = ends.map(here);
  if (kind === 'annotate') return [...appended, ...derived];
  if (kind === 'declare' || kind === 'rename') {
    const isMerged =
      bound && (kind === 'declare' ? literalIn(bound.attachment!) : writtenName(bound, use));
    return [...(isMerged ? [here(bound)] : []), ...appended, ...derived];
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
      ({ attachment }) => supplierOf(attachment!, key) ?? (change.after && wholeOf(attachment!)),
    );
  const deleted = isDeletable ? [owners.flatMap(here)] : [];
  return [...deleted, ...appended, ...derived];
}

/** The last call of the chain that a stop is written in. */
function endOfChain(stop: Stop, stops: readonly Stop[]): Stop {
  return stops.find(({ node, key }) => key === undefined && encloses(node, stop.node)) ?? stop;
}
