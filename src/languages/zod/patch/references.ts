import type { Project } from '../project/project.js';
import { boundNames, encloses, fileOf, isTransparent, ts, type TS } from '../syntax.js';
import { blindImports, isModule, specifiersOf } from './imports.js';
import { hasExportKeyword, isAssignedTo, readsOf } from './names.js';

/** A declaration that gives a schema a name by which other code can take it. */
export interface Holder {
  readonly declaration:
    | TS.VariableDeclaration
    | TS.FunctionDeclaration
    | TS.ClassDeclaration
    | TS.ExportAssignment
    | TS.BinaryExpression;
  /** The members that lead from the name to the schema: `['zone']` in `const fields = { zone }`. */
  readonly members: readonly string[];
  /** It is a table or a class with more than schemas in it, so to use the whole is not to use the schema. */
  readonly isTable?: boolean;
}

/** What a module exports under the first of `members`. */
interface Exported extends Omit<Holder, 'declaration'> {
  readonly declaration: TS.SourceFile;
}

export interface References {
  /** The expressions and types that name the schema, or the whole of something that has it. */
  readonly nodes: readonly TS.Node[];
  readonly isExported: boolean;
}

type Members = readonly string[];

/**
 * Where the project's files name what a holder holds, through imports, re-exports and namespaces.
 * It goes by syntax, and so also sees types, tests and code that is never evaluated.
 */
export function referencesTo(project: Project, holder: Holder | Exported): References {
  const { declaration, members, isTable } = holder;
  const nodes = new Set<TS.Node>();
  const bound = new Set<TS.Node>();
  const exports = new Set<string>();

  function bind(name: TS.BindingName, path: Members): void {
    if (bound.has(name)) return;
    bound.add(name);
    if (ts.isIdentifier(name)) {
      const scope = ts.findAncestor(name, (one) => ts.isBlock(one) || ts.isSourceFile(one))!;
      if (hasExportKeyword(name.parent as TS.Declaration)) {
        const namespace = ts.findAncestor(name.parent.parent, ts.isModuleDeclaration)?.name;
        if (namespace && ts.isIdentifier(namespace)) bind(namespace, [name.text, ...path]);
        else offer(fileOf(name), [name.text, ...path]);
      }
      for (const read of readsOf(name.getSourceFile(), name.text))
        // A type can have the same name.
        if (encloses(scope, read) && !ts.isTypeReferenceNode(read.parent) && !isAssignedTo(read))
          follow(read, path);
      return;
    }
    if (path.length === 0) return boundNames(name).forEach((one) => bind(one, []));
    for (const element of name.elements) {
      if (ts.isOmittedExpression(element)) continue;
      if (element.dotDotDotToken) bind(element.name, path);
      else if (isNamed(element.propertyName ?? element.name, path))
        bind(element.name, path.slice(1));
    }
  }

  /** `node` has the schema at `path`. */
  function follow(node: TS.Node, path: Members): void {
    const { parent } = node;
    if (ts.isExportSpecifier(parent)) return offer(fileOf(node), [parent.name.text, ...path]);
    const exported = exportedAs(node);
    if (exported) return offer(fileOf(node), [...exported, ...path]);
    if (path.length === 0) return void nodes.add(node);
    if (ts.isExpressionStatement(parent)) return;
    if (isTransparent(parent) || ts.isAwaitExpression(parent)) return follow(parent, path);
    if (ts.isVariableDeclaration(parent) && (isTable || isModule(node)))
      return bind(parent.name, path);
    const member = memberTaken(node);
    const callback =
      member?.text === 'then' && isPromised(node) ? thenParameter(parent) : undefined;
    if (callback) bind(callback, path);
    else if (member && isPromised(node)) nodes.add(node);
    else if (member && isNamed(member, path)) follow(parent, path.slice(1));
    else if (!member && !isTable) nodes.add(node);
  }

  /** The namespace of the module `file` has the schema at `path`. */
  function offer(file: string, path: Members): void {
    const key = JSON.stringify([file, path]);
    if (exports.has(key) || path.length > MAX_MEMBERS) return;
    exports.add(key);
    for (const specifier of specifiersOf(project, file, path[0])) take(specifier.parent, path);
    for (const node of isTable ? [] : blindImports(project, path[0] ?? '')) nodes.add(node);
  }

  function take(node: TS.Node, path: Members): void {
    if (ts.isCallExpression(node)) return follow(node, path);
    if (ts.isLiteralTypeNode(node)) {
      const { qualifier } = node.parent as TS.ImportTypeNode;
      if (!qualifier || qualifier.getText().split('.')[0] === path[0]) nodes.add(node);
      return;
    }
    if (ts.isExternalModuleReference(node)) return bind(node.parent.name, path);
    const clause = ts.isExportDeclaration(node)
      ? node.exportClause
      : (node as TS.ImportDeclaration).importClause?.namedBindings;
    const give = (name: TS.ModuleExportName, rest: Members): void =>
      ts.isExportDeclaration(node)
        ? offer(fileOf(node), [name.text, ...rest])
        : bind(name as TS.Identifier, rest);

    const byDefault = ts.isImportDeclaration(node) ? node.importClause?.name : undefined;
    if (byDefault && path[0] === 'default') give(byDefault, path.slice(1));
    if (!clause) return ts.isExportDeclaration(node) ? offer(fileOf(node), path) : undefined;
    if ('name' in clause) return give(clause.name, path);
    for (const { propertyName, name } of clause.elements)
      if (isNamed(propertyName ?? name, path)) give(name, path.slice(1));
  }

  if (ts.isSourceFile(declaration)) offer(declaration.fileName, members);
  else if (ts.isExportAssignment(declaration)) follow(declaration.expression, members);
  else if (ts.isBinaryExpression(declaration)) follow(declaration.right, members);
  else {
    if (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Default)
      offer(fileOf(declaration), ['default', ...members]);
    if (declaration.name) bind(declaration.name, members);
  }
  return { nodes: [...nodes], isExported: exports.size > 0 };
}

/** Modules that export each other's namespaces would lead on without end. */
const MAX_MEMBERS = 8;

/** `b` for the `a` of `a.b`, `a['b']` or `typeof a.b`. */
function memberTaken(node: TS.Node): TS.MemberName | TS.StringLiteralLike | undefined {
  const { parent } = node;
  if (ts.isQualifiedName(parent)) return parent.right;
  if (ts.isPropertyAccessExpression(parent)) return parent.name;
  return ts.isElementAccessExpression(parent) && ts.isStringLiteralLike(parent.argumentExpression)
    ? parent.argumentExpression
    : undefined;
}

/** The members of `import('./a.js')` are those of a promise, and not of the module. */
function isPromised(node: TS.Node): boolean {
  return ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword;
}

/** `module` in `promise.then((module) => …)`. */
function thenParameter({ parent: call }: TS.Node): TS.BindingName | undefined {
  const [callback] = ts.isCallExpression(call) ? call.arguments : [];
  return callback && ts.isFunctionLike(callback) ? callback.parameters[0]?.name : undefined;
}

/** An empty path is all of it, and so every member. */
function isNamed(name: TS.Node, [first]: Members): boolean {
  return first === undefined || (name as TS.Identifier).text === first;
}

/** Where an expression stands in its module's namespace, if `export default` or CommonJS puts it there. */
export function exportedAs(node: TS.Node): Members | undefined {
  const { parent } = node;
  if (ts.isExportAssignment(parent)) return parent.isExportEquals ? [] : ['default'];
  if (ts.isShorthandPropertyAssignment(parent) || ts.isPropertyAssignment(parent))
    return exportedAs(parent.parent)?.length === 0 ? [parent.name.getText()] : undefined;
  if (ts.isCallExpression(parent) && parent.expression.getText() === 'Object.assign') {
    const [target] = parent.arguments;
    return target !== node && /^(?:module\.)?exports$/.test(target?.getText() ?? '')
      ? []
      : undefined;
  }
  if (!ts.isBinaryExpression(parent) || parent.right !== node) return undefined;
  const target = /^(?:module\.)?exports(?:\.([\w$]+))?$/.exec(parent.left.getText());
  return target?.slice(1).filter(Boolean);
}
