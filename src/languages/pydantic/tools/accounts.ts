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
  type Class,
  type Compound,
  type UserFunction,
  type Value,
} from '../evaluate/values.js';
import { MARKER_MODULE } from '../marker.js';
import { textOf, type Span } from '../python/ast.js';
import { contains } from '../python/path.js';
import { writesInData } from '../schema/lost.js';
import { entriesOf, reachableNodes, splitDefinitions } from '../schema/node.js';
import type { Described } from './describe.js';
import type { Orphan } from './discover.js';
import { breaksSchema, destinationOf, writesKey } from './escapes.js';
import { holdingsOf, inspect, ownWrites, type Holding } from './holdings.js';
import type { Reach } from './reach.js';
import { headOf } from './register.js';
import type { Observations } from './registration.js';
import { outputSchemaOf } from './signature.js';

/** Something that no tool accounts for. `why` completes a sentence about the source at `span`. */
export interface Open {
  readonly kind: 'write' | 'escape' | 'registration';
  readonly span: Span;
  readonly why: string;
  /** The tools that it casts doubt on. */
  readonly tools?: readonly Described[];
}

export interface Accounts {
  readonly open: readonly Open[];
  /** The writes that are in some tool. */
  readonly placed: ReadonlySet<Span>;
  /** Functions whose signatures spell out the annotation, and that nothing is seen to use. */
  readonly unused: readonly UserFunction[];
  /** Whether a class is in a tool, or serves as something else. */
  serves(of: Class): boolean;
}

/** The libraries whose calls only describe a type further, and do not put it to any use. */
const DESCRIBES = new RegExp(`^(builtins|typing|dataclasses|pydantic|${MARKER_MODULE})\\b`);

/** Follows each annotated value to a tool, to a harmless use, or to where it went out of sight. */
export function settleAccounts(
  machine: Interpreter,
  seen: Observations,
  reach: Reach,
  tools: readonly Described[],
  orphans: readonly Orphan[],
  own: ReadonlySet<string>,
): Accounts {
  const open: Open[] = [];
  /** The functions, classes and dicts that are in a tool, or that a known library got. */
  const accounted = new Set<unknown>();
  const handlers = new Set<unknown>();
  const placed = new Set<Span>();
  const annotated = new Set<Described>();
  const idOf = (value: Compound): unknown => (is(value, 'function') ? value.slots : value);
  const holdingsIn = (values: readonly Value[]): Holding[] =>
    values.flatMap((value) => machine.ration(() => holdingsOf(machine, seen, reach, value)));

  for (const tool of tools) {
    if (tool.registration.kind === 'function') handlers.add(tool.registration.handler.slots);
    if (tool.kind === 'unknown') continue;
    for (const each of tool.classes) accounted.add(each);
    for (const { span } of tool.lost) placed.add(span);
    const given = tool.registration.kind === 'schema' ? tool.registration.schema : tool.schema;
    for (const node of reachableNodes(given, splitDefinitions(given).definitions)) {
      accounted.add(node);
      const write = node.entries.get(ANNOTATION)?.span;
      if (write) placed.add(write);
      if (write) annotated.add(tool);
    }
    for (const node of reachableNodes(tool.output ?? null, new Map())) accounted.add(node);
  }

  function isAccounted({ holder, writes }: Holding): boolean {
    if (accounted.has(idOf(holder)) || handlers.has(idOf(holder))) return true;
    if (is(holder, 'function')) return reach.called.has(holder.definition.name);
    if (is(holder, 'class')) return false;
    // A property's whole schema may differ from a tool's, although it has the same annotation.
    return valueIn(holder, 'type') === undefined && writes.every((write) => placed.has(write));
  }

  function serve({ holder }: Holding): void {
    accounted.add(idOf(holder));
    if (!is(holder, 'function')) return;
    for (const each of inspect(machine, holder.slots).generator.classes) accounted.add(each);
  }

  function note(kind: Open['kind'], span: Span, why: string, held: readonly Holding[] = []): void {
    open.push({ kind, span, why });
    for (const { holder } of held) if (is(holder, 'function')) accounted.add(holder.slots);
  }

  const isUncalled = (value: Value): boolean =>
    orphans.some(({ callee }) => is(value, 'function') && callee.slots === value.slots);
  const escapes = seen.escapes.map((escape) => {
    const to = destinationOf(escape);
    const holdings = holdingsIn(escape.values);
    // A library that is given a callback and some types may well call the one with the others.
    const callsBack =
      holdings.some(({ holder }) => !is(holder, 'function')) &&
      escape.values.some(
        (each) =>
          isUncalled(each) &&
          !reach.carries({
            ...(each as UserFunction).definition,
            end: (each as UserFunction).definition.bodyStart,
          }),
      );
    return { escape, holdings, to: to === 'known' && callsBack ? 'foreign' : to };
  });
  for (const { escape, holdings, to } of escapes) {
    const [conversion] = to === 'route' ? seen.conversions : [];
    if (conversion && holdings.some(({ holder }) => !is(holder, 'class'))) {
      note(
        'escape',
        conversion,
        'makes tools of routes that have an annotation, and such tools are not read',
      );
    }
    if (to !== 'known' && to !== 'route') continue;
    const isUse = !DESCRIBES.test(nameOf(escape.into));
    for (const holding of holdings) if (isUse || is(holding.holder, 'function')) serve(holding);
    for (const value of to === 'route' ? escape.values : []) {
      if (!is(value, 'function') || !reach.files.has(value.span.source.file)) continue;
      for (const each of outputSchemaOf(machine, value).generator.classes) accounted.add(each);
    }
  }

  for (const { escape, holdings, to } of escapes) {
    const { span, kind, into } = escape;
    if (writesKey(escape))
      note('write', span, 'puts the annotation into something that is only known at run time');
    else if (changesListing(escape)) {
      const named = [...annotated].filter((tool) => namesArgumentOf(tool, span));
      const isGeneral = !/properties["']\]\[["']/.test(textOf(span));
      const doubted = isGeneral ? [...annotated] : named;
      if (doubted.length > 0)
        open.push({
          kind: 'escape',
          span,
          why: 'changes the schema of a listed tool',
          tools: doubted,
        });
    } else if (kind === 'limit' && is(into, 'function') && reach.carries(into.span)) {
      note('registration', span, 'is past the limit of what is evaluated');
    }
    if (to === 'known' || to === 'route') continue;
    const loose = holdings.filter((holding) => {
      const { holder } = holding;
      const isType = !is(holder, 'function') && !(to === 'stored' && is(holder, 'class'));
      return (to !== 'unseen' && isType) || !isAccounted(holding);
    });
    const where =
      to === 'stored'
        ? 'puts an annotation into something that is only known at run time'
        : 'gives an annotation to code that is not followed';
    if (loose.length > 0) note('escape', span, where, loose);
  }

  function changesListing(escape: Escape): boolean {
    return isCompound(escape.into) && seen.listings.has(escape.into) && breaksSchema(escape);
  }

  const isWhole = (value: Value): boolean => valueIn(value, 'properties') !== undefined;
  const isNamed = (name: string): boolean => reach.used.has(name) || reach.called.has(name);
  for (const { callee, result, isCallback } of orphans) {
    if (!isCallback && (!isWhole(result) || isNamed(callee.definition.name))) continue;
    const loose = holdingsIn([result]).filter((holding) => !isAccounted(holding));
    if (loose.length > 0)
      note(
        'escape',
        headOf(callee.definition),
        'returns an annotation to code that is not followed',
        loose,
      );
  }
  for (const of of machine.classes) {
    const isPlugin =
      of.definition &&
      own.has(of.span.source.file) &&
      reach.carries(of.span) &&
      outsideBases(of).some(isForeign);
    const members =
      isPlugin && !accounted.has(of) ? [...of.scope.names.values()].map(({ get }) => get()) : [];
    const loose = holdingsIn(members).filter((holding) => !isAccounted(holding));
    if (loose.length > 0) {
      note(
        'escape',
        headOf(of.definition!),
        'gives an annotation to a base class that is not followed',
        loose,
      );
    }
  }
  for (const [file, scope] of machine.loaded) {
    for (const statement of own.has(file) ? (scope?.body ?? []) : []) {
      const [target] = statement.kind === 'assign' ? statement.targets : [statement];
      if (!target || !('name' in target) || !reach.carries(statement) || isNamed(target.name))
        continue;
      const value = scope!.names.get(target.name)?.get() ?? null;
      for (const holding of isWhole(value) ? holdingsIn([value]) : []) {
        if (!isAccounted(holding))
          note('write', holding.writes[0]!, 'is in a schema that no tool is seen to have');
      }
    }
  }

  const unused: UserFunction[] = [];
  const methods = new Set(
    tools.flatMap(({ registration: tool }) =>
      tool.kind === 'function' && tool.handler.owner ? tool.handler.definition.name : [],
    ),
  );
  for (const holder of machine.functions) {
    const { definition, owner, slots } = holder;
    const { name, decorators, source } = definition;
    if (!own.has(source.file) || /^__(?!call__)\w+__$/.test(name) || (owner && methods.has(name)))
      continue;
    const writes = ownWrites(machine, reach, holder);
    const isCalled = machine.called.has(slots) && !isUncalled(holder);
    if (writes.length === 0 || isCalled || isAccounted({ holder, writes })) continue;
    const isMarked = decorators.some(
      (each) => !/^(staticmethod|classmethod|property)$/.test(textOf(each)),
    );
    if (writes.some((write) => write.source === source && contains(definition, write.start)))
      unused.push(holder);
    else if (isMarked || reach.used.has(name)) {
      note(
        'escape',
        headOf(definition),
        'has an annotated parameter, and is not seen to be registered or called',
      );
    }
  }

  for (const { span, statement } of reach.writes) {
    const isInHook = [...seen.hooks].some(
      (hook) => hook.source === span.source && contains(hook, span.start),
    );
    if (own.has(span.source.file) && !machine.ran.has(statement) && !isInHook) {
      note('write', span, 'is in code that was not reached');
    }
  }
  return { open, placed, unused, serves: (of) => accounted.has(of) || reach.called.has(of.name) };
}

function namesArgumentOf(tool: Described, span: Span): boolean {
  const text = textOf(span);
  return (
    tool.kind === 'read' &&
    [...entriesOf(valueIn(tool.schema, 'properties'))].some(
      ([name, { value }]) =>
        typeof name === 'string' && text.includes(name) && writesInData(value).length > 0,
    )
  );
}
