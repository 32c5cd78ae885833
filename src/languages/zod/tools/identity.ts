import { basename } from 'node:path';
import { append } from '../../../collections.js';
import { memoize } from '../../../memo.js';
import type { Value } from '../evaluate/values.js';
import { encloses, fileOf, ts, type TS } from '../syntax.js';
import type { Evaluation } from './find.js';
import type { Seen } from './observer.js';
import { annotationsIn, argumentsOf, collectParts, nodeOf } from './parts.js';
import type { Registration } from './registration.js';

/**
 * A tool is often described by one object, copied to another and then registered. The last form is
 * the one that clients see, and the first is where its author looks for it.
 */
export function withoutEarlierForms(
  { exposed }: Evaluation,
  registrations: readonly Registration[],
): Registration[] {
  const annotationsOf = memoize(annotationsIn);
  const partsOf = memoize((input: Value) => [...collectParts(input, new Set())]);
  const kept = new Set<Registration>();
  const byInput = new Map<Value, Map<string | undefined, Registration[]>>();
  for (const registration of registrations) {
    const { name } = registration;
    const earlier = partsOf(registration.input).flatMap((part) => {
      const byName = byInput.get(part);
      if (!byName) return [];
      const keys = byName.has(name)
        ? [name]
        : [...byName.keys()].filter(
            (key) => key === undefined || name === undefined || name.includes(key),
          );
      const isSame = (one: Registration): boolean =>
        one.name !== undefined
          ? name !== undefined || byName.size === 1
          : registration.kind === 'registered' || part !== registration.input;
      return keys.flatMap((key) => byName.get(key)!.filter(isSame));
    });

    // A variant replaces what it is made from only if that is not served too, for all that is known.
    const isReplaced = (one: Registration): boolean => {
      if (registration.kind === 'registered') return true;
      const exposure = exposed.of(one.record);
      const [annotations, names] = [
        annotationsOf(registration.input),
        argumentsOf(registration.input),
      ];
      return (
        !(exposure?.isSure && exposure.exit.kind === 'call') &&
        [...annotationsOf(one.input)].every((node) => annotations.has(node)) &&
        argumentsOf(one.input).every((argument) => names.includes(argument))
      );
    };
    for (const one of earlier.filter(isReplaced)) kept.delete(one);
    const [first] = earlier;
    const merged: Registration = !first
      ? registration
      : {
          ...registration,
          name: name ?? first.name,
          earlier,
          node: first.name !== undefined ? first.node : registration.node,
          inputNodes: [
            ...registration.inputNodes,
            ...(first.input === registration.input && first.name !== undefined
              ? first.inputNodes
              : []),
          ],
        };
    kept.add(merged);
    if (registration.kind !== 'described') continue;
    const byName = byInput.get(registration.input) ?? new Map<string | undefined, Registration[]>();
    byInput.set(
      registration.input,
      byName.set(merged.name, [...(byName.get(merged.name) ?? []), merged]),
    );
  }
  return [...kept];
}

/**
 * Leaves out a description that is never handed on, if its namesake is served with the same
 * arguments and none of its annotations. Those were lost on the way, and stay open in the ledger.
 */
export function withoutStripped(
  { exposed }: Evaluation,
  registrations: readonly Registration[],
): Registration[] {
  const isServed = ({ kind, record }: Registration): boolean =>
    kind === 'registered' || exposed.of(record)?.exit.kind === 'call';
  const served = new Map<string | undefined, Registration[]>();
  for (const one of registrations.filter(isServed)) append(served, one.name, one);
  return registrations.filter(({ kind, name, record, input }) => {
    const namesakes = name === undefined ? undefined : served.get(name);
    if (!namesakes || kind !== 'described' || exposed.of(record)) return true;
    const isStripped = (other: Registration): boolean =>
      annotationsIn(other.input).size === 0 &&
      argumentsOf(input).every((argument) => argumentsOf(other.input).includes(argument));
    return annotationsIn(input).size === 0 || !namesakes.every(isStripped);
  });
}

/** A registration that serves many tools is not where their authors look for them. Their names are. */
export function whereNamed(seen: Seen, registration: Registration): Registration {
  const { name, node, input } = registration;
  const labels = name === undefined ? [] : (seen.labels.get(name) ?? []);
  if (name === undefined || labels.some((label) => encloses(node, label)) || !isGeneric(node))
    return registration;
  const files = new Set(
    [...collectParts(input, new Set())].flatMap((part) => nodeOf(part) ?? []).map(fileOf),
  );
  const members = labels.filter(
    ({ parent }) => !ts.isCallExpression(parent) && !ts.isVariableDeclaration(parent),
  );
  const label =
    [...members, ...labels].find((one) => files.has(fileOf(one))) ??
    members[0] ??
    labels.find(({ parent }) => labels.length === 1 && ts.isCallExpression(parent)) ??
    seen.calls.get(registration.handle)?.namedAt;
  return label ? { ...registration, node: label } : registration;
}

/** A tool's name, or where that is only known at run time, the best that the source has for it. */
export function nameOf({ keys }: Seen, { name, node, record, earlier }: Registration): string {
  if (name !== undefined) return name;
  const [first] = ts.isCallExpression(node) ? node.arguments : [];
  if (first && ts.isTemplateExpression(first)) return first.getText().slice(1, -1);
  const described = earlier?.[0]?.record ?? record;
  return (described && keys.get(described)) ?? nameAround(node) ?? basename(fileOf(node));
}

/** The name of the nearest variable, member or function that an expression is in. */
export function nameAround(node: TS.Node): string | undefined {
  const named = ts.findAncestor(node, (around) => {
    const { name } = around as { name?: TS.Node };
    const isDeclaration = !ts.isPropertyAccessExpression(around);
    return (
      isDeclaration && name !== undefined && (ts.isIdentifier(name) || ts.isStringLiteral(name))
    );
  });
  return (named as { name?: TS.Identifier } | undefined)?.name?.text;
}

function isGeneric(node: TS.Node): boolean {
  const takesMany = (around: TS.Node): boolean =>
    ts.isIterationStatement(around, false) ||
    (ts.isFunctionLike(around) && (around.parameters.length > 0 || ts.isClassLike(around.parent)));
  return ts.findAncestor(node, takesMany) !== undefined;
}
