import { quote } from '../analyze/finding.js';
import { isSettled, type Position } from '../analyze/positions.js';
import { formatPath } from '../analyze/routes.js';
import { unsafeLiterals, type UnsafeLiteral } from '../analyze/rules/safe-integer.js';
import { nameAt } from '../analyze/secrets.js';
import { ANNOTATION, HEADER_TYPES } from '../analyze/schema.js';
import { otherDefault, presenceOf, secretOf, type Argument } from './arguments.js';
import { unfixable, type Context, type Decision, type Target } from './context.js';
import { coverageOf } from './coverage.js';
import type { Level, Refusal, Step, StepKind } from './types.js';
import { ANY, namedTypes, TYPE, typeNames, typesAt, type Types } from './value-types.js';

/** An argument, and the header that it is to send. */
export interface Leaf extends Pick<Target, 'argument' | 'site' | 'chosen'> {
  readonly name: string;
  /** The annotations that it has now, under this name or one that is to be replaced. */
  readonly sites: readonly Position[];
}

/** A step that is not exact, with the reason why no exact one will do. */
interface Concession {
  readonly kind: StepKind;
  readonly level: Level;
  readonly why: string;
  readonly message: string;
  readonly cost: string;
}

/** Decides a header's type, and what must be conceded to give it that type. */
export function decideLeaf(context: Context, leaf: Leaf): Decision {
  const { graph } = context;
  const { argument, name, site, sites, chosen } = leaf;
  const { path } = argument;
  const where = formatPath(path);
  if (argument.loop) {
    const reason = `The references on the way to ${where} only lead back to each other.`;
    return unfixable(argument.loop, reason, 'Break the loop.');
  }
  if (argument.entries.length === 0) return refuseType(context, leaf, ANY);

  const isNew = sites.length === 0 || site.schema[ANNOTATION] !== name;
  const { leads, gap } = coverageOf(graph, path, isNew ? [...argument.entries, ...sites] : sites);
  if (gap) return refuseGap(leaf, gap, isNew);

  const settled = isSettled(site);
  const types = settled ? namedTypes(site.schema.type) : typesAt(graph, graph.root, path);
  const type = HEADER_TYPES.find((each) => TYPE[each] === (types & ~TYPE.null));
  if (!type) return refuseType(context, leaf, types);

  const literals = type === 'integer' ? unsafeLiteralsOf(argument, settled ? site : undefined) : [];
  const stuck = literals.find(
    ({ keyword, value }) => keyword !== (value > 0 ? 'maximum' : 'minimum'),
  );
  if (stuck) {
    const reason = `The ${stuck.keyword} of ${where} lies beyond ±${Number.MAX_SAFE_INTEGER}, and clamping would not mend that.`;
    return unfixable(site, reason, 'Declare the argument as a string.');
  }

  const concessions: Concession[] = [];
  if (isNew && sites.length > 0) concessions.push(rename(where, site.schema[ANNOTATION], name));
  if (types & TYPE.null) concessions.push(...withoutNull(context, leaf, type));
  if (literals.length > 0) concessions.push(clamp(where));
  const secret = (isNew || !context.conforms) && secretOf(argument, [name, ...sites.map(nameAt)]);
  if (secret) concessions.push(sendSecret(leaf, secret));
  const refusal = refuseConcessions(context, site, concessions);
  if (refusal) return { kind: 'locked', refusal, argument };

  const { pointer } = argument.entries[0] ?? site;
  const steps = concessions.map(({ kind, level, message, cost }): Step => {
    const step = { kind, level, pointer, path, message, cost };
    return kind === 'rename' ? { ...step, pointer: site.pointer, header: name } : step;
  });
  if (sites.length === 0) {
    const message = `annotate ${where} with ${quote(name)}`;
    steps.unshift({ kind: 'annotate', level: 'exact', pointer, path, header: name, message });
  }
  const header = { name, path, type, sites: sites.map((each) => each.pointer) };
  return { kind: 'target', target: { header, argument, site, leads, settled, chosen, steps } };
}

/** Clients read a `settled` site alone. A wide bound behind a reference says nothing beside a safe one. */
function unsafeLiteralsOf(argument: Argument, settled: Position | undefined): UnsafeLiteral[] {
  const isBinding = ({ keyword }: UnsafeLiteral): boolean =>
    !keyword.endsWith('mum') ||
    !argument.entries.some(({ schema }) => Number.isSafeInteger(schema[keyword]));
  const positions = settled ? [settled] : argument.positions;
  return positions.flatMap(({ schema }) => unsafeLiterals(schema)).filter(isBinding);
}

function refuseConcessions(
  { options }: Context,
  { pointer }: Position,
  concessions: readonly Concession[],
): Refusal | undefined {
  const unsafe = concessions.filter(({ level }) => level === 'unsafe');
  const barred = options.exact ? concessions : options.unsafe ? [] : unsafe;
  if (barred.length === 0) return undefined;
  const messages = concessions.map(({ message }) => message).join(' and ');
  const effect = `${messages}. ${concessions.map(({ cost }) => cost).join(' ')}`;
  return {
    kind: 'level',
    pointer,
    reason: [...new Set(barred.map(({ why }) => why))].join(' '),
    remedy: `Allow the fix to ${effect}`,
    liftedBy: { option: 'level', unsafe: unsafe.length > 0, inexact: !!options.exact, effect },
  };
}

function refuseGap({ argument, name }: Leaf, gap: Position, isNew: boolean): Decision {
  const where = formatPath(argument.path);
  const union = gap.keyword === 'anyOf' || gap.keyword === 'oneOf' ? gap.keyword : 'a union';
  const what = isNew ? `${where} is` : `${quote(name)} is on ${where}`;
  const reason = `${what} in only some branches of ${union}, and clients cannot tell branches apart.`;
  const how = isNew ? '' : ' with the same annotation';
  return unfixable(gap, reason, `Declare ${where}${how} in every branch.`);
}

/** No conforming leaf accepts null, so the question is whether leaving it out says the same. */
function withoutNull({ graph, host }: Context, { argument }: Leaf, type: string): Concession[] {
  const where = formatPath(argument.path);
  const presence = presenceOf(argument);
  const required = presence === 'required' && !host.keepsRequired;
  const fallback = otherDefault(graph, argument);
  const narrowing = `${where} accepts null, which no annotated property may.`;
  const noLonger = `The schema no longer offers null for ${where}`;

  const hazard = (): Pick<Concession, 'why' | 'cost'> | undefined => {
    if (host.validates)
      return {
        why: 'The server validates calls against this schema.',
        cost: `The server rejects calls that send null for ${where}.`,
      };
    if (fallback !== undefined)
      return {
        why: 'Leaving it out cannot stand in for null, since that gives its default.',
        cost: `${noLonger}, and leaving it out means ${quote(fallback)}.`,
      };
    if (presence === 'optional' || required) return undefined;
    const cause = presence === 'required' ? 'validation requires it' : 'a condition can require it';
    return {
      why: `Leaving it out cannot stand in for null, since ${cause}.`,
      cost: `${noLonger}, and callers may have no way to say "none".`,
    };
  };
  const { why, cost } = hazard() ?? { why: '', cost: `${noLonger}: callers leave it out instead.` };
  const concessions: Concession[] = [
    {
      kind: 'collapse-null',
      level: why ? 'unsafe' : 'default',
      why: why ? `${narrowing} ${why}` : narrowing,
      message: `collapse nullable ${where} to ${type}`,
      cost,
    },
  ];
  if (required && host.generated && !host.validates) {
    concessions.push({
      kind: 'default-null',
      level: 'default',
      why: narrowing,
      message: `give ${where} a null default`,
      cost: `Callers may leave ${where} out, and the handler then gets null.`,
    });
  } else if (required) {
    concessions.push({
      kind: 'make-optional',
      level: 'unsafe',
      why: `${where} is required and accepts null. Without null, a caller could not say "none".`,
      message: `make ${where} optional`,
      cost: `The server must take a missing ${where} for null.`,
    });
  }
  return concessions;
}

function rename(where: string, old: unknown, name: string): Concession {
  return {
    kind: 'rename',
    level: 'unsafe',
    why: `${where} has the header ${quote(old)}, on which a gateway may already route.`,
    message: `rename the header of ${where} from ${quote(old)} to ${quote(name)}`,
    cost: `${quote(old)} is no longer sent, and callers with a cached tool list fail until they list again.`,
  };
}

function clamp(where: string): Concession {
  return {
    kind: 'clamp',
    level: 'unsafe',
    why: `The bounds of ${where} allow integers that a header cannot carry.`,
    message: `clamp ${where} to ±${Number.MAX_SAFE_INTEGER}`,
    cost: `The schema no longer offers larger values for ${where}.`,
  };
}

function sendSecret({ argument, name, sites }: Leaf, secret: string): Concession {
  const where = formatPath(argument.path);
  const safer = sites.length === 0 ? 'Routing on another argument' : 'Deleting its annotation';
  return {
    kind: 'send-credential',
    level: 'unsafe',
    why: `${where} looks like ${secret}, and a fix would start sending it in a header. ${safer} is safer.`,
    message: `send ${where} as Mcp-Param-${name}`,
    cost: 'Proxies can read and log it.',
  };
}

function refuseType({ graph }: Context, { argument, site }: Leaf, types: Types): Decision {
  const where = formatPath(argument.path);
  const broken = argument.positions
    .map(({ pointer }) => graph.references.get(`${pointer}/$ref`))
    .find((reference) => reference && reference.target === undefined);
  if (broken) {
    const reason = `The type of ${where} is behind $ref ${broken.uri}, which is not in this schema and is never fetched.`;
    return unfixable(broken.from, reason, 'Declare the type beside the annotation.');
  }
  if (types === 0) {
    return unfixable(site, `No value is valid for ${where}.`, 'Correct its schema.');
  }
  if ((types & ~TYPE.null) === TYPE.number) {
    const reason = `${where} is a number, which may have a fraction, and a header takes only integers.`;
    return unfixable(site, reason, 'Declare it as an integer or a string if it is one.');
  }
  const is =
    types === ANY
      ? 'has no type, and nothing implies one'
      : `can be ${typeNames(types).join(' or ')}`;
  const reason = `${where} ${is}. A header needs one type of string, integer or boolean.`;
  return unfixable(site, reason, 'Give it one of those types.');
}
