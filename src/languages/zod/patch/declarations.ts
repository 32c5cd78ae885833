import { memoizeWeakly } from '../../../memo.js';
import type { Edit } from '../../language.js';
import { attachmentsOf } from '../builders/attachments.js';
import { factsOf } from '../builders/model.js';
import { encloses, fileOf, isParametric, ts, type TS } from '../syntax.js';
import { withMeta } from './calls.js';
import { isNewHeader } from './changes.js';
import type { Constant } from './constants.js';
import { derive } from './derive.js';
import { hasExportKeyword, identifiersNamed } from './names.js';
import { describeVariant, nameVariant } from './naming.js';
import type { Placement } from './options.js';
import { insertItems } from './ranges.js';
import type { Surroundings } from './roots.js';
import { styleOf } from './style.js';
import { isRecursive, nullableAround, topOf, type Stop, type Use } from './uses.js';
import { distinct, writerAt, type Writing } from './write.js';

/** The changes to one use of a constant, which other uses need as well. */
export interface Variant {
  /** Where the tool names the constant. */
  readonly stop: Stop;
  readonly constant: Constant;
  /** The changes to the constant's own schema and to those below it. */
  readonly inner: readonly Placement[];
  /** The changes to the union with null around it, which then becomes part of the variant. */
  readonly outer: readonly Placement[];
}

const WIDTH = 80;

/** The variant's name, with the lines that declare it unless an earlier fix has written them. */
export function declare(
  variant: Variant,
  { usage }: Surroundings,
  writing: Writing,
): { name: string; lines: string[] } | undefined {
  const { stop, constant, inner, outer } = variant;
  const { statement, specifiers } = constant;
  const needed: Writing = { ...writing, imports: new Map() };
  const text = expressionOf(variant, needed);
  if (text === undefined) return undefined;

  const earlier = findDeclared(statement, text);
  if (earlier) {
    const isInReach = hasExportKeyword(earlier) || !needsExportKeyword(variant);
    return isInReach ? { name: earlier.name.getText(), lines: [] } : undefined;
  }
  const changes = [...outer, ...inner].map(({ change }) => change);
  const isAdding = changes.some(isNewHeader);
  if (!alikeIn(usage.namings(stop.value)).has(situationOf(stop.at, isAdding))) return undefined;

  const sources = [statement, ...specifiers].map((node) => node.getSourceFile());
  const isTaken = (name: string): boolean =>
    [stop.node.getSourceFile(), ...sources].some((one) => identifiersNamed(one, name).length > 0);
  const name = nameVariant(
    constant.members?.at(-1) ?? constant.name.text,
    changes,
    outer.length > 0,
    isTaken,
  );
  const keyword = hasExportKeyword(constant.name.parent as TS.Declaration)
    ? 'export const'
    : 'const';
  const line = `${keyword} ${name} = ${text}${statement.getText().endsWith(';') ? ';' : ''}`;
  for (const [source, edit] of needed.imports) writing.imports.set(source, edit);
  const comment = `/** ${describeVariant(sourceOf(constant), changes, outer.length > 0)} */`;
  const isShort = line.length <= WIDTH;
  const { indent } = styleOf(statement.getSourceFile());
  return { name, lines: [comment, line.replaceAll(BREAK, isShort ? '' : `\n${indent}`)] };
}

/** Marks where a long chain of calls goes on in a new line. */
const BREAK = '\u0001';

function sourceOf({ name, members = [] }: Constant): string {
  return [name.text, ...members].join('.');
}

function expressionOf(
  { stop, constant, inner, outer }: Variant,
  writing: Writing,
): string | undefined {
  const isMini = factsOf(stop.value).library.style === 'mini';
  const writer = {
    ...writerAt({ node: constant.statement, value: stop.value }, writing),
    dot: isMini ? '.' : `${BREAK}.`,
  };
  const source = sourceOf(constant);
  const derived =
    inner.length > 0 ? derive(writer, source, stop.value, stop.at, distinct(inner)) : source;
  if (derived === undefined || outer.length === 0) return derived;
  const union = isMini ? `${writer.z()}.nullable(${derived})` : `${derived}${writer.dot}nullable()`;
  const members = distinct(outer).flatMap(({ change }) => writer.membersOf(change));
  return withMeta(writer, union, nullableAround(stop.at)!.schema, members);
}

/** A constant beside `statement` that has this expression, however it has been formatted since. */
function findDeclared(statement: TS.Statement, text: string): TS.VariableDeclaration | undefined {
  const plain = (code: string): string =>
    code.replaceAll(BREAK, '').replace(/,?\s*([)}\]])|\s+|['"]/g, '$1');
  const wanted = plain(text);
  return ((statement.parent as TS.Block).statements as readonly TS.Statement[])
    .filter(ts.isVariableStatement)
    .flatMap(({ declarationList }) => declarationList.declarations)
    .find(({ initializer }) => initializer && plain(initializer.getText()) === wanted);
}

function needsExportKeyword({ constant, stop }: Variant): boolean {
  const last = constant.specifiers.at(-1);
  const isListed =
    last && ts.isExportSpecifier(last) && fileOf(last) === fileOf(constant.statement);
  return !isListed && fileOf(stop.node) !== fileOf(constant.statement);
}

/** What a use of a constant needs goes by this. A new header is wanted of one argument only. */
function situationOf(use: Use, isAdding: boolean): string {
  const isRestated = isRecursive(use.schema) && topOf(use) === use;
  const reshaping = /partial|pick|omit|required/i.exec(factsOf(use.schema).made?.name ?? '')?.[0];
  const path = isAdding ? use.path : use.path !== undefined;
  return JSON.stringify([path, !nullableAround(use), isRestated, reshaping]);
}

/** The situations in which several tools name a constant, each in a place of its own. */
const alikeIn = memoizeWeakly((stops: readonly Stop[]): Set<string> => {
  const first = new Map<string, Stop>();
  const found = new Set<string>();
  for (const stop of stops.filter(({ at, node }) => at.root.isInRun && !isParametric(node))) {
    for (const key of [situationOf(stop.at, false), situationOf(stop.at, true)]) {
      const other = first.get(key) ?? stop;
      first.set(key, other);
      if (other.at.root !== stop.at.root && other.node !== stop.node) found.add(key);
    }
  }
  return found;
});

/** A registry can give the constant its metadata in a later statement. */
export function lastStatementOf({ constant: { statement }, stop }: Variant): TS.Statement {
  const calls = attachmentsOf(stop.value).map(({ node }) => node);
  return (
    (statement.parent as TS.Block).statements.findLast(
      (one) => one.pos > statement.pos && calls.some((call) => encloses(one, call)),
    ) ?? statement
  );
}

/** Adds the variant to each import and export list that the constant comes through. */
export function passOn({ specifiers }: Constant, name: string): Edit[] {
  const has = (one: TS.Node): boolean =>
    identifiersNamed(one.getSourceFile(), name).some(({ parent }) => parent.kind === one.kind);
  return specifiers
    .filter((specifier) => !has(specifier))
    .map((specifier) => insertItems(specifier, specifier.parent.elements, [name]));
}
