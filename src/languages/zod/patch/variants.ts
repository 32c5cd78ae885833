import { ANNOTATION } from '../../../analyze/schema.js';
import { append } from '../../../collections.js';
import { memoizeWeakly } from '../../../memo.js';
import type { Edit, EditScope } from '../../language.js';
import { factsOf } from '../builders/model.js';
import { METHODS } from '../builders/signatures.js';
import type { Project } from '../project/project.js';
import { encloses, fileOf, isParametric, isReference, ts, type TS } from '../syntax.js';
import { isNewHeader } from './changes.js';
import { takesExport } from './clashes.js';
import { constantOf, localOf, type Constant } from './constants.js';
import { declare, lastStatementOf, passOn, type Variant } from './declarations.js';
import { derive } from './derive.js';
import { withoutNull, type Switch } from './nullables.js';
import type { Placement } from './options.js';
import { insertLines, replaceValue } from './ranges.js';
import type { Surroundings } from './roots.js';
import { zodNameIn } from './style.js';
import { needsCast } from './typing.js';
import {
  chainFrom,
  headerOf,
  isRecursive,
  lineOf,
  namedIn,
  nullableAround,
  topOf,
  trailTo,
  type Stop,
  type Usage,
  type Use,
  type Users,
} from './uses.js';
import { startWriting, writeEdits, writerAt, type Writing } from './write.js';

interface Replacement extends Variant {
  /** The name in the tool whose declaration the variant goes beside. */
  readonly reference: TS.Node;
  /** The changes that stay at the tool, and are written with the variant's name. */
  readonly own: readonly Placement[];
  readonly use: Switch;
}

/**
 * Like `writeEdits`, but what several tools need of one constant is written once, beside it. Each
 * tool gives the same edit for that. Undefined if there is no such change.
 *
 *     export const ZoneOrNull = Zone.meta({ H: undefined }).nullable().meta({ H: 'Zone', type: 'string' });
 *     zone: Zone.nullish()  →  zone: ZoneOrNull.optional()
 */
export function writeWithVariants(
  placements: readonly Placement[],
  { project, usage }: Surroundings,
  scope: EditScope,
): Edit[] | undefined {
  const rest = new Set(placements);
  const writing = startWriting(placements);
  const paragraphs = new Map<string, { after: TS.Statement; text: string }>();
  const edits: Edit[] = [];

  const write = (variant: Replacement | undefined): void => {
    if (!variant) return;
    const { reference, stop } = variant;
    const constant = homeFor(reference, project, scope);
    if (!constant || encloses(constant.statement, reference)) return;
    const declared = declare(variant, constant, project, writing);
    if (!declared) return;
    const { name, lines } = declared;
    const text = lines.join('\n');
    if ((paragraphs.get(name)?.text ?? text) !== text) return;
    if (text) paragraphs.set(name, { after: lastStatementOf(constant, stop), text });
    edits.push(...passOn(constant, name), ...variant.use((constant.prefix ?? '') + name));
    for (const one of [...variant.inner, ...variant.outer, ...variant.own]) rest.delete(one);
  };
  for (const erasure of placements) write(functionFor(erasure, [...rest], usage));
  for (const stop of placements.flatMap(referencesNear))
    write(constantAt(stop, [...rest], usage, writing));

  if (edits.length === 0) return undefined;
  const byStatement = new Map<TS.Statement, string[]>();
  for (const { after, text } of paragraphs.values()) append(byStatement, after, text);
  for (const [statement, texts] of byStatement)
    edits.push(insertLines(statement, texts.join('\n\n').split('\n')));
  const others = writeEdits([...rest], writing);
  return others && [...edits, ...others];
}

/** The declaration itself if it can have a variant beside it, or else its name in the tool's file. */
function homeFor(reference: TS.Node, project: Project, scope: EditScope): Constant | undefined {
  const canHold = ({ statement, specifiers, exporter }: Constant): boolean =>
    [statement, ...specifiers].every((node) => {
      const file = fileOf(node);
      if (project.isInstalled(file) || scope.forbids(file) !== undefined) return false;
      const isExporting = file !== fileOf(reference) || (node === statement && exporter);
      return !isExporting || takesExport(project, node.getSourceFile());
    });
  return [constantOf(project, reference), localOf(project, reference)].find(
    (one) => one && canHold(one),
  );
}

/** The names that a placement's expression is, wraps, or unites with null. */
function referencesNear({ stop }: Placement): Stop[] {
  const core = chainFrom(stop.at).at(-1)!;
  const branch = core.children.find(nullableAround);
  return [stop, ...stopsIn(stop.node, branch ?? core)].filter(isNaming);
}

function stopsIn(expression: TS.Node, use: Use): Stop[] {
  return trailTo(chainFrom(use).at(-1)!).filter(({ node }) => encloses(expression, node));
}

function isNaming({ node, key }: Stop): boolean {
  return key === undefined && isReference(node);
}

/** The changes to the metadata of the union that a stop's schema forms with null. */
function changesAround(stop: Stop, placements: readonly Placement[]): Placement[] {
  const union = nullableAround(stop.at);
  return placements.filter(
    ({ change, stop: around, use }) =>
      union &&
      change.kind !== 'absent' &&
      chainFrom(use).includes(union) &&
      use === around.at &&
      encloses(around.node, stop.node),
  );
}

function constantAt(
  stop: Stop,
  placements: readonly Placement[],
  usage: Usage,
  writing: Writing,
): Replacement | undefined {
  const unwrapping = withoutNull(stop);
  const outer = unwrapping ? changesAround(stop, placements) : [];
  const isHere = ({ stop: around }: Placement): boolean =>
    around.node === stop.node && around.key === undefined;
  // Metadata that ends the tool's chain of calls does as well at its start.
  const isOnChain = ({ change, stop: around, use }: Placement): boolean =>
    ['annotate', 'declare', 'rename'].includes(change.kind) &&
    encloses(around.node, stop.node) &&
    chainFrom(use).includes(stop.at) &&
    // Up to zod 4.2, a check such as `.min(1)` drops the metadata that comes before it.
    lineOf(stop.at.schema).includes(stop.value);
  const own = placements.filter(
    (one) => isHere(one) && one.change.kind === 'absent' && one.use === stop.at,
  );
  const inner = placements.filter((one) => (isHere(one) || isOnChain(one)) && !own.includes(one));
  const isUnion = outer.some(({ change }) => change.kind !== 'declare');
  // One more call at each use is less than a new name.
  const isLong = inner.some((one) => one.change.kind !== 'declare' || !isOnChain(one));
  if (!(isUnion || isLong) || inner.some(needsCast)) return undefined;

  const isAdding = [...inner, ...(isUnion ? outer : [])].some(({ change }) => isNewHeader(change));
  const alike = alikeIn(usage.namings(stop.value)).get(situationOf(stop.at, isAdding)) ?? [];
  const common = { stop, reference: stop.node, isFunction: false, inner, alike };
  if (isUnion) return { ...common, outer, own: [], use: unwrapping! };
  const use: Switch = (name) => [
    replaceValue(stop.node, derive(writerAt(stop, writing), name, stop.value, stop.at, own)!),
  ];
  return { ...common, outer: [], own, use };
}

/** What a use of a constant needs goes by this. A new header is wanted of one argument only. */
function situationOf(use: Use, isAdding: boolean): string {
  const isRestated = isRecursive(use.schema) && topOf(use) === use;
  const reshaping = /partial|pick|omit|required/i.exec(factsOf(use.schema).made?.name ?? '')?.[0];
  const path = isAdding ? use.path : use.path !== undefined;
  return JSON.stringify([path, !nullableAround(use), isRestated, reshaping]);
}

/** For each situation in which several tools name a constant, the expressions that do. */
const alikeIn = memoizeWeakly((stops: readonly Stop[]): Map<string, TS.Node[]> => {
  const groups = new Map<string, Stop[]>();
  for (const stop of stops.filter(({ at, node }) => at.root.isInRun && !isParametric(node)))
    for (const isAdding of [false, true]) append(groups, situationOf(stop.at, isAdding), stop);
  return new Map([...groups].map(([key, group]) => [key, nodesOfSeveral(group)]));
});

function nodesOfSeveral(stops: readonly Stop[]): TS.Node[] {
  const isShared = stops.some(({ at }) => at.root !== stops[0]!.at.root);
  return isShared ? stops.map(({ node }) => node) : [];
}

/**
 * No constant can stand in for an expression that each tool writes in its own way, so a function does.
 *
 *     Zone.min(2).nullish()  →  nullableZone(Zone.min(2)).optional()
 *     zone('Where').nullable()  →  nullableZone(zone('Where'))
 */
function functionFor(
  erasure: Placement,
  placements: readonly Placement[],
  usage: Usage,
): Replacement | undefined {
  const { change, use } = erasure;
  const stop = change.kind === 'erase' && !erasure.stop.attachment && operandOf(change.use);
  if (!stop || topOf(use) !== stop.at || namedIn(use.schema).length > 0) return undefined;
  const inner = placements.filter((one) => encloses(stop.node, one.stop.node));
  const outer = changesAround(stop, placements);
  const reference = startOf(stop.node);
  const isMove = outer.some((one) => one.change === change.after && !isNewHeader(one.change));
  if (!reference || !isMove || inner.length !== 1 || inner[0] !== erasure) return undefined;

  const written = trailTo(change.use).find(
    ({ attachment }) => attachment && ANNOTATION in attachment.meta,
  );
  const alike = operandsIn(usage.usersOf(written!)).get(headerOf(change.use)) ?? [];
  const switchTo = withoutNull(stop)!;
  return {
    stop,
    reference,
    isFunction: true,
    inner: [{ change, stop, use: stop.at }],
    outer,
    own: [erasure],
    alike,
    use: (name) => switchTo(`${name}(${stop.node.getText()})`),
  };
}

/** The expression that a tool unites with null, unless a constant's variant can take its place. */
function operandOf(use: Use): Stop | undefined {
  const top = topOf(use);
  const stop = nullableAround(use) && top.entry.findLast(({ at }) => at === top);
  if (!stop || stop.key !== undefined || factsOf(stop.value).library.style !== 'classic')
    return undefined;
  const isNamed = stopsIn(stop.node, top).some((one) => isNaming(one) && withoutNull(one));
  return !isNamed && !isParametric(stop.node) && withoutNull(stop) ? stop : undefined;
}

/** By header, the operands in which several tools have one written annotation. */
const operandsIn = memoizeWeakly((users: Users): Map<unknown, TS.Node[]> => {
  const groups = new Map<unknown, Stop[]>();
  for (const use of [...users].flatMap(([root, uses]) => (root.isInRun ? [...uses] : []))) {
    const stop = operandOf(use);
    if (stop) append(groups, headerOf(use), stop);
  }
  return new Map([...groups].map(([header, group]) => [header, nodesOfSeveral(group)]));
});

/** The constant or the function that a chain of calls starts from, unless that is zod itself. */
function startOf(node: TS.Node): TS.Node | undefined {
  if (isReference(node))
    return node.getText().split('.')[0] === zodNameIn(node.getSourceFile()) ? undefined : node;
  if (!ts.isCallExpression(node)) return undefined;
  const callee = node.expression;
  const isMethod = ts.isPropertyAccessExpression(callee) && METHODS.has(callee.name.text);
  return startOf(isMethod ? callee.expression : callee);
}
