import { quote } from '../analyze/finding.js';
import type { Position } from '../analyze/positions.js';
import { formatPath } from '../analyze/routes.js';
import { unsafeLiterals, type UnsafeLiteral } from '../analyze/rules/safe-integer.js';
import { isCredential, nameAt, nameOfArgument } from '../analyze/rules/sensitive.js';
import { ANNOTATION, HEADER_TYPES } from '../analyze/schema.js';
import { otherDefault, presenceOf } from './arguments.js';
import { unfixable, type Context, type Decision, type Target } from './context.js';
import type { Level, Step, StepKind } from './types.js';
import { ANY, namedTypes, TYPE, typeNames, typesAt, type Types } from './value-types.js';

export interface Leaf extends Omit<Target, 'header' | 'steps'> {
  readonly sites: readonly Position[];
  /** The one of them that gives the header its spelling. */
  readonly site: Position;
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
  const { graph, options } = context;
  const { argument, site, sites, leads, settled, chosen } = leaf;
  const { path } = argument;
  const where = formatPath(path);
  const name = String(site.schema[ANNOTATION]);

  const types = settled ? namedTypes(site.schema.type) : typesAt(graph, graph.root, path);
  const type = HEADER_TYPES.find((each) => TYPE[each] === (types & ~TYPE.null));
  if (!type) return refuseType(context, leaf, types);

  const schemas = (settled ? [site] : argument.positions).map(({ schema }) => schema);
  // A wide bound behind a reference says nothing beside a safe one.
  const isBinding = ({ keyword }: UnsafeLiteral): boolean =>
    !keyword.endsWith('mum') ||
    !argument.entries.some(({ schema }) => Number.isSafeInteger(schema[keyword]));
  const literals = type === 'integer' ? schemas.flatMap(unsafeLiterals).filter(isBinding) : [];
  const stuck = literals.find(
    ({ keyword, value }) => keyword !== (value > 0 ? 'maximum' : 'minimum'),
  );
  if (stuck) {
    const reason = `The ${stuck.keyword} of ${where} lies beyond ±${Number.MAX_SAFE_INTEGER}, and clamping would not mend that.`;
    return unfixable(site, reason, 'Declare the argument as a string');
  }

  const concessions = types & TYPE.null ? withoutNull(context, leaf, type) : [];
  if (literals.length > 0) concessions.push(clamp(where));
  if (isCredential([nameOfArgument(path), name, ...sites.map(nameAt)], schemas))
    concessions.push(sendCredential(where, name));

  const unsafe = concessions.filter(({ level }) => level === 'unsafe');
  const barred = options.exact ? concessions : options.unsafe ? [] : unsafe;
  if (barred.length > 0) {
    const flags = [unsafe.length > 0 && 'with --unsafe', options.exact && 'without --exact'];
    const refusal = {
      pointer: site.pointer,
      reason: [...new Set(barred.map(({ why }) => why))].join(' '),
      remedy:
        `Run ${flags.filter(Boolean).join(' and ')} to ` +
        `${concessions.map(({ message }) => message).join(' and ')}. ` +
        concessions.map(({ cost }) => cost).join(' '),
    };
    return { kind: 'locked', refusal };
  }

  const { pointer } = argument.entries[0] ?? site;
  const steps = concessions.map(({ kind, level, message, cost }): Step => ({
    kind,
    level,
    pointer,
    path,
    message,
    cost,
  }));
  const header = { name, path, type, sites: sites.map((each) => each.pointer) };
  return { kind: 'target', target: { header, argument, leads, settled, chosen, steps } };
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

function clamp(where: string): Concession {
  return {
    kind: 'clamp',
    level: 'unsafe',
    why: `The bounds of ${where} allow integers that a header cannot carry.`,
    message: `clamp ${where} to ±${Number.MAX_SAFE_INTEGER}`,
    cost: `The schema no longer offers larger values for ${where}.`,
  };
}

function sendCredential(where: string, name: string): Concession {
  return {
    kind: 'send-credential',
    level: 'unsafe',
    why: `${where} looks like a credential, and a fix would start sending it in a header. Deleting its annotation is safer.`,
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
    return unfixable(broken.from, reason, 'Declare the type beside the annotation');
  }
  if (types === 0) {
    return unfixable(site, `No value is valid for ${where}.`, 'Correct its schema');
  }
  if ((types & ~TYPE.null) === TYPE.number) {
    const reason = `${where} is a number, which may have a fraction, and a header takes only integers.`;
    return unfixable(site, reason, 'Declare it as an integer or a string if it is one');
  }
  const is =
    types === ANY
      ? 'has no type, and nothing implies one'
      : `can be ${typeNames(types).join(' or ')}`;
  const reason = `${where} ${is}. A header needs one type of string, integer or boolean.`;
  return unfixable(site, reason, 'Give it one of those types');
}
