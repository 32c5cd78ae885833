import type { Machine } from '../evaluate/machine.js';
import type { Value } from '../evaluate/values.js';
import { encloses, fileOf, ts, type TS } from '../syntax.js';
import { collectParts, nodeOf, type Definition } from './definition.js';

/**
 * A tool is often described by one object, copied to another and then registered. The last form is
 * the one that clients see, and the first is where its author looks for it.
 */
export function withoutEarlierForms(definitions: readonly Definition[]): Definition[] {
  const kept = new Set<Definition>();
  const byInput = new Map<Value, Map<string | undefined, Definition[]>>();
  for (const definition of definitions) {
    const { name } = definition;
    const earlier = [...collectParts(definition.input, new Set())].flatMap((part) => {
      const byName = byInput.get(part);
      if (!byName) return [];
      const keys = byName.has(name)
        ? [name]
        : [...byName.keys()].filter(
            (key) => key === undefined || name === undefined || name.includes(key),
          );
      const isSame = (one: Definition): boolean =>
        one.name !== undefined
          ? name !== undefined || byName.size === 1
          : definition.kind === 'registered' || part !== definition.input;
      return keys.flatMap((key) => byName.get(key)!.filter(isSame));
    });

    for (const one of earlier) kept.delete(one);
    const [first] = earlier;
    const merged: Definition = !first
      ? definition
      : {
          ...definition,
          name: name ?? first.name,
          earlier,
          node: first.name !== undefined ? first.node : definition.node,
          inputNodes: [
            ...definition.inputNodes,
            ...(first.input === definition.input && first.name !== undefined
              ? first.inputNodes
              : []),
          ],
        };
    kept.add(merged);
    if (definition.kind !== 'described') continue;
    const byName = byInput.get(definition.input) ?? new Map<string | undefined, Definition[]>();
    byInput.set(
      definition.input,
      byName.set(merged.name, [...(byName.get(merged.name) ?? []), merged]),
    );
  }
  return [...kept];
}

/** A registration that serves many tools is not where their authors look for them. Their names are. */
export function whereNamed(machine: Machine, definition: Definition): Definition {
  const { name, node, input } = definition;
  const labels = name === undefined ? [] : [...(machine.trace.labels.get(name) ?? [])];
  if (labels.length === 0 || labels.some((label) => encloses(node, label)) || !isGeneric(node))
    return definition;
  const files = new Set(
    [...collectParts(input, new Set())].flatMap((part) => nodeOf(part) ?? []).map(fileOf),
  );
  const members = labels.filter(
    ({ parent }) => !ts.isCallExpression(parent) && !ts.isVariableDeclaration(parent),
  );
  const label =
    [...members, ...labels].find((one) => files.has(fileOf(one))) ??
    members[0] ??
    labels.find(({ parent }) => labels.length === 1 && ts.isCallExpression(parent));
  return label ? { ...definition, node: label } : definition;
}

function isGeneric(node: TS.Node): boolean {
  const takesMany = (around: TS.Node): boolean =>
    ts.isIterationStatement(around, false) ||
    (ts.isFunctionLike(around) && (around.parameters.length > 0 || ts.isClassLike(around.parent)));
  return ts.findAncestor(node, takesMany) !== undefined;
}
