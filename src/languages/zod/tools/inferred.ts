import { InputError } from '../../language.js';
import { holdsAnnotation } from '../builders/contents.js';
import { conversionOf } from '../builders/conversions.js';
import { factsOf, isZod } from '../builders/model.js';
import { traceOf } from '../builders/trace.js';
import { isCurrent, type Machine } from '../evaluate/machine.js';
import { exportsOf } from '../evaluate/modules.js';
import {
  choicesOf,
  Closure,
  containerOf,
  force,
  isRecord,
  type Members,
  type Value,
} from '../evaluate/values.js';
import { fileOf, type TS } from '../syntax.js';
import type { Evaluation } from './find.js';
import { nameAround } from './identity.js';
import type { Seen } from './observer.js';
import {
  collectParts,
  isJsonSchema,
  isObjectSchema,
  isRawShape,
  nodeOf,
  shapeNodesOf,
} from './parts.js';
import type { Registration } from './registration.js';
import { INPUT_KEYS } from './syntax.js';

const OTHER_PURPOSE = /^(?:output|response|result|requested)_?schema$|^argsSchema$|^output$/i;
const INPUT_LIKE = /(?:schema|shape|args|arguments|params|parameters|input)$/i;

/** The values that are seen to describe something other than a tool's input. */
export function otherPurposes({ records, calls }: Seen): Value[] {
  return [
    ...records.flatMap((record) =>
      Object.keys(record)
        .filter((key) => OTHER_PURPOSE.test(key))
        .map((key) => record[key]),
    ),
    ...[...calls.values()].filter(({ effect }) => effect === 'serves').flatMap(({ args }) => args),
  ];
}

interface Label {
  readonly name: string;
  readonly node: TS.Node;
  readonly inputNode: TS.Node | undefined;
  readonly record?: Members;
  readonly handle?: Value;
}

/**
 * The schemas that are inputs by all appearances, although their registration is out of sight: those
 * beside a name, those that are converted and handed on, and those that a module only exports.
 */
export function inferRegistrations(
  evaluation: Evaluation,
  known: readonly Registration[],
): Registration[] {
  const { machine, seen, exposed } = evaluation;
  const covered = new Set<Value>();
  for (const { input, output } of known)
    for (const value of [input, output]) collectParts(value, covered);
  for (const value of otherPurposes(seen)) collectParts(value, covered);

  const shapes = new Set(known.flatMap(({ input }) => shapeNodesOf(input)));
  const labels = findLabels(seen);
  const isCandidate = (value: Value): boolean => {
    const node = nodeOf(value);
    const { probe } = (isZod(value) ? factsOf(value).made : containerOf(value)) ?? {};
    if (
      !node ||
      covered.has(value) ||
      covered.has(conversionOf(value)?.schema) ||
      !isCurrent(probe)
    )
      return false;
    // A new object of a shape that is taken is the same tool again.
    if (isZod(value) && !labels.has(value) && shapeNodesOf(value).some((one) => shapes.has(one)))
      return false;
    // A record of schemas can as well be a bag of fields, so its name has to say what it is.
    const isShape =
      isRawShape(value) &&
      !describesTool(value) &&
      (labels.has(value) || INPUT_LIKE.test(nameAround(node) ?? ''));
    const isObject = isZod(value) ? isObjectSchema(value) : isShape || isJsonSchema(value);
    const label = labels.get(value);
    return (
      isObject &&
      (holdsAnnotation(machine, value) ||
        (machine.project.every && label !== undefined && isOfTool(label)))
    );
  };

  const found: Value[] = [];
  const candidates = [
    traceOf(machine).converted.filter((value) => exposed.of(value)),
    [...labels.keys()],
    exportedSchemas(evaluation, known),
  ];
  for (const value of candidates.flatMap((values) => values.toReversed())) {
    if (!isCandidate(value)) continue;
    found.push(value);
    if (!isZod(value)) shapes.add(nodeOf(value)!);
    collectParts(value, covered);
  }

  // Through a getter or a shape, something can be part of a value that was taken after it.
  const inner = new Set<Value>();
  return found.reverse().flatMap((input): Registration[] => {
    const label = labels.get(input);
    if (inner.has(input) && !label) return [];
    collectParts(input, inner);
    const node = nodeOf(input)!;
    const name =
      nameOfModule(machine, input, node) ?? nameAround(nodeOf(conversionOf(input)?.schema) ?? node);
    const inputNodes = label?.inputNode ? [label.inputNode] : [];
    return [{ kind: 'inferred', name, node, input, inputNodes, probe: undefined, ...label }];
  });
}

/** Where each tool has a module, it exports its `schema` beside a `name`, or `metadata` with one. */
function nameOfModule(machine: Machine, input: Value, node: TS.Node): string | undefined {
  const module = machine.modules.get(fileOf(node));
  if (!module || module instanceof InputError) return undefined;
  const exported = (key: string): Value => force(module.exports.get(key)?.());
  if (exported('schema') !== input) return undefined;
  const metadata = exported('metadata');
  const name = isRecord(metadata) ? metadata.name : exported('name');
  return typeof name === 'string' ? name : undefined;
}

/** What the modules that register nothing export, with the tables and functions among it opened. */
function exportedSchemas(
  { machine, files, exposed }: Evaluation,
  known: readonly Registration[],
): Value[] {
  const registering = new Set(known.map(({ node }) => fileOf(node)));
  const exported = new Set(
    [...files].flatMap((file) => {
      const module = machine.modules.get(file)!;
      return module instanceof InputError || registering.has(file)
        ? []
        : exportsOf(machine, module);
    }),
  );
  for (const value of exported) {
    if (isJsonSchema(value)) continue;
    for (const part of exposed.partsOf(value)) exported.add(part);
  }
  const isOwn = (node: TS.Node | undefined): boolean =>
    node !== undefined && files.has(fileOf(node)) && !registering.has(fileOf(node));
  // The latest goes first, so that an object is taken before the shape and the parts that it has.
  const { schemas } = traceOf(machine);
  return [
    ...[...exported].filter(isRecord).reverse(),
    ...schemas.filter((one) => exported.has(one)),
  ].filter((value) => isOwn(nodeOf(value)));
}

function describesTool(record: Members): boolean {
  return Object.keys(record).some(
    (key) => key === 'inputSchema' || key === 'parameters' || OTHER_PURPOSE.test(key),
  );
}

/** Without an annotation, a name beside a schema may as well be a prompt's or a route's. */
function isOfTool({ node, record }: Label): boolean {
  const { parent } = node;
  const around = record && 'expression' in parent ? parent : node;
  return /^[^({]*tool/i.test(around.getText()) || /tool/i.test(nameAround(node) ?? '');
}

/** Schemas that stand beside a name: in `{ name, schema }`, or in `defineTool('name', schema)`. */
function findLabels({ records, calls }: Seen): Map<Value, Label> {
  const labels = new Map<Value, Label>();
  const addMembers = (record: Members, label: Omit<Label, 'inputNode'>): void => {
    for (const key of Object.keys(record).filter(
      (one) => INPUT_LIKE.test(one) && !OTHER_PURPOSE.test(one),
    )) {
      const inputNode = containerOf(record)!.origins.get(key)?.node;
      for (const schema of choicesOf(force(record[key])))
        if (!labels.has(schema)) labels.set(schema, { ...label, inputNode, record });
    }
  };
  for (const record of records) {
    const { node, probe } = containerOf(record)!;
    const statics = record.constructor instanceof Closure ? record.constructor.members : undefined;
    const name = [record.name, record.toolName, statics?.toolName].find(
      (one) => typeof one === 'string',
    );
    // An object with an `inputSchema` has been judged as the tool that it describes.
    if (INPUT_KEYS.some((key) => key in record)) continue;
    if (name !== undefined && isCurrent(probe)) addMembers(record, { name, node });
  }
  for (const { callee, args, argNodes, node, effect, result: handle } of calls.values()) {
    const name = args.find((arg) => typeof arg === 'string');
    const isDefining = /tool|^(?:register|define|expose)/i.test(callee.name ?? '');
    if (name === undefined || effect !== undefined || !isDefining) continue;
    for (const [index, arg] of args.entries()) {
      labels.set(arg, { name, node, handle, inputNode: argNodes?.[index] });
      if (isRecord(arg) && !isJsonSchema(arg)) addMembers(arg, { name, node, handle });
    }
  }
  return labels;
}
