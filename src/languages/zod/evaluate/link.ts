import { boundNames, ts, type TS } from '../syntax.js';
import { hoist, isNamedValue, readBinding } from './bindings.js';
import { bounded } from './limits.js';
import type { Machine, Module, Scope } from './machine.js';
import { unreadable, type Value } from './values.js';

/** Declares a module's imports, names and exports, and runs nothing. */
export function link(machine: Machine, module: Module): Scope {
  const { source, commonJs } = module;
  const frame = { self: undefined, results: [] };
  const scope: Scope = {
    parent: undefined,
    module,
    frame,
    region: machine.region,
    probe: undefined,
    names: new Map(),
  };
  machine.scopes.set(source, scope);
  if (module.file.endsWith('.json')) {
    const [document] = source.statements;
    commonJs.exports =
      document &&
      bounded(machine, document, () =>
        machine.evaluate((document as TS.ExpressionStatement).expression, scope),
      );
    return scope;
  }

  scope.names.set('module', { value: commonJs }).set('exports', { value: commonJs.exports });
  for (const statement of source.statements) declareImports(machine, statement, scope);
  hoist(machine, source.statements, scope);
  for (const statement of source.statements) declareExports(machine, statement, scope);
  return scope;
}

export function importName(
  machine: Machine,
  specifier: TS.Expression,
  name: string | undefined,
  node: TS.Node,
): Value {
  if (!ts.isStringLiteralLike(specifier)) return unreadable(specifier);
  const namespace = machine.importModule(specifier);
  if (name === undefined) return namespace;
  return machine.member(namespace, name, node);
}

function declareImports(machine: Machine, node: TS.Node, scope: Scope): void {
  const declare = (local: TS.Identifier, load: () => Value): void => {
    // A binding is live: within an import cycle, the first read can come too early.
    const binding = {
      value: undefined as Value,
      isImport: true,
      pending: () => void (binding.value = load()),
    };
    scope.names.set(local.text, binding);
  };
  if (ts.isImportEqualsDeclaration(node) && ts.isExternalModuleReference(node.moduleReference)) {
    const { expression } = node.moduleReference;
    if (ts.isStringLiteralLike(expression))
      declare(node.name, () => machine.importModule(expression, true));
  }
  if (!ts.isImportDeclaration(node) || !node.importClause) return;
  let namespace: Value;
  const from = (local: TS.Identifier, name?: string): void =>
    declare(local, () => {
      namespace ??= importName(machine, node.moduleSpecifier, undefined, local);
      return name === undefined ? namespace : machine.member(namespace, name, local);
    });
  const { name, namedBindings } = node.importClause;
  if (name) from(name, 'default');
  if (namedBindings && ts.isNamespaceImport(namedBindings)) from(namedBindings.name);
  else
    for (const item of namedBindings?.elements ?? [])
      from(item.name, (item.propertyName ?? item.name).text);
}

function declareExports(machine: Machine, node: TS.Node, scope: Scope): void {
  const { exports, stars } = scope.module;
  const local = (name: string) => (): Value => {
    const binding = scope.names.get(name);
    return binding ? readBinding(binding) : unreadable(node, [], 'is used before it has a value');
  };
  if (ts.isExportAssignment(node)) {
    if (!node.isExportEquals) exports.set('default', local('default'));
  } else if (ts.isExportDeclaration(node)) {
    const { exportClause: clause, moduleSpecifier: from } = node;
    if (node.isTypeOnly) return;
    if (!clause) stars.push(from as TS.StringLiteral);
    else if (ts.isNamespaceExport(clause))
      exports.set(clause.name.text, () => importName(machine, from!, undefined, node));
    else {
      for (const item of clause.elements.filter(({ isTypeOnly }) => !isTypeOnly)) {
        const { text } = item.propertyName ?? item.name;
        exports.set(
          item.name.text,
          from ? () => importName(machine, from, text, item) : local(text),
        );
      }
    }
  } else if (ts.canHaveModifiers(node)) {
    const kinds = ts.getModifiers(node)?.map(({ kind }) => kind) ?? [];
    if (!kinds.includes(ts.SyntaxKind.ExportKeyword)) return;
    const isDefault = kinds.includes(ts.SyntaxKind.DefaultKeyword);
    for (const name of declaredNames(node)) exports.set(isDefault ? 'default' : name, local(name));
  }
}

function declaredNames(node: TS.Node): string[] {
  if (ts.isFunctionDeclaration(node) || isNamedValue(node)) return [node.name?.text ?? 'default'];
  if (!ts.isVariableStatement(node)) return [];
  return node.declarationList.declarations
    .flatMap(({ name }) => boundNames(name))
    .map(({ text }) => text);
}
