import { conversionOf } from '../builders/convert.js';
import { factsOf, isZod } from '../builders/model.js';
import { holdsAnnotation } from '../evaluate/contents.js';
import type { Machine } from '../evaluate/machine.js';
import { isCurrent } from '../evaluate/program.js';
import { containerOf, Closure, isRecord, type Members, type Value } from '../evaluate/values.js';
import { fileOf, isExported, ts, type TS } from '../syntax.js';
import {
  collectParts,
  isJsonSchema,
  isObjectSchema,
  isRawShape,
  nodeOf,
  shapeNodesOf,
  type Definition,
} from './definition.js';

const OTHER_PURPOSE = /^(?:output|response|result|requested)_?schema$|^argsSchema$/i;
const INPUT_LIKE = /(?:schema|shape|args|arguments|params|parameters|input)$/i;

/** The values that are seen to describe something other than a tool's input. */
export function otherPurposes(machine: Machine): Value[] {
  const { records, outsideCalls } = machine.trace;
  return [
    ...records.flatMap((record) =>
      Object.keys(record)
        .filter((key) => OTHER_PURPOSE.test(key))
        .map((key) => record[key]),
    ),
    ...[...outsideCalls.values()]
      .filter(({ callee }) => callee.name === 'prompt')
      .flatMap(({ args }) => args),
  ];
}

interface Label {
  readonly name: string;
  readonly node: TS.Node;
  readonly inputNode: TS.Node | undefined;
}

/** The outermost annotated objects that no tool was seen to use, and nothing else either. */
export function inferDefinitions(machine: Machine, known: readonly Definition[]): Definition[] {
  const { schemas, records, converted, parsed } = machine.trace;
  const covered = new Set<Value>();
  const validators = [...parsed.keys()].filter(
    (schema) => nodeOf(schema) && !isExported(nodeOf(schema)!),
  );
  for (const { input, output } of known)
    for (const value of [input, output]) collectParts(value, covered);
  for (const value of otherPurposes(machine)) collectParts(value, covered);

  const shapes = new Set(known.flatMap(({ input }) => shapeNodesOf(input)));
  const labels = findLabels(machine);
  const registering = new Set(known.map(({ node }) => fileOf(node)));
  const isCandidate = (value: Value): boolean => {
    const node = nodeOf(value);
    const sweep = isZod(value) ? factsOf(value).made?.sweep : containerOf(value)?.sweep;
    if (
      !node ||
      covered.has(value) ||
      covered.has(conversionOf(value)?.schema) ||
      !isCurrent(machine, sweep)
    )
      return false;
    // A new object of a shape that is taken is the same tool again.
    if (isZod(value) && !labels.has(value) && shapeNodesOf(value).some((one) => shapes.has(one)))
      return false;
    const isToolLike = labels.has(value) || conversionOf(value) !== undefined;
    if (
      !isToolLike &&
      (registering.has(fileOf(node)) || !machine.project.entries.has(fileOf(node)))
    )
      return false;
    // A record of schemas can as well be a bag of fields, so its name has to say what it is.
    const isShape =
      isRawShape(value) &&
      !describesTool(value) &&
      (labels.has(value) || INPUT_LIKE.test(nameAround(node) ?? ''));
    return (
      (isZod(value) ? isObjectSchema(value) : isShape || isJsonSchema(value)) &&
      holdsAnnotation(machine, value, node)
    );
  };

  const found: Value[] = [];
  const take = (values: readonly Value[]): void => {
    for (const value of values.toReversed()) {
      if (!isCandidate(value)) continue;
      found.push(value);
      if (!isZod(value)) shapes.add(nodeOf(value)!);
      collectParts(value, covered);
    }
  };
  take(converted);
  take([...labels.keys()]);
  for (const schema of validators) collectParts(schema, covered);
  take(schemas);
  take(
    records.filter((record) =>
      Object.values(record).some((one) => isZod(one) || isRecord(one) || Array.isArray(one)),
    ),
  );

  // Through a getter or a shape, something can be part of a value that was taken after it.
  const inner = new Set<Value>();
  return found.reverse().flatMap((input): Definition[] => {
    if (inner.has(input)) return [];
    collectParts(input, inner);
    const label = labels.get(input);
    const node = nodeOf(input)!;
    const name = label?.name ?? nameAround(nodeOf(conversionOf(input)?.schema) ?? node);
    const inputNodes = label?.inputNode ? [label.inputNode] : [];
    return [
      { kind: 'inferred', name, node: label?.node ?? node, input, inputNodes, sweep: undefined },
    ];
  });
}

function describesTool(record: Members): boolean {
  return Object.keys(record).some(
    (key) => key === 'inputSchema' || key === 'parameters' || OTHER_PURPOSE.test(key),
  );
}

/** Schemas that stand beside a name: in `{ name, schema }`, or in `defineTool('name', schema)`. */
function findLabels(machine: Machine): Map<Value, Label> {
  const labels = new Map<Value, Label>();
  for (const record of machine.trace.records) {
    const { node, origins, sweep } = containerOf(record)!;
    const statics: Record<string, Value> =
      record.constructor instanceof Closure ? record.constructor.members : {};
    const name = [record.name, record.toolName, statics.toolName].find(
      (one) => typeof one === 'string',
    );
    if (name === undefined || !isCurrent(machine, sweep)) continue;
    for (const key of Object.keys(record).filter((one) => INPUT_LIKE.test(one))) {
      if (!labels.has(record[key]))
        labels.set(record[key], { name, node, inputNode: origins.get(key)?.node });
    }
  }
  for (const { callee, args, argNodes, node } of machine.trace.outsideCalls.values()) {
    const name = args.find((arg) => typeof arg === 'string');
    if (name === undefined || !/tool|^(?:register|define|expose)/i.test(callee.name ?? ''))
      continue;
    args.forEach((arg, index) => labels.set(arg, { name, node, inputNode: argNodes?.[index] }));
  }
  return labels;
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
