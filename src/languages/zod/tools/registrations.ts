import { closure } from '../../../collections.js';
import { formsOf } from '../builders/choices.js';
import { holdsAnnotation } from '../builders/contents.js';
import { conversionOf } from '../builders/conversions.js';
import { factsOf, isZod } from '../builders/model.js';
import { traceOf } from '../builders/trace.js';
import { MAY_BE_UNREPRESENTABLE } from '../builders/unrepresentable.js';
import { elementsOf } from '../evaluate/containers.js';
import { isCurrent, type Machine } from '../evaluate/machine.js';
import {
  choicesOf,
  containerOf,
  Deferred,
  force,
  isPrimitive,
  isPutOff,
  isRecord,
  look,
  Unknown,
  type Members,
  type Value,
} from '../evaluate/values.js';
import { fileOf, type TS } from '../syntax.js';
import { dialectBy, isWrapper } from './callees.js';
import type { Seen, SeenCall } from './observer.js';
import { isJsonSchema, isObjectSchema, isRawShape } from './parts.js';
import type { Dialect, Registration } from './registration.js';
import { INPUT_KEYS } from './syntax.js';

/** The tools that an object describes, then those that are registered with a server. */
export function findRegistrations(machine: Machine, seen: Seen): Registration[] {
  const calls = [...seen.calls.values()].filter(({ effect }) => effect === 'registers');
  const registered = calls
    .filter(({ probe }) => isCurrent(probe))
    .flatMap((call) => fromCall(machine, seen, call));

  const notTools = new Set<Value>([
    ...traceOf(machine).schemas.flatMap((schema) => factsOf(schema).made!.shapes),
    ...seen.records.map((record) => record.properties),
    ...calls.flatMap(({ args }) => args.flatMap(choicesOf)),
  ]);
  const described = seen.records
    .filter((record) => !notTools.has(record) && isCurrent(containerOf(record)!.probe))
    .flatMap((record) => fromRecord(machine, record) ?? []);
  return [...described, ...registered].flatMap((one) => perChoice(machine, seen, one));
}

/** The values that one may be, a table's entries included. */
export function alternativesOf(given: Value): Value[] {
  const inner = (value: Value): Value[] => {
    const isLookup = value instanceof Unknown && value.cause.kind === 'lookup' && value.behind;
    return choicesOf(isLookup ? look(value) : value)
      .map(force)
      .filter((one) => one !== value);
  };
  return [...closure([force(given)], inner)].filter((value) => inner(value).length === 0);
}

/** `fromJsonSchema(a ? b : c)` is read as `fromJsonSchema(b)` and `fromJsonSchema(c)`. */
function perWrapped({ calls }: Seen, value: Value): Value[] {
  const call = calls.get(value);
  const [wrapped, ...rest] = call && isWrapper(call.callee) ? call.args : [];
  if (!call || alternativesOf(wrapped).length <= 1) return [value];
  return alternativesOf(wrapped).map((one) => {
    const result = new Unknown(call.result.cause, [call.callee, one, ...rest]);
    calls.set(result, { ...call, args: [one, ...rest], argNodes: [], result });
    return result;
  });
}

function perChoice(machine: Machine, seen: Seen, registration: Registration): Registration[] {
  const choices = [
    ...new Set(
      alternativesOf(registration.input)
        .flatMap((input) => perWrapped(seen, input))
        .flatMap((input) => formsOf(machine, input)),
    ),
  ];
  if (choices.length === 1 && choices[0] === registration.input) return [registration];
  const inputs = choices.filter((input) => !isPrimitive(input));
  return (inputs.length > 0 ? inputs : [undefined]).map((input) => ({
    ...registration,
    input,
    inputNodes: [],
  }));
}

function textOf(value: Value): string | undefined {
  const text = isPutOff(value) ? look(value) : force(value);
  return typeof text === 'string' ? text : undefined;
}

function fromCall(machine: Machine, seen: Seen, call: SeenCall): Registration[] {
  const { callee, node, probe, result: handle } = call;
  const method = callee.name!;
  if (method === 'update') return fromUpdate(machine, seen, call);
  const skipped = method.includes('App') ? 1 : 0;
  const [first, second] = call.args.slice(skipped);
  const server = skipped ? call.args[0] : callee.owner;
  if (first instanceof Deferred && !isWorthParsing(machine, first, call)) return [];

  const base = { kind: 'registered', node, probe, server, handle } as const;
  if (method.startsWith('add')) {
    const configs = method === 'addTool' ? [first] : elementsOf(first, node);
    return configs.flatMap(alternativesOf).map((config) => ({
      ...base,
      name: textOf(machine.member(config, 'name', node)),
      node: containerOf(config)?.node ?? node,
      ...schemasIn(machine, config, 'parameters', node),
      dialect: 'fastmcp',
    }));
  }
  const name = textOf(first);
  if (method === 'tool') return [{ ...base, name, ...shapeAmong(call), dialect: 'sdk1' }];

  const schemas = schemasIn(machine, force(second), 'inputSchema', node);
  // What z.toJSONSchema returns is a Standard Schema too, so the SDK converts its source afresh.
  const { schema, schemaNode, result } = conversionOf(schemas.input) ?? {};
  const source = schema?._zod &&
    result === schemas.input && { input: schema, inputNodes: schemaNode ? [schemaNode] : [] };
  const from = server instanceof Unknown ? server.cause.from : undefined;
  const dialect = dialectBy((sdk) => from?.startsWith(sdk) ?? false) ?? dialectAt(machine, call.at);
  return [{ ...base, name, ...schemas, ...source, dialect }];
}

/** Not so for a tool that comes whole from a file with no annotation in reach. */
function isWorthParsing({ project, observer }: Machine, name: Deferred, call: SeenCall): boolean {
  return (
    project.every ||
    project.named.has(fileOf(call.node)) ||
    project.leadsTo(MAY_BE_UNREPRESENTABLE)(name.file) ||
    observer.matters(call.args.slice(1, -1))
  );
}

/** The input of `tool(name, description?, shape?, hints?, handler)`. */
function shapeAmong({ args, argNodes }: SeenCall): Pick<Registration, 'input' | 'inputNodes'> {
  const middle = args.slice(1, -1).map(force);
  const known = middle.findIndex((arg) => isZod(arg) || isRawShape(arg) || hasUnknownMembers(arg));
  const index = known >= 0 ? known : middle.findLastIndex((arg) => arg instanceof Unknown);
  const written = index >= 0 ? argNodes?.[index + 1] : undefined;
  return { input: middle[index], inputNodes: written ? [written] : [] };
}

/** `registerTool` returns a handle, through which a tool can be given another schema later. */
function fromUpdate(machine: Machine, seen: Seen, call: SeenCall): Registration[] {
  const { callee, args, node, probe } = call;
  const original = seen.calls.get(callee.owner);
  const schemas = schemasIn(machine, args[0], 'paramsSchema', node);
  const tools: Registration[] =
    original?.effect === 'registers'
      ? fromCall(machine, seen, original)
      : [{ kind: 'registered', name: undefined, node, probe, ...schemas }];
  return tools.map((tool) => ({ ...tool, node, probe, ...schemas }));
}

function hasUnknownMembers(value: Value): boolean {
  if (!isRecord(value)) return false;
  const members = Object.entries(value).filter(([key]) => !/^title$|Hint$/.test(key));
  return (
    containerOf(value)!.gaps.length > 0 || members.some(([, one]) => force(one) instanceof Unknown)
  );
}

function schemasIn(
  machine: Machine,
  config: Value,
  key: string,
  node: TS.Node,
): Pick<Registration, 'input' | 'inputNodes' | 'output'> {
  const origin = containerOf(config)?.origins.get(key);
  return {
    input: force(machine.member(config, key, node)),
    inputNodes: origin ? [origin.node] : [],
    output: isRecord(config) ? force(config.outputSchema) : undefined,
  };
}

function fromRecord(machine: Machine, record: Members): Registration | undefined {
  const key = INPUT_KEYS.find((candidate) => candidate in record);
  const isPutOff = key && record[key] instanceof Deferred && record.name instanceof Deferred;
  if (!key || (isPutOff && !machine.project.every)) return undefined;
  const { node, probe } = containerOf(record)!;
  const schemas = schemasIn(machine, record, key, node);
  const name = textOf(record.name);
  const isSchema = (input: Value): boolean => {
    if (input instanceof Unknown) return name !== undefined || holdsAnnotation(machine, input);
    if (isZod(input)) return isObjectSchema(input);
    const isEmpty = isRecord(input) && Object.keys(input).length === 0;
    return (
      formsOf(machine, input).some(isRawShape) ||
      isJsonSchema(input) ||
      (isEmpty && name !== undefined)
    );
  };
  return alternativesOf(schemas.input).some(isSchema)
    ? { kind: 'described', name, node, probe, record, ...schemas }
    : undefined;
}

/** The SDK that a file names, or else its package does. */
export function dialectAt({ project }: Machine, node: TS.Node): Dialect | undefined {
  const { text, fileName } = node.getSourceFile();
  return (
    dialectBy((sdk) => text.includes(sdk)) ??
    dialectBy((sdk) => project.declared(sdk, fileName) !== undefined)
  );
}
