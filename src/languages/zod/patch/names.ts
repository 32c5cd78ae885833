import { append } from '../../../collections.js';
import { memoizeWeakly } from '../../../memo.js';
import { descendants, ts, type TS } from '../syntax.js';

/** Every identifier of a file, by its text. Scopes are ignored, which errs towards too many uses. */
const identifiersIn = memoizeWeakly((source: TS.SourceFile): Map<string, TS.Identifier[]> => {
  const found = new Map<string, TS.Identifier[]>();
  for (const node of descendants(source)) if (ts.isIdentifier(node)) append(found, node.text, node);
  for (const list of found.values()) list.sort((a, b) => a.pos - b.pos);
  return found;
});

export function identifiersNamed(source: TS.SourceFile, name: string): readonly TS.Identifier[] {
  return identifiersIn(source).get(name) ?? [];
}

/** The identifiers that read a variable of this name, as against declaring one or naming a member. */
export function readsOf(source: TS.SourceFile, name: string): TS.Identifier[] {
  return identifiersNamed(source, name).filter(isRead);
}

export function isRead(node: TS.Identifier): boolean {
  const { parent } = node;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  if (ts.isExportSpecifier(parent))
    return !parent.parent.parent.moduleSpecifier && (parent.propertyName ?? parent.name) === node;
  const { name, propertyName } = parent as { name?: unknown; propertyName?: unknown };
  return (
    name !== node && propertyName !== node && !(ts.isQualifiedName(parent) && parent.right === node)
  );
}

/** Whether a node is the left side of `=`, `??=` or `||=`. */
export function isAssignedTo(node: TS.Node): boolean {
  const { parent } = node;
  return (
    ts.isBinaryExpression(parent) &&
    parent.left === node &&
    /^(?:\?\?|\|\|)?=$/.test(parent.operatorToken.getText())
  );
}

export function hasExportKeyword(declaration: TS.Declaration): boolean {
  return (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Export) !== 0;
}

/** The declarations of a name in a file, in any scope. */
export function bindingsOf(source: TS.SourceFile, name: string): TS.NamedDeclaration[] {
  return identifiersNamed(source, name)
    .filter((one) => (one.parent as TS.NamedDeclaration).name === one)
    .map(({ parent }) => parent as TS.NamedDeclaration)
    .filter(
      (one) =>
        ts.isVariableDeclaration(one) ||
        (ts.isFunctionDeclaration(one) && one.body !== undefined) ||
        ts.isClassDeclaration(one) ||
        ts.isModuleDeclaration(one) ||
        ts.isParameter(one) ||
        ts.isBindingElement(one) ||
        ts.isImportClause(one) ||
        ts.isImportSpecifier(one) ||
        ts.isNamespaceImport(one),
    );
}

/** The innermost declaration of a name that is in scope where it is read, or else `at` another node. */
export function bindingOf(name: TS.Identifier, at: TS.Node = name): TS.Node | undefined {
  const isScope = (node: TS.Node): boolean => 'statements' in node || ts.isFunctionLike(node);
  const bindings = bindingsOf(name.getSourceFile(), name.text);
  for (let scope = at.parent; scope; scope = scope.parent) {
    const found = bindings.find((one) => ts.findAncestor(one.parent, isScope) === scope);
    if (found) return found;
  }
  return undefined;
}
