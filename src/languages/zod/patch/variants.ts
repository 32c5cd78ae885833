import { append } from '../../../collections.js';
import { memoizeWeakly } from '../../../memo.js';
import type { Edit, EditScope } from '../../language.js';
import { attachmentsOf } from '../builders/attachments.js';
import { factsOf, metaOf } from '../builders/model.js';
import { encloses, fileOf, isReference, ts, type TS } from '../syntax.js';
import { withMeta } from './calls.js';
import { isNewHeader } from './changes.js';
import { constantOf, type Constant } from './constants.js';
import { derive } from './derive.js';
import { hasExportKeyword, identifiersNamed } from './names.js';
import { describeVariant, nameVariant } from './naming.js';
import type { Placement } from './options.js';
import { deleteCall, hasComment, insertItems, insertLines, replace } from './ranges.js';
import type { Surroundings } from './roots.js';
import { styleOf } from './style.js';
import { needsCast } from './typing.js';
import {
  chainFrom,
  isRecursive,
  nullableAround,
  topOf,
  trailTo,
  type Stop,
  type Use,
} from './uses.js';
import { distinct, startWriting, writeEdits, writerAt, type Writing } from './write.js';

/** The changes to one use of a constant, which other uses need as well. */
interface Variant {
  /** Where the tool names the constant. */
  readonly stop: Stop;
  readonly constant: Constant;
  /** The changes to the constant's own schema and to those below it. */
  readonly inner: readonly Placement[];
  /** The changes to the union with null around it, which then becomes part of the variant. */
  readonly outer: readonly Placement[];
  /** The edits that take the union from the tool, given the variant's name there. */
  use(name: string): Edit[];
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
  surroundings: Surroundings,
  scope: EditScope,
): Edit[] | undefined {
  const rest = new Set(placements);
  const writing = startWriting(placements);
  const paragraphs = new Map<TS.Statement, string[]>();
  const edits: Edit[] = [];
  const isAllowed = (node: TS.Node): boolean =>
    !surroundings.project.isInstalled(fileOf(node)) && scope.forbids(fileOf(node)) === undefined;

  for (const stop of placements.flatMap(referencesNear)) {
    const variant = variantAt(stop, [...rest], surroundings);
    const { statement, specifiers = [] } = variant?.constant ?? {};
    if (!variant || ![statement!, ...specifiers].every(isAllowed)) continue;
    const declared = declare(variant, surroundings, writing);
    if (!declared) continue;
    const { name, lines } = declared;
    if (lines.length > 0) append(paragraphs, lastStatementOf(variant), lines.join('\n'));
    edits.push(...passOn(variant.constant, name), ...variant.use(name));
    for (const placement of [...variant.inner, ...variant.outer]) rest.delete(placement);
  }
  if (edits.length === 0) return undefined;
  for (const [statement, texts] of paragraphs)
    edits.push(insertLines(statement, [...new Set(texts)].join('\n').split('\n')));
  const others = writeEdits([...rest], writing);
  return others && [...edits, ...others];
}

/** The names that a placement's expression is, wraps, or unites with null. */
function referencesNear({ stop }: Placement): Stop[] {
  const core = chainFrom(stop.at).at(-1)!;
  const branch = core.children.find(nullableAround);
  const inside = trailTo(branch ? chainFrom(branch).at(-1)! : core);
  return [stop, ...inside.filter(({ node }) => encloses(stop.node, node))].filter(
    ({ node, key }) => key === undefined && isReference(node),
  );
}

function variantAt(
  stop: Stop,
  placements: readonly Placement[],
  { project }: Surroundings,
): Variant | undefined {
  const union = nullableAround(stop.at);
  const unwrapping = union && unwrap(stop);
  const outer = placements.filter(
    ({ change, stop: around, use }) =>
      unwrapping &&
      change.kind !== 'absent' &&
      chainFrom(use).includes(union) &&
      use === around.at &&
      encloses(around.node, stop.node),
  );
  const inner = placements.filter(
    ({ change, stop: around, use }) =>
      around.key === undefined &&
      (around.node === stop.node ||
        (isNewHeader(change) &&
          encloses(around.node, stop.node) &&
          chainFrom(use).includes(stop.at))),
  );
  const isUnion = outer.some(({ change }) => change.kind !== 'declare');
  // One more call at each use is less than a new name.
  const isLong = inner.some(
    ({ change, use }) => use !== stop.at || !['absent', 'declare'].includes(change.kind),
  );
  const constant = (isUnion || isLong) && !inner.some(needsCast) && constantOf(project, stop.node);
  if (!constant || encloses(constant.statement, stop.node)) return undefined;
  return isUnion
    ? { stop, constant, inner, outer, use: unwrapping! }
    : { stop, constant, inner, outer: [], use: (name) => [rename(stop.node, name)] };
}

function rename(reference: TS.Node, name: string): Edit {
  if (ts.isPropertyAccessExpression(reference)) return replace(reference.name, name);
  const isShorthand = ts.isShorthandPropertyAssignment(reference.parent);
  return replace(reference, isShorthand ? `${reference.getText()}: ${name}` : name);
}

/** How to take the null out of `Zone.optional().nullable()`, where the calls between allow that. */
function unwrap({ node: reference, value }: Stop): Variant['use'] | undefined {
  const { parent } = reference;
  if (ts.isCallExpression(parent) && /^\w+\.nullable$/.test(parent.expression.getText())) {
    const owner = ts.isPropertyAccessExpression(reference)
      ? `${reference.expression.getText()}.`
      : '';
    return hasComment(parent) ? undefined : (name) => [replace(parent, owner + name)];
  }
  for (
    let node = reference;
    ts.isPropertyAccessExpression(node.parent);
    node = node.parent.parent
  ) {
    const { name: method, parent: call } = node.parent;
    if (!ts.isCallExpression(call)) return undefined;
    if (method.text === 'nullish')
      return (name) => [rename(reference, name), replace(method, 'optional')];
    if (method.text === 'nullable' || method.text === 'or') {
      const deletion = deleteCall(call);
      return deletion && ((name) => [rename(reference, name), deletion]);
    }
    // A description that replaces the constant's own would stand beside it instead.
    const commutes = method.text === 'describe' && metaOf(value).description === undefined;
    if (!commutes && method.text !== 'optional') return undefined;
  }
  return undefined;
}

const WIDTH = 80;

/** The variant's name, with the lines that declare it unless an earlier fix has written them. */
function declare(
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
    const isExported = hasExportKeyword(earlier) || !isExportedByKeyword(variant);
    return isExported ? { name: earlier.name.getText(), lines: [] } : undefined;
  }
  const changes = [...outer, ...inner].map(({ change }) => change);
  const isAdding = changes.some(isNewHeader);
  if (!alikeIn(usage.usesOf(stop.value)).has(situationOf(stop.at, isAdding))) return undefined;

  const sources = [statement, ...specifiers].map((node) => node.getSourceFile());
  const isTaken = (name: string): boolean =>
    [stop.node.getSourceFile(), ...sources].some((one) => identifiersNamed(one, name).length > 0);
  const name = nameVariant(constant.name.text, changes, outer.length > 0, isTaken);
  const keyword = hasExportKeyword(constant.name.parent as TS.Declaration)
    ? 'export const'
    : 'const';
  const line = `${keyword} ${name} = ${text}${statement.getText().endsWith(';') ? ';' : ''}`;
  for (const [source, edit] of needed.imports) writing.imports.set(source, edit);
  const comment = `/** ${describeVariant(constant.name.text, changes, outer.length > 0)} */`;
  const isShort = line.length <= WIDTH;
  const { indent } = styleOf(statement.getSourceFile());
  return { name, lines: [comment, line.replaceAll(BREAK, isShort ? '' : `\n${indent}`)] };
}

/** Marks where a long chain of calls goes on in a new line. */
const BREAK = '\u0001';

function expressionOf(
  { stop, constant, inner, outer }: Variant,
  writing: Writing,
): string | undefined {
  const writer = {
    ...writerAt({ node: constant.statement, value: stop.value }, writing),
    dot: `${BREAK}.`,
  };
  const source = constant.name.text;
  const derived =
    inner.length > 0 ? derive(writer, source, stop.value, stop.at, distinct(inner)) : source;
  if (derived === undefined || outer.length === 0) return derived;
  const isMini = factsOf(stop.value).library.style === 'mini';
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

function isExportedByKeyword({ constant, stop }: Variant): boolean {
  const last = constant.specifiers.at(-1);
  const isListed =
    last && ts.isExportSpecifier(last) && fileOf(last) === fileOf(constant.statement);
  return !isListed && fileOf(stop.node) !== fileOf(constant.statement);
}

/** What a use of a constant needs goes by this. A new header is wanted of one argument only. */
function situationOf(use: Use, isAdding: boolean): string {
  const isRestated = isRecursive(use.schema) && topOf(use) === use;
  return JSON.stringify([!use.path, !nullableAround(use), isRestated, isAdding && use.path]);
}

/** The situations in which several tools name a constant, each in a place of its own. */
const alikeIn = memoizeWeakly((uses: readonly Use[]): Set<string> => {
  const first = new Map<string, Use>();
  const found = new Set<string>();
  for (const use of uses.filter(({ root }) => root.isInRun)) {
    for (const key of [situationOf(use, false), situationOf(use, true)]) {
      const other = first.get(key) ?? use;
      first.set(key, other);
      if (other.root !== use.root && other.entry.at(-1)?.node !== use.entry.at(-1)?.node)
        found.add(key);
    }
  }
  return found;
});

/** A registry can give the constant its metadata in a later statement. */
function lastStatementOf({ constant: { statement }, stop }: Variant): TS.Statement {
  const calls = attachmentsOf(stop.value).map(({ node }) => node);
  return (
    (statement.parent as TS.Block).statements.findLast(
      (one) => one.pos > statement.pos && calls.some((call) => encloses(one, call)),
    ) ?? statement
  );
}

/** Adds the variant to each import and export list that the constant comes through. */
function passOn({ specifiers }: Constant, name: string): Edit[] {
  const has = (one: TS.Node): boolean =>
    identifiersNamed(one.getSourceFile(), name).some(({ parent }) => parent.kind === one.kind);
  return specifiers
    .filter((specifier) => !has(specifier))
    .map((specifier) => insertItems(specifier, specifier.parent.elements, [name]));
}
