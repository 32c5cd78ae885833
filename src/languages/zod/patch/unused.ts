import { applyEdits } from '../../edits.js';
import { InputError, type Edit } from '../../language.js';
import { descendants, parse, ts, type TS } from '../syntax.js';
import { isRequire } from './imports.js';
import { hasExportKeyword, readsOf } from './names.js';
import { deleteItems, deleteStatement, replace } from './ranges.js';

/**
 * Removes the imports, constants and helpers that had a use `before` the edits and have none after.
 * It works on the edited text, since it can take the edits of several tools to free one name.
 *
 *     import { Zone, ZoneOrNull } from './params.js';  →  import { ZoneOrNull } from './params.js';
 */
export function removeUnused(file: string, before: string, after: string): string {
  try {
    const original = parse(file, before);
    const hasMoved = (comment: string): boolean =>
      after.split(comment).length > before.split(comment).length;
    for (let text = after; ;) {
      const source = parse(file, text);
      const isFreed = ({ text: name }: TS.Identifier): boolean =>
        readsOf(source, name).length === 0 && readsOf(original, name).length > 0;
      const [edits] = [...descendants(source)]
        .map((node) => removalOf(node, isFreed, hasMoved))
        .filter((removal) => removal.length > 0);
      if (!edits) return text;
      text = applyEdits(text, edits);
    }
  } catch (error) {
    // The proof reports an edit that does not parse.
    if (error instanceof InputError) return after;
    throw error;
  }
}

type IsFreed = (name: TS.Identifier) => boolean;

function removalOf(
  node: TS.Node,
  isFreed: IsFreed,
  hasMoved: (comment: string) => boolean,
): Edit[] {
  if (ts.isImportDeclaration(node)) return importRemoval(node, isFreed);
  if (ts.isFunctionDeclaration(node))
    return node.name && !hasExportKeyword(node) && isFreed(node.name)
      ? [deleteStatement(node)]
      : [];
  if (ts.isObjectBindingPattern(node)) return requiredRemoval(node, isFreed);
  if (!ts.isVariableStatement(node)) return [];
  const { declarations } = node.declarationList;
  const freed = declarations.filter(
    (one) =>
      ts.isIdentifier(one.name) && isFreed(one.name) && !hasExportKeyword(one) && isInert(one),
  );
  if (freed.length === declarations.length) return [deleteStatement(node, hasMoved)];
  return freed.length > 0 ? deleteItems(new Set(freed), declarations) : [];
}

function importRemoval(statement: TS.ImportDeclaration, isFreed: IsFreed): Edit[] {
  const { name, namedBindings: named } = statement.importClause ?? {};
  const list = named && ts.isNamedImports(named) ? named.elements : undefined;
  const bindings = list ?? (named && ts.isNamespaceImport(named) ? [named] : []);
  const freed = bindings.filter((binding) => isFreed(binding.name));
  const isDefaultFreed = name !== undefined && isFreed(name);
  if (freed.length === 0 && !isDefaultFreed) return [];
  if (freed.length === bindings.length && (!name || isDefaultFreed))
    return [deleteStatement(statement)];
  if (isDefaultFreed) return [replace(name, '', name.getStart(), named!.getStart())];
  if (freed.length === bindings.length) return [replace(named!, '', name!.end)];
  return deleteItems(new Set(freed), list!);
}

function requiredRemoval({ parent, elements }: TS.ObjectBindingPattern, isFreed: IsFreed): Edit[] {
  const freed = elements.filter(({ name }) => ts.isIdentifier(name) && isFreed(name));
  const isImport = parent.initializer !== undefined && isRequire(parent.initializer);
  // With all of them gone, the module would still have to be loaded for what it does.
  const keepsOne = freed.length < elements.length && !elements.at(-1)!.dotDotDotToken;
  return isImport && keepsOne ? deleteItems(new Set(freed), elements) : [];
}

/** Whether evaluating it does nothing. A call may do anything, such as add a name to a list. */
function isInert(node: TS.Node): boolean {
  if (ts.isFunctionLike(node)) return true;
  const acts = ts.isCallExpression(node)
    ? node.expression.getText() !== 'Object.freeze'
    : ts.isNewExpression(node) || ts.isAwaitExpression(node) || ts.isTaggedTemplateExpression(node);
  return !acts && !ts.forEachChild(node, (child) => !isInert(child));
}
