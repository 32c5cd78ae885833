import { ANNOTATION } from '../../../analyze/schema.js';
import { append } from '../../../collections.js';
import { carriesAnnotation, hasKey } from '../builders/contents.js';
import { isZodItself, libraryExports } from '../builders/exports.js';
import { isZod } from '../builders/model.js';
import { schemaMember } from '../builders/schema-members.js';
import { traceOf } from '../builders/trace.js';
import { MAY_BE_UNREPRESENTABLE } from '../builders/unrepresentable.js';
import type { Machine, Probe } from '../evaluate/machine.js';
import type { Observer, OutsideCall } from '../evaluate/observer.js';
import { contentsOf, reachOf, referencedBy, searchFor } from '../evaluate/reach.js';
import {
  choicesOf,
  Closure,
  isPrimitive,
  isRecord,
  look,
  Unknown,
  type Members,
  type Value,
} from '../evaluate/values.js';
import { REGISTRATION, SCHEMA_WORDS } from '../project/roles.js';
import { fileOf, ts, type TS } from '../syntax.js';
import { effectOf, isServerClass, isWrapper, type Effect } from './callees.js';
import { hasMark, INPUT_KEYS } from './syntax.js';

const INTERCEPTION = /\.(?:registerTool|addTool|tool)\s*=(?!=)/;

interface Event {
  readonly probe: Probe | undefined;
  /** Where the project's own code is: the node itself, or the call that led into a package. */
  readonly at: TS.Node;
}

export interface SeenCall extends OutsideCall, Event {
  readonly effect: Effect | undefined;
  /** The outermost call that has passed on its first argument, as a wrapper does a tool's name. */
  readonly namedAt: TS.Node | undefined;
}

/** The annotation was set on `holder`, or `holder` is a JSON text that has it. */
export interface SeenWrite extends Event {
  readonly node: TS.Node;
  readonly holder: Value;
  readonly header: string | undefined;
  /** The call of the helper that it is in. */
  readonly caller: TS.Node | undefined;
}

/** A member of something unknown was set. */
export interface SeenStore extends Event {
  readonly owner: Value;
  readonly value: Value;
}

export interface Abandoned extends Event {
  readonly values: readonly Value[];
}

/** What evaluation has shown, from which the tools and the ledger's entries are then picked. */
export interface Seen {
  readonly records: Members[];
  /** By their results. */
  readonly calls: Map<Value, SeenCall>;
  readonly writes: SeenWrite[];
  readonly stores: SeenStore[];
  readonly abandoned: Abandoned[];
  /** The literals that gave each string as a leading argument, as a `name`, or as the key of a tool. */
  readonly labels: Map<string, TS.Node[]>;
  /** The key that a record was first stored under. */
  readonly keys: WeakMap<object, string>;
  /** What was read from a variable or a member. */
  readonly used: WeakSet<object>;
  /** The records whose annotation the program has read. */
  readonly examined: Set<Value>;
}

export function newSeen(): Seen {
  return {
    records: [],
    calls: new Map(),
    writes: [],
    stores: [],
    abandoned: [],
    labels: new Map(),
    keys: new WeakMap(),
    used: new WeakSet(),
    examined: new Set(),
  };
}

/** The data that a value is sure to hold: not what merely went into an unknown one. */
export function sureContentsOf(value: Value): readonly Value[] {
  return value instanceof Unknown && !value.isChoice ? [] : contentsOf(value);
}

/** Tells the evaluator what can have a part in a tool, and notes in `seen` what it reports. */
export function observe(machine: Machine, seen: Seen): Observer {
  const { project } = machine;
  const { schemas } = traceOf(machine);
  const servers = new WeakSet<object>();
  const handlers = new WeakSet<object>();
  let sightings = 0;

  const seeks = (node: TS.Node): boolean =>
    hasMark(node, 'registrations', 'descriptions', 'writes', 'keys');
  const isServer = (value: Value): boolean => servers.has(value as object);
  const isSought = (value: Value): boolean => value instanceof Closure && seeks(value.node);
  // A function that only describes a tool acts on what it is given, so having one in reach is no matter.
  const acts = (value: Value): boolean =>
    value instanceof Closure && hasMark(value.node, 'registrations', 'writes', 'keys');
  const isDescription = (value: Value): boolean =>
    project.every && isRecord(value) && INPUT_KEYS.some((key) => key in value);
  const matters = searchFor(
    machine,
    (value) =>
      isZod(value) || isZodItself(value) || acts(value) || hasKey(value) || isDescription(value),
  );
  const leadsToTool = searchFor(
    machine,
    (value) => (project.every ? isSought(value) : acts(value)) || carriesAnnotation(value),
  );
  const leadsToAnnotation = searchFor(machine, (value) =>
    value instanceof Closure ? hasMark(value.node, 'writes') : carriesAnnotation(value),
  );
  const holdsSchema = searchFor(machine, (value) => isZod(value) || hasKey(value), sureContentsOf);
  const holdsAnnotated = searchFor(machine, carriesAnnotation, sureContentsOf);
  const holdsServer = searchFor(machine, isServer, sureContentsOf);

  // What is handed a server may add a tool that fails the list, or put itself in the way of the others.
  const changesList = (file: string): boolean =>
    project.every ||
    [MAY_BE_UNREPRESENTABLE, INTERCEPTION].some((pattern) => project.leadsTo(pattern)(file));

  const isOwnCode = (value: Value): boolean =>
    value instanceof Closure && !project.isInstalled(fileOf(value.node));

  const probedHandlers = new Map<TS.Node, Closure>();
  function needsProbe(candidate: Closure): boolean {
    const { node } = candidate;
    if (seeks(node)) return true;
    const isInstalled = project.isInstalled(fileOf(node));
    const isHandler = handlers.has(candidate);
    if (!isInstalled && !isHandler && !ts.isClassLike(node.parent)) return leadsToTool([candidate]);

    // A handler or a method leads to all of a server's logic, so it must be close to a tool itself.
    const near = reachOf(machine, candidate);
    const functions = near.filter(
      (value) => value instanceof Closure && !ts.isClassLike(value.node),
    );
    if (functions.some(isHandler ? acts : isSought)) return true;
    if (isInstalled) return near.some(isOwnCode) && leadsToTool([candidate]);
    if (!holdsAnnotated(near)) return false;
    if (!isHandler) return true;
    // A wrapper makes one handler for each tool, and they all treat their schemas alike.
    if (!probedHandlers.has(node)) probedHandlers.set(node, candidate);
    return probedHandlers.get(node) === candidate;
  }

  const event = (node: TS.Node): Event => {
    const isOwn = (one: TS.Node): boolean => !project.isInstalled(fileOf(one));
    const at = isOwn(node) ? node : machine.stack.findLast(({ site }) => isOwn(site))?.site;
    return { probe: machine.probe, at: at ?? node };
  };
  const label = (name: string, node: TS.Node): void => {
    if (name.length <= MAX_NAME && !seen.labels.get(name)?.includes(node))
      append(seen.labels, name, node);
  };
  const write = (holder: Value, node: TS.Node, name: Value): void => {
    const header = typeof name === 'string' ? name : undefined;
    seen.writes.push({ ...event(node), node, holder, header, caller: machine.stack.at(-1)?.site });
    sightings++;
  };

  return {
    progress: () => schemas.length + sightings,
    matters,
    seeks,
    needsProbe,
    needsFile(callee, { args }) {
      if (holdsSchema(args) || leadsToTool([callee, ...args])) return true;
      if (project.every && matters(args)) return true;
      return changesList(callee.file) && holdsServer(args);
    },
    needsEffects: (file) => project.leadsTo(SCHEMA_WORDS)(file),
    adopts: (target) => project.every && target.kind === 'package' && target.servesMcp,
    // A package's base class makes the tool, of what a subclass says in its fields.
    needsBase({ behind }, { node, scope }) {
      if (!behind || !ts.isClassLike(node) || !project.leadsTo(REGISTRATION)(behind.file))
        return false;
      return node.members
        .filter((member) => !ts.isMethodDeclaration(member))
        .some(
          (member) =>
            hasMark(member, 'writes') || leadsToAnnotation(referencedBy(machine, member, scope)),
        );
    },
    needsCallee(callee, call) {
      const effect = effectOf(callee, call);
      const { target } = callee.cause;
      const file = target?.kind === 'package' ? callee.behind?.file : undefined;
      const mayRegister = file !== undefined && project.leadsTo(REGISTRATION)(file);
      // A package's own `registerTool` may change a schema on its way to the SDK's.
      if (effect === 'registers')
        return mayRegister && holdsAnnotated(call.args) && look(callee) instanceof Closure;
      if (effect !== undefined && (effect !== 'passes' || isWrapper(callee))) return false;
      if (mayRegister && changesList(file) && holdsServer(call.args)) return true;
      if (!matters(call.args)) return false;
      if (target?.kind === 'package' && target.servesMcp) return leadsToAnnotation(call.args);
      return holdsAnnotated(call.args);
    },

    library: (specifier, node, outside) => libraryExports(machine, specifier, node, outside),
    owns: isZod,
    member: (owner, key, node) =>
      isZod(owner) ? schemaMember(machine, owner, key, node) : undefined,

    text(node) {
      const { parent, text } = node;
      if (text !== ANNOTATION && hasKey(text)) write(text, node, undefined);
      const { name } = parent as { name?: TS.Node };
      const isLabel = ts.isCallExpression(parent)
        ? parent.arguments.indexOf(node) < 2
        : name !== undefined && ts.isIdentifier(name) && /name$/i.test(name.text);
      if (isLabel) label(text, node);
    },
    record(record) {
      seen.records.push(record);
      if (isRecord(record.properties) || isRecord(record.inputSchema)) sightings++;
    },
    lookUp(owner, key) {
      if (key === ANNOTATION) seen.examined.add(owner);
    },
    read(value) {
      if (!isPrimitive(value)) seen.used.add(value as object);
    },
    store(owner, key, value, node) {
      if (
        key !== undefined &&
        ts.isPropertyAssignment(node.parent) &&
        choicesOf(value).some(hasInput)
      )
        label(key, node.parent.name);
      if (key === ANNOTATION) {
        if (isHeaderName(value)) write(owner, writtenAt(node), value);
      } else if (owner instanceof Unknown || isPrimitive(owner))
        seen.stores.push({ ...event(writtenAt(node)), owner, value });
      else if (
        key !== undefined &&
        isRecord(value) &&
        !seen.keys.has(value) &&
        !Array.isArray(owner)
      )
        seen.keys.set(value, key);
    },
    call(call) {
      const effect = effectOf(call.callee, call);
      if (effect === 'registers') {
        sightings++;
        for (const arg of call.args) if (arg instanceof Closure) handlers.add(arg);
      }
      if (isServerClass(call.callee)) servers.add(call.result);
      const [name] = call.args;
      const passing =
        effect === 'registers' && machine.stack.find(({ inReach }) => inReach.includes(name));
      const namedAt = passing ? passing.site : undefined;
      seen.calls.set(call.result, { ...call, ...event(call.node), effect, namedAt });
    },
    abandon(node, values) {
      seen.abandoned.push({ ...event(node), values });
    },
  };
}

function hasInput(value: Value): boolean {
  return isRecord(value) && ['parameters', ...INPUT_KEYS].some((key) => key in value);
}

/** The longest name that the specification lets a tool have. */
const MAX_NAME = 128;

/**
 * Not so where the key is erased, passed on from another schema, the name of a property, or an entry
 * in a table of keywords, with a flag, a check or a sentence for each.
 */
function isHeaderName(value: Value): boolean {
  if (value instanceof Unknown) return value.name !== ANNOTATION;
  if (typeof value === 'string') return value.split(' ').length < 4;
  const isOther = value === undefined || typeof value === 'boolean' || value instanceof Closure;
  return !isOther && !isRecord(value) && !isZod(value);
}

/** The member or the assignment that a value is written in. */
function writtenAt(node: TS.Node): TS.Node {
  const { parent } = node;
  return ts.isPropertyAssignment(parent) || ts.isBinaryExpression(parent) ? parent : node;
}
