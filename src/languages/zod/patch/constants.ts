import { InputError } from '../../language.js';
import type { Project } from '../project/project.js';
import { fileOf, parseFile, ts, type TS } from '../syntax.js';
import { hasExportKeyword, identifiersNamed } from './names.js';

export type Specifier = TS.ImportSpecifier | TS.ExportSpecifier;

/** A `const` that an expression names. */
export interface Constant {
  readonly name: TS.Identifier;
  readonly statement: TS.VariableStatement;
  /** The items of import and export lists by which the name gets to that expression, nearest first. */
  readonly specifiers: readonly Specifier[];
  /** The members that the expression then takes: `['zone']` in `fields.zone`. */
  readonly members?: readonly string[];
  /** The namespace that it comes through, with its dot. */
  readonly prefix?: string;
}

/** The constant that `Zone`, `params.Zone` or `fields.zone` starts from, if it comes by ES imports. */
export function constantOf(project: Project, node: TS.Node): Constant | undefined {
  if (ts.isIdentifier(node)) return named(project, node, new Set());
  if (!ts.isPropertyAccessExpression(node)) return undefined;
  const { expression, name } = node;
  const binding = ts.isIdentifier(expression) && bindingOf(expression);
  if (binding && ts.isNamespaceImport(binding)) {
    const found = exportedBy(project, binding.parent.parent.moduleSpecifier, name.text, new Set());
    return found && { ...found, prefix: `${expression.getText()}.` };
  }
  const owner = constantOf(project, expression);
  return owner && { ...owner, members: [...(owner.members ?? []), name.text] };
}

/** The innermost declaration of a name that is in scope where it is read. */
function bindingOf(name: TS.Identifier): TS.Node | undefined {
  const isScope = (node: TS.Node): boolean =>
    ts.isBlock(node) || ts.isFunctionLike(node) || ts.isSourceFile(node);
  const bindings = identifiersNamed(name.getSourceFile(), name.text)
    .filter((one) => (one.parent as { name?: TS.Node }).name === one)
    .map(({ parent }) => parent)
    .filter(
      (one) =>
        ts.isVariableDeclaration(one) ||
        ts.isParameter(one) ||
        ts.isBindingElement(one) ||
        ts.isImportSpecifier(one) ||
        ts.isNamespaceImport(one),
    );
  for (let scope = name.parent; scope; scope = scope.parent) {
    const found = bindings.find((one) => ts.findAncestor(one, isScope) === scope);
    if (found) return found;
  }
  return undefined;
}

function named(project: Project, name: TS.Identifier, seen: Set<string>): Constant | undefined {
  const binding = bindingOf(name);
  if (binding && ts.isImportSpecifier(binding)) {
    const { moduleSpecifier } = binding.parent.parent.parent;
    const imported = (binding.propertyName ?? binding.name).text;
    return through(binding, exportedBy(project, moduleSpecifier, imported, seen));
  }
  return binding && ts.isVariableDeclaration(binding) ? declaredBy(binding) : undefined;
}

function declaredBy({ name, parent: list }: TS.VariableDeclaration): Constant | undefined {
  const statement = list.parent;
  const isConstant = (list.flags & ts.NodeFlags.Const) !== 0;
  return isConstant && ts.isIdentifier(name) && ts.isVariableStatement(statement)
    ? { name, statement, specifiers: [] }
    : undefined;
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
    if (ts.isVariableDeclaration(parent) && parent.name === one && hasExportKeyword(parent))
      return declaredBy(parent);
    if (!ts.isExportSpecifier(parent) || parent.name !== one) continue;
    const { moduleSpecifier } = parent.parent.parent;
    const local = (parent.propertyName ?? one) as TS.Identifier;
    return through(
      parent,
      moduleSpecifier
        ? exportedBy(project, moduleSpecifier, local.text, seen)
        : named(project, local, seen),
    );
  }
  for (const { exportClause, moduleSpecifier } of source.statements.filter(
    ts.isExportDeclaration,
  )) {
    const found = !exportClause && exportedBy(project, moduleSpecifier!, name, seen);
    if (found) return found;
  }
  return undefined;
}
