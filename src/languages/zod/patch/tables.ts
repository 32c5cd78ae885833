import { memoize, memoizeWeakly } from '../../../memo.js';
import { PARSERS } from '../builders/signatures.js';
import type { Project } from '../project/project.js';
import { bare, fileOf, isTransparent, parseFile, ts, type TS } from '../syntax.js';
import { constantOf } from './constants.js';
import { schemaAround } from './expressions.js';
import type { Holders } from './holders.js';
import { identifiersNamed } from './names.js';
import { referencesTo } from './references.js';

export const ARGUMENTS = /arg|param|input/i;

/**
 * A schema that is kept in a table or an instance has no name of its own to be looked for. This finds
 * code that may take it out again and parse something other than a call with it.
 *
 *     const models = [{ table: 'hosts', schema: Host }];
 *     const load = (model, row) => model.schema.parse(row);
 */
export function findTableParser(holders: Holders, node: TS.Node): TS.Node | undefined {
  const { project } = holders;
  let keys: string[] = [];
  let isListed = false;
  let around = node;
  for (; !ts.isStatement(around) && !ts.isFunctionLike(around); around = around.parent) {
    if (holders.isTool(around)) return undefined;
    if (holders.isSchema(around)) [keys, isListed] = [[], false];
    else if (ts.isArrayLiteralExpression(around)) isListed = true;
    keys.push(...keyAt(around));
    if (ts.isVariableDeclaration(around) && isListed && keys.length === 0)
      return listParsers(project)(around);
    if (ts.isClassLike(around.parent)) break;
  }
  return keys.map(memberParsers(project)(fileOf(node))).find(Boolean);
}

/** `schema` in `{ schema: … }`, `class { schema = … }` and `this.schema = …`. */
function keyAt(node: TS.Node): string[] {
  const target = ts.isBinaryExpression(node) && node.left;
  const isMember =
    ts.isPropertyAssignment(node) ||
    ts.isShorthandPropertyAssignment(node) ||
    ts.isPropertyDeclaration(node);
  const { name } = isMember ? node : target && ts.isPropertyAccessExpression(target) ? target : {};
  return name && !ts.isComputedPropertyName(name) ? [name.text] : [];
}

const memberParsers = memoizeWeakly((project: Project) =>
  memoize((file: string) =>
    memoize((key: string): TS.Node | undefined => {
      const { workspace } = project;
      const mentions = (one: string): boolean => workspace.peek(one).includes(`.${key}`);
      return [...project.dependentsOf(file)]
        .filter(mentions)
        .map((one) => parseFile(one, workspace))
        .flatMap((source) => (source instanceof Error ? [] : identifiersNamed(source, key)))
        .filter((name) => ts.isPropertyAccessExpression(name.parent) && name.parent.name === name)
        .map(({ parent }) => parent as TS.PropertyAccessExpression)
        .find(
          (member) => parsesData(schemaAround(member)) && !isNameable(project, member.expression),
        );
    }),
  ),
);

/** The members of a constant object literal are found by their names, and judged there. */
function isNameable(project: Project, owner: TS.Node): boolean {
  const { statement } = constantOf(project, owner) ?? {};
  return (
    statement !== undefined &&
    ts.isVariableStatement(statement) &&
    statement.declarationList.declarations.every(
      ({ initializer }) => initializer && ts.isObjectLiteralExpression(bare(initializer)),
    )
  );
}

const listParsers = memoizeWeakly((project: Project) =>
  memoize((declaration: TS.VariableDeclaration): TS.Node | undefined =>
    referencesTo(project, { declaration, members: [] }).nodes.find(leadsToParser),
  ),
);

/** Whether a chain such as `models.get(kind)` goes on to a parser. */
function leadsToParser(node: TS.Node): boolean {
  const { parent } = node;
  const goesOn =
    isTransparent(parent) ||
    ts.isPropertyAccessExpression(parent) ||
    ((ts.isElementAccessExpression(parent) || ts.isCallExpression(parent)) &&
      parent.expression === node);
  return parsesData(node) || (goesOn && leadsToParser(parent));
}

/** A dispatcher that picks a tool's schema from a table gives it the call's arguments. */
function parsesData({ parent }: TS.Node): boolean {
  if (!ts.isPropertyAccessExpression(parent) || !PARSERS.test(parent.name.text)) return false;
  const [given] = ts.isCallExpression(parent.parent) ? parent.parent.arguments : [];
  return !ARGUMENTS.test(given?.getText() ?? '');
}
