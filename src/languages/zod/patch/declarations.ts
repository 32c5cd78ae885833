import type { Edit } from '../../language.js';
import { attachmentsOf } from '../builders/attachments.js';
import { factsOf, kindOf } from '../builders/model.js';
import type { Project } from '../project/project.js';
import { encloses, fileOf, soleResult, ts, type TS } from '../syntax.js';
import { withMeta, type Writer } from './calls.js';
import { claimName } from './clashes.js';
import { constantOf, type Constant } from './constants.js';
import { derive } from './derive.js';
import { bindingsOf, hasExportKeyword, identifiersNamed } from './names.js';
import { describeVariant, nameVariant } from './naming.js';
import type { Placement } from './options.js';
import { insertName } from './ranges.js';
import { nullableAround, type Stop } from './uses.js';
import { distinct, writerAt, type Writing } from './write.js';

/** The changes to one use of a constant, which other uses may need as well. */
export interface Variant {
  /** The tool's expression that the variant takes the place of. */
  readonly stop: Stop;
  /** It is a function that is given that expression, since each tool has an expression of its own. */
  readonly isFunction: boolean;
  /** The changes to the constant's own schema and to those below it. */
  readonly inner: readonly Placement[];
  /** The changes to the union with null around it, which then becomes part of the variant. */
  readonly outer: readonly Placement[];
  /** The expressions of all the tools that are likely to need the same. */
  readonly alike: readonly TS.Node[];
}

const WIDTH = 80;
const PARAMETER = 'schema';
/** Marks where a long chain of calls goes on in a new line. */
const BREAK = '\u0001';

/** The variant's name, with the lines that declare it unless an earlier fix has written them. */
export function declare(
  variant: Variant,
  constant: Constant,
  project: Project,
  writing: Writing,
): { name: string; lines: string[] } | undefined {
  const { stop, alike } = variant;
  const { statement } = constant;
  const needed: Writing = { ...writing, imports: new Map() };
  const writer = writerAt({ node: statement, value: stop.value }, needed);
  const text = expressionOf(variant, constant, writer);
  if (text === undefined) return undefined;

  const earlier = findDeclared(statement, text);
  if (earlier)
    return isInReach(project, earlier, constant, stop.node)
      ? { name: earlier.name!.getText(), lines: [] }
      : undefined;
  const isLocal = !constant.exporter && fileOf(statement) === fileOf(stop.node);
  const canUse = (node: TS.Node): boolean => !isLocal || encloses(statement.parent, node);
  if (!alike.some((node) => node !== stop.node && canUse(node))) return undefined;

  const name = claimName(project, nameVariant(constant, variant), constant, !isLocal);
  const lines = linesOf(variant, constant, name, text, writer);
  for (const [source, edit] of needed.imports) writing.imports.set(source, edit);
  return { name, lines: [`/** ${describeVariant(constant, variant)} */`, ...lines] };
}

function expressionOf(
  { stop, isFunction, inner, outer }: Variant,
  { names }: Constant,
  plain: Writer,
): string | undefined {
  const isMini = factsOf(stop.value).library.style === 'mini';
  const writer = { ...plain, dot: isMini ? '.' : `${BREAK}.` };
  const source = isFunction ? PARAMETER : names.join('.');
  const derived =
    inner.length > 0 ? derive(writer, source, stop.value, stop.at, distinct(inner)) : source;
  if (derived === undefined || outer.length === 0) return derived;
  const union = isMini ? `${writer.z()}.nullable(${derived})` : `${derived}${writer.dot}nullable()`;
  const members = distinct(outer).flatMap(({ change }) => writer.membersOf(change));
  return withMeta(writer, union, nullableAround(stop.at)!.schema, members);
}

function linesOf(
  variant: Variant,
  constant: Constant,
  name: string,
  text: string,
  writer: Writer,
): string[] {
  const { exporter } = constant;
  const { indent, hasTypes, semicolon } = writer.style;
  const keyword = exporter === 'export' ? 'export ' : '';
  const fitted = (line: string, lead = ''): string =>
    lead + line.replaceAll(BREAK, line.length <= WIDTH ? '' : `\n${lead}${indent}`) + semicolon;
  const assignment = exporter && !keyword ? [fitted(`${exporter}.${name} = ${name}`)] : [];
  if (!variant.isFunction) {
    const type = typeOf(variant, constant, writer);
    return [fitted(`${keyword}const ${name}${type ? `: ${type}` : ''} = ${text}`), ...assignment];
  }
  const signature = hasTypes
    ? `<T extends ${writer.z()}.ZodType>(${PARAMETER}: T): ${writer.z()}.ZodNullable<T>`
    : `(${PARAMETER})`;
  const body = fitted(`return ${text}`, indent);
  return [`${keyword}function ${name}${signature} {`, body, '}', ...assignment];
}

/** A constant that states its type, as `isolatedDeclarations` demands, gets a variant that does. */
function typeOf(
  { stop, inner, outer }: Variant,
  { names, isTyped }: Constant,
  writer: Writer,
): string | undefined {
  const keepsType = inner.every(
    ({ change: { kind }, use }) =>
      use === stop.at &&
      kind !== 'absent' &&
      (kind !== 'restate' || kindOf(stop.value) !== 'object'),
  );
  if (!isTyped || !keepsType) return undefined;
  const own = `typeof ${names.join('.')}`;
  const family = factsOf(stop.value).library.style === 'mini' ? 'ZodMini' : 'Zod';
  return outer.length > 0 ? `${writer.z()}.${family}Nullable<${own}>` : own;
}

type Declaration = TS.VariableDeclaration | TS.FunctionDeclaration;

/** A declaration beside `statement` that has this expression, however it has been formatted since. */
function findDeclared(statement: TS.Statement, text: string): Declaration | undefined {
  const plain = (code = ''): string =>
    code.replaceAll(BREAK, '').replace(/,?\s*([)}\]])|\s+|['"]/g, '$1');
  const wanted = plain(text);
  return (statement.parent as TS.Block).statements
    .flatMap((one): readonly Declaration[] => {
      if (ts.isVariableStatement(one)) return one.declarationList.declarations;
      return ts.isFunctionDeclaration(one) && one.name ? [one] : [];
    })
    .find((one) => {
      const value = ts.isVariableDeclaration(one) ? one.initializer : soleResult(one);
      return plain(value?.getText()) === wanted;
    });
}

/** Whether a declaration can get to `user` by the constant's way, with no other of its name there. */
function isInReach(
  project: Project,
  declaration: Declaration,
  constant: Constant,
  user: TS.Node,
): boolean {
  const { statement, specifiers, exporter } = constant;
  const name = declaration.name!.getText();
  const isSame = (binding: TS.NamedDeclaration): boolean => {
    const found = constantOf(project, binding.name!);
    return found?.names.at(-1) === name && fileOf(found.statement) === fileOf(statement);
  };
  const bindings = [user, ...specifiers].flatMap((node) => bindingsOf(node.getSourceFile(), name));
  if (!bindings.every(isSame)) return false;
  if (fileOf(user) === fileOf(statement))
    return ts.isFunctionDeclaration(declaration) || declaration.end <= user.pos;
  const last = specifiers.at(-1);
  if (last && fileOf(last) === fileOf(statement)) return true;
  return exporter === 'export'
    ? hasExportKeyword(declaration)
    : statement.getSourceFile().text.includes(`${exporter}.${name} =`);
}

/** A registry can give the constant its metadata in a later statement. */
export function lastStatementOf({ statement }: Constant, { value }: Stop): TS.Statement {
  const calls = attachmentsOf(value)
    .filter(({ via }) => via === 'registry')
    .map(({ node }) => node);
  return (
    (statement.parent as TS.Block).statements.findLast(
      (one) => one.pos > statement.pos && calls.some((call) => encloses(one, call)),
    ) ?? statement
  );
}

/** Adds the variant to each import and export list that the constant comes through. */
export function passOn({ specifiers }: Constant, name: string): Edit[] {
  const has = (one: TS.Node): boolean =>
    identifiersNamed(one.getSourceFile(), name).some(
      ({ parent }) => parent.parent.kind === one.parent.kind,
    );
  return specifiers
    .filter((specifier) => !has(specifier))
    .map((specifier) => {
      const list = specifier.parent;
      const items = ts.isObjectLiteralExpression(list)
        ? list.properties
        : (list as TS.NamedImports).elements;
      return insertName(name, items, specifier);
    });
}
