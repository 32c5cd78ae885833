import { InputError } from '../../language.js';
import type { Project } from '../project/project.js';
import { fileOf, parseFile, ts, type TS } from '../syntax.js';
import { isRequire } from './imports.js';
import { bindingOf, hasExportKeyword, identifiersNamed } from './names.js';
import { exportedAs } from './references.js';

/** An item of an import or export list, of `const { … } = require(…)`, or of `module.exports = { … }`. */
export type Specifier =
  TS.ImportSpecifier | TS.ExportSpecifier | TS.BindingElement | TS.ObjectLiteralElementLike;

/** A constant or a function that an expression names, and the way by which the name gets there. */
export interface Constant {
  /** The statement that a variant goes after. */
  readonly statement: TS.Statement;
  /** The names that give it there: `['fields', 'zone']`. */
  readonly names: readonly string[];
  /** What exports it there: `export`, or an assignment to a member of `exports` or `module.exports`. */
  readonly exporter?: string | undefined;
  readonly isTyped?: boolean;
  /** Nearest to the expression first. */
  readonly specifiers: readonly Specifier[];
  /** The namespace that it comes through, with its dot. */
  readonly prefix?: string;
}

/** The declaration that `Zone`, `params.Zone` or `fields.zone` starts from, in whichever file. */
export function constantOf(project: Project, node: TS.Node): Constant | undefined {
  if (ts.isIdentifier(node)) return named(project, node, new Set());
  if (!ts.isPropertyAccessExpression(node)) return undefined;
  const { expression, name } = node;
  const binding = ts.isIdentifier(expression) && bindingOf(expression);
  const isWhole = binding && (ts.isNamespaceImport(binding) || ts.isVariableDeclaration(binding));
  const module = isWhole && moduleOf(binding);
  if (module) {
    const found = exportedBy(project, module, name.text, new Set());
    return found && { ...found, prefix: `${expression.getText()}.` };
  }
  const owner = constantOf(project, expression);
  return owner && { ...owner, names: [...owner.names, name.text], isTyped: false };
}

/**
 * Where a name enters the expression's own file, for a declaration that cannot be reached or edited,
 * as in an installed package.
 */
export function localOf(project: Project, node: TS.Node): Constant | undefined {
  if (ts.isPropertyAccessExpression(node)) {
    const owner = localOf(project, node.expression);
    return owner && { ...owner, names: [...owner.names, node.name.text] };
  }
  const binding = ts.isIdentifier(node) && bindingOf(node);
  const own =
    binding && ts.findAncestor(binding, (one) => ts.isParameter(one) || ts.isStatement(one));
  if (!own || !ts.isStatement(own) || own.end > node.pos || !isSettled(project, binding, own))
    return undefined;
  const { statements } = own.parent as TS.Block;
  let at = statements.indexOf(own);
  while (statements[at + 1] && isImporting(statements[at + 1]!) && isImporting(own)) at++;
  return { statement: statements[at]!, names: [node.text], specifiers: [] };
}

/** Whether a name has its value for good once its statement has run. In an import cycle it may not. */
function isSettled(project: Project, binding: TS.Node, statement: TS.Statement): boolean {
  if (!('statements' in statement.parent)) return false;
  if (ts.isVariableStatement(statement) && !isConst(statement)) return false;
  const module = moduleOf(binding);
  const target = module && project.resolve(module.text, fileOf(module));
  return target?.kind !== 'source' || !project.dependentsOf(fileOf(binding)).has(target.file);
}

function isImporting(statement: TS.Statement): boolean {
  return ts.isVariableStatement(statement)
    ? statement.declarationList.declarations.every(moduleOf)
    : ts.isImportDeclaration(statement);
}

function isConst({ declarationList }: TS.VariableStatement): boolean {
  return (declarationList.flags & ts.NodeFlags.Const) !== 0;
}

/** The specifier of the module that a name is imported or required from. */
function moduleOf(binding: TS.Node): TS.StringLiteralLike | undefined {
  const { initializer } = (
    ts.isBindingElement(binding) ? binding.parent.parent : binding
  ) as TS.VariableDeclaration;
  const specifier =
    initializer && isRequire(initializer)
      ? initializer.arguments[0]
      : ts.findAncestor(binding, ts.isImportDeclaration)?.moduleSpecifier;
  return specifier && ts.isStringLiteralLike(specifier) ? specifier : undefined;
}

function named(project: Project, name: TS.Identifier, seen: Set<string>): Constant | undefined {
  const binding = bindingOf(name);
  const module = binding && moduleOf(binding);
  if (!module) return binding && declaredBy(binding);
  if (!ts.isImportSpecifier(binding) && !ts.isBindingElement(binding)) return undefined;
  const imported = (binding.propertyName ?? binding.name).getText();
  return through(binding, exportedBy(project, module, imported, seen));
}

function declaredBy(node: TS.Node): Constant | undefined {
  if (!ts.isVariableDeclaration(node) && !ts.isFunctionDeclaration(node)) return undefined;
  const statement = ts.isFunctionDeclaration(node) ? node : node.parent.parent;
  // A signature has to stay right above the function that it belongs to.
  const isFixed = ts.isFunctionDeclaration(statement)
    ? statement.body !== undefined
    : ts.isVariableStatement(statement) && isConst(statement);
  if (!isFixed || !node.name || !ts.isIdentifier(node.name)) return undefined;
  const exporter = hasExportKeyword(node) ? 'export' : undefined;
  const isTyped = node.type !== undefined;
  return {
    statement: statement as TS.Statement,
    names: [node.name.text],
    exporter,
    isTyped,
    specifiers: [],
  };
}

function through(specifier: Specifier, constant: Constant | undefined): Constant | undefined {
  return constant && { ...constant, specifiers: [specifier, ...constant.specifiers] };
}

function exportedBy(
  project: Project,
  module: TS.Expression,
  name: string,
  seen: Set<string>,
): Constant | undefined {
  const target = project.resolve((module as TS.StringLiteral).text, fileOf(module));
  if (target.kind !== 'source' || seen.has(target.file)) return undefined;
  seen.add(target.file);
  const source = parseFile(target.file, project.workspace);
  if (source instanceof InputError) return undefined;

  for (const one of identifiersNamed(source, name)) {
    const { parent } = one;
    if ((parent as { name?: TS.Node }).name !== one) continue;
    const declared = declaredBy(parent);
    if (declared?.exporter && declared.statement.parent === source) return declared;
    if (ts.isExportSpecifier(parent)) {
      const { moduleSpecifier } = parent.parent.parent;
      const local = (parent.propertyName ?? one) as TS.Identifier;
      return through(
        parent,
        moduleSpecifier
          ? exportedBy(project, moduleSpecifier, local.text, seen)
          : named(project, local, seen),
      );
    }
    const assigned = assignedBy(project, one, seen);
    if (assigned) return assigned;
  }
  for (const { exportClause, moduleSpecifier } of source.statements.filter(
    ts.isExportDeclaration,
  )) {
    const found = !exportClause && exportedBy(project, moduleSpecifier!, name, seen);
    if (found) return found;
  }
  return undefined;
}

/** What CommonJS exports under a name, by `module.exports = { Zone }` or `exports.Zone = …`. */
function assignedBy(
  project: Project,
  name: TS.Identifier,
  seen: Set<string>,
): Constant | undefined {
  const { parent } = name;
  if (ts.isShorthandPropertyAssignment(parent) || ts.isPropertyAssignment(parent)) {
    const value = ts.isPropertyAssignment(parent) ? parent.initializer : name;
    const isExported = ts.isIdentifier(value) && exportedAs(value) !== undefined;
    return isExported ? through(parent, named(project, value, seen)) : undefined;
  }
  const assignment = parent.parent;
  const statement = assignment.parent;
  const isExport =
    ts.isPropertyAccessExpression(parent) &&
    ts.isBinaryExpression(assignment) &&
    ts.isExpressionStatement(statement) &&
    ts.isSourceFile(statement.parent) &&
    exportedAs(assignment.right)?.[0] === name.text;
  if (!isExport) return undefined;
  const exporter = parent.expression.getText();
  return { statement, names: [exporter, name.text], exporter, specifiers: [] };
}
