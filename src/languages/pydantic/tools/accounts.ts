import { ANNOTATION } from '../../../analyze/schema.js';
import { outsideBases } from '../evaluate/classes.js';
import type { Interpreter } from '../evaluate/interpreter.js';
import type { Escape } from '../evaluate/machine.js';
import {
  is,
  isCompound,
  isForeign,
  nameOf,
  valueIn,
  type UserFunction,
  type Value,
} from '../evaluate/values.js';
import { MARKER_MODULE } from '../marker.js';
import { isInside } from '../patch/syntax.js';
import { textOf, type Span } from '../python/ast.js';
import { writesInData } from '../schema/lost.js';
import { entriesOf, reachableNodes } from '../schema/node.js';
import type { Survey } from '../survey.js';
import { annotatedDependencies, DEPENDS } from './dependencies.js';
import type { Described } from './describe.js';
import type { Orphan } from './discover.js';
import { registrationsOf } from './distinct.js';
import { breaksSchema, destinationOf, passesOn, writesKey, type Destination } from './escapes.js';
import { holdingsOf, inspect, ownWrites, type Holding } from './holdings.js';
import type { Reach } from './reach.js';
import { headOf } from './register.js';
import type { Observations } from './registration.js';
import { outputSchemaOf } from './signature.js';
import type { Tally } from './tally.js';

/** Something that no tool accounts for. `why` completes a sentence about the source at `span`. */
export interface Open {
  readonly kind: 'write' | 'escape' | 'registration';
  readonly span: Span;
  readonly why: string;
  /** The tools that it casts doubt on. */
  readonly tools?: readonly Described[];
}

/** All that is known once the files have been run. */
export interface Books {
  readonly machine: Interpreter;
  readonly seen: Observations;
  readonly reach: Reach;
  readonly survey: Survey;
  readonly tally: Tally;
  readonly orphans: readonly Orphan[];
  /** The files whose every annotation has to be accounted for. */
  readonly own: ReadonlySet<string>;
}

interface Exit {
  readonly escape: Escape;
  readonly to: Destination;
  readonly holdings: readonly Holding[];
}

/** The libraries whose calls only describe a type further, and do not put it to any use. */
const DESCRIBES = new RegExp(`^(builtins|typing|dataclasses|pydantic|${MARKER_MODULE})\\b`);
const STORED = 'puts an annotation into something that is only known at run time';

/**
 * Follows each annotated value to a tool, to a harmless use, or to where it went out of sight.
 * `unused` are the functions that spell out an annotated parameter, and that nothing uses.
 *
 * @example
 * def start(zone: Zone): ...
 * hub.expose(start) # open, unless hub is installed or `start` is a tool anyway
 */
export function settleAccounts(books: Books): { open: Open[]; unused: UserFunction[] } {
  const exits = books.seen.escapes.map((escape) => toExit(books, escape));
  const injections = exits.filter(({ escape }) => DEPENDS.test(nameOf(escape.into)));
  for (const exit of exits) if (!injections.includes(exit)) serve(books, exit);
  // By now the tally has every function that also serves as something other than a dependency.
  const injected = injections.some(({ holdings }) => holdings.length > 0)
    ? openDependencies(books)
    : [];
  for (const exit of injections) serve(books, exit);
  const open = [
    ...injected,
    ...exits.flatMap((exit) => openAtExit(books, exit) ?? []),
    ...openResults(books),
    ...openSubclasses(books),
    ...openSchemas(books),
    ...unreachedWrites(books),
  ];
  const unused: UserFunction[] = [];
  // Code that registers a value which was lost track of may get any of them.
  const isBlind = books.seen.registrations.some(
    (tool) =>
      tool.kind === 'unknown' &&
      tool.cause.from === 'argument' &&
      !isParameter(tool.cause.span) &&
      !books.seen.taken.has(tool),
  );
  for (const { holder, writes } of unregistered(books)) {
    const { definition } = holder;
    const isDecorated = definition.decorators.some(
      (each) => !/^(staticmethod|classmethod|property)$/.test(textOf(each)),
    );
    if (writes.some((write) => isInside(write, definition))) unused.push(holder);
    else if (isBlind || isDecorated || books.reach.used.has(definition.name)) {
      const why = 'has an annotated parameter, and is not seen to be registered or called';
      open.push({ kind: 'escape', span: headOf(definition), why });
    }
  }
  return { open, unused };
}

function isParameter(span: Span): boolean {
  return 'mode' in span;
}

function holdingsIn({ machine, seen, reach }: Books, values: readonly Value[]): Holding[] {
  return values.flatMap((value) => machine.ration(() => holdingsOf(machine, seen, reach, value)));
}

/** An escape of whatever the tally does not cover. A function is only reported once. */
function escapeOf(
  { tally }: Books,
  loose: readonly Holding[],
  span: Span,
  why: string,
): Open | undefined {
  for (const { holder } of loose) if (is(holder, 'function')) tally.add(holder);
  return loose.length > 0 ? { kind: 'escape', span, why } : undefined;
}

function looseIn(books: Books, values: readonly Value[]): Holding[] {
  return holdingsIn(books, values).filter((holding) => !books.tally.covers(holding));
}

function isOrphan({ orphans }: Books, value: Value): boolean {
  return is(value, 'function') && orphans.some(({ callee }) => callee.slots === value.slots);
}

/** As in `Thread(target=mcp.add_tool, args=[handler])`. */
function isRegistrar(value: Value): boolean {
  return is(value, 'external') && /\.(add_)?tool$/.test(value.name);
}

function toExit(books: Books, escape: Escape): Exit {
  const to = destinationOf(escape);
  const holdings = holdingsIn(books, escape.values);
  // A library that is given a callback and some types may well call the one with the others.
  const callsBack =
    !passesOn(escape) &&
    holdings.some(({ holder }) => !is(holder, 'function')) &&
    escape.values.some(
      (each) => isOrphan(books, each) && !holdings.some(({ holder }) => holder === each),
    );
  return {
    escape,
    holdings,
    to: to === 'known' && (callsBack || escape.values.some(isRegistrar)) ? 'foreign' : to,
  };
}

/** What a known library gets is a prompt, a route or a private parser, with the models in it. */
function serve({ machine, reach, tally }: Books, { escape, to, holdings }: Exit): void {
  if (to !== 'known' && to !== 'route') return;
  for (const { holder, writes } of holdings) {
    // A schema that is made from a signature may well leave the annotation out.
    const isInspected = nameOf(escape.into) === 'inspect.signature';
    if (isInspected && !writes.every((write) => tally.placed.has(write))) continue;
    if (!is(holder, 'class') || !DESCRIBES.test(nameOf(escape.into))) tally.add(holder);
    if (!is(holder, 'function')) continue;
    for (const each of inspect(machine, holder.slots).generator.classes) tally.add(each);
  }
  for (const value of to === 'route' ? escape.values : []) {
    if (!is(value, 'function') || !reach.files.has(value.span.source.file)) continue;
    for (const each of outputSchemaOf(machine, value).generator.classes) tally.add(each);
  }
}

function openDependencies(books: Books): Open[] {
  const { machine, seen } = books;
  const why = 'has an annotated parameter, which sends no header: it belongs on the tool itself';
  return registrationsOf(seen)
    .flatMap((tool) =>
      tool.kind === 'function'
        ? machine.ration(() => annotatedDependencies(machine, tool.handler))
        : [],
    )
    .flatMap(({ factory, span }) => escapeOf(books, looseIn(books, [factory]), span, why) ?? []);
}

function openAtExit(books: Books, { escape, to, holdings }: Exit): Open | undefined {
  const { seen, reach, tally } = books;
  const { span, kind, into } = escape;
  if (writesKey(escape)) return { kind: 'write', span, why: STORED };
  if (kind === 'limit' && is(into, 'function') && reach.carries(into.span)) {
    return { kind: 'registration', span, why: 'is past the limit of what is evaluated' };
  }
  if (
    holdings.length === 0 &&
    isCompound(into) &&
    seen.listings.has(into) &&
    breaksSchema(escape)
  ) {
    const tools = [...tally.annotated].filter((tool) => mayConcern(span, tool));
    return { kind: 'escape', span, why: 'changes a schema after it is made', tools };
  }
  if (to === 'known') return undefined;
  if (to === 'route') {
    const [conversion] = seen.conversions;
    const inputs = holdings.filter(({ holder }) => !is(holder, 'class'));
    return (
      conversion &&
      escapeOf(
        books,
        inputs,
        conversion,
        'makes tools of routes with an annotation, which are not read',
      )
    );
  }

  // A type that is in one tool may still become part of another, which a function cannot.
  const loose = holdings.filter((holding) => {
    const { holder } = holding;
    const isPart = !is(holder, 'function') && !(to === 'stored' && is(holder, 'class'));
    return (to !== 'unseen' && isPart) || !tally.covers(holding);
  });
  return escapeOf(
    books,
    loose,
    span,
    to === 'stored' ? STORED : 'gives an annotation to code that is not followed',
  );
}

/** A change that names its argument concerns only the tools in which that has an annotation. */
function mayConcern(change: Span, tool: Described): boolean {
  const name = /(?:properties["']\]|model_fields)\[["'](\w+)["']\]/.exec(textOf(change))?.[1];
  if (name === undefined || tool.kind === 'unknown') return true;
  return [...reachableNodes(tool.schema, new Map())].some(
    (node) =>
      writesInData(entriesOf(valueIn(node, 'properties')).get(name)?.value ?? null).length > 0,
  );
}

function isWhole(value: Value): boolean {
  return valueIn(value, 'properties') !== undefined;
}

function isNamed({ reach }: Books, name: string): boolean {
  return reach.used.has(name) || reach.called.has(name);
}

/** What a framework gets back from a callback, and the tools that a function with no caller gives. */
function openResults(books: Books): Open[] {
  return books.orphans.flatMap(({ callee: { definition }, result, isCallback }) => {
    if (!isCallback && isNamed(books, definition.name)) return [];
    const loose = looseIn(books, [result]).filter(
      ({ holder }) => isCallback || isWhole(result) || is(holder, 'function'),
    );
    return (
      escapeOf(
        books,
        loose,
        headOf(definition),
        'returns an annotation to code that is not followed',
      ) ?? []
    );
  });
}

function openSubclasses(books: Books): Open[] {
  const { machine, reach, tally, own } = books;
  return machine.classes.flatMap((of) => {
    const { definition, scope, span } = of;
    if (!definition || !own.has(span.source.file) || !reach.carries(span)) return [];
    if (tally.has(of) || !outsideBases(of).some(isForeign)) return [];
    const loose = looseIn(
      books,
      [...scope.names.values()].map(({ get }) => get()),
    );
    return (
      escapeOf(
        books,
        loose,
        headOf(definition),
        'gives an annotation to a base class that is not followed',
      ) ?? []
    );
  });
}

/**
 * The whole schemas that are written out, and whose annotations no tool has, not even as a copy.
 * What a test only asserts something of is no tool's.
 */
function openSchemas(books: Books): Open[] {
  const { seen, tally, own, survey } = books;
  const written = [...seen.schemas].filter(
    ({ span: { source } }) => own.has(source.file) && !survey.isTest(source.file),
  );
  return looseIn(books, written)
    .filter(({ holder }) => !isWhole(holder) && !tally.copied.has(valueIn(holder, ANNOTATION)))
    .flatMap(({ writes }) => writes.filter((write) => !tally.placed.has(write)))
    .map((span) => ({ kind: 'write', span, why: 'is in a schema that no tool is seen to have' }));
}

function unreachedWrites({ machine, seen, reach, own }: Books): Open[] {
  return reach.writes
    .filter(({ span, statement }) => own.has(span.source.file) && !machine.ran.has(statement))
    .filter(({ span }) => ![...seen.hooks].some((hook) => isInside(span, hook)))
    .map(({ span }) => ({ kind: 'write', span, why: 'is in code that was not reached' }));
}

/** The functions with an annotated parameter that are neither tools nor helpers. */
function unregistered(books: Books): (Holding & { holder: UserFunction })[] {
  const { machine, reach, tally, own } = books;
  const overriding = machine.functions.filter((each) => each.owner && tally.has(each));
  // A test that gives a factory a stand-in for the server makes one more closure of each tool.
  const served = new Set(
    machine.functions.flatMap((each) => (tally.has(each) ? each.definition : [])),
  );
  return machine.functions.flatMap((holder) => {
    const { definition, owner, slots } = holder;
    const { name, source } = definition;
    if (tally.has(holder) || !own.has(source.file) || /^__(?!call__)\w+__$/.test(name)) return [];
    if (machine.called.has(slots) && !isOrphan(books, holder)) return [];
    const holding = { holder, writes: ownWrites(machine, reach, holder) };
    if (holding.writes.length === 0 || tally.covers(holding)) return [];
    if (served.has(definition) && holding.writes.every((write) => tally.placed.has(write)))
      return [];
    const isOverridden = overriding.some(
      (each) => each.definition.name === name && each.owner!.lineage.includes(owner!),
    );
    return isOverridden ? [] : holding;
  });
}
