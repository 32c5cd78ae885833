import { conversionOf } from '../builders/convert.js';
import { factsOf, isZod } from '../builders/model.js';
import { holdsAnnotation } from '../evaluate/contents.js';
import type { Machine, OutsideCall } from '../evaluate/machine.js';
import { isCurrent } from '../evaluate/program.js';
import {
  choicesOf,
  containerOf,
  Deferred,
  force,
  isPrimitive,
  isRecord,
  Unknown,
  type Members,
  type Value,
} from '../evaluate/values.js';
import { bare, fileOf, ts, type TS } from '../syntax.js';
import {
  isJsonSchema,
  isObjectSchema,
  isRawShape,
  type Definition,
  type Dialect,
} from './definition.js';
import { whereNamed, withoutEarlierForms } from './identity.js';

const SDKS = [
  ['@modelcontextprotocol/server', 'sdk2'],
  ['@modelcontextprotocol/sdk', 'sdk1'],
] as const;
const INPUT_KEYS = ['inputSchema', 'input_schema'];
const REGISTER = /^register(?:App)?Tool(?:Task)?$/;

/** The syntax that defines a tool, which is evaluated even where the program's flow does not reach it. */
export function isToolSyntax(node: TS.Node): boolean {
  if (ts.isCallExpression(node) && ts.isDecorator(node.parent))
    return /tool/i.test(node.expression.getText());
  if (ts.isObjectLiteralExpression(node)) {
    return node.properties.some(
      ({ name }) => name && !ts.isComputedPropertyName(name) && INPUT_KEYS.includes(name.text),
    );
  }
  const callee = ts.isCallExpression(node) ? bare(node.expression) : undefined;
  const name = callee && ts.isPropertyAccessExpression(callee) ? callee.name.text : '';
  return REGISTER.test(name) || name === 'tool' || name === 'addTool';
}

/** The tools that are registered with a server, then those that an object describes. */
export function findDefinitions(machine: Machine): Definition[] {
  const { outsideCalls, records, schemas } = machine.trace;
  const calls = [...outsideCalls.values()].filter(({ sweep }) => isCurrent(machine, sweep));
  const registered = calls.flatMap((call) => fromCall(machine, call) ?? []).flatMap(perChoice);

  const notTools = new Set<Value>([
    ...schemas.flatMap((schema) => factsOf(schema).made!.shapes),
    ...records.map((record) => record.properties),
    ...calls.filter(({ callee }) => REGISTER.test(callee.name ?? '')).flatMap(({ args }) => args),
  ]);
  const described = records
    .filter((record) => !notTools.has(record) && isCurrent(machine, containerOf(record)!.sweep))
    .flatMap((record) => fromRecord(machine, record) ?? [])
    .flatMap(perChoice);
  return withoutEarlierForms([...described, ...registered]).map((one) => whereNamed(machine, one));
}

function perChoice(definition: Definition): Definition[] {
  const choices = choicesOf(definition.input);
  return choices.length === 1
    ? [definition]
    : choices
        .map(force)
        .filter((input) => !isPrimitive(input))
        // A cache gives back what the other choice has put in it.
        .filter(
          (input) =>
            !(input instanceof Unknown && input.cause.kind === 'lookup' && choices.some(isKnown)),
        )
        .map((input) => ({ ...definition, input, inputNodes: [] }));
}

function isKnown(value: Value): boolean {
  return !isPrimitive(value) && !(value instanceof Unknown);
}

function textOf(value: Value): string | undefined {
  const text = force(value);
  return typeof text === 'string' ? text : undefined;
}

function fromCall(machine: Machine, call: OutsideCall): Definition | undefined {
  const { callee, node, sweep } = call;
  const method = callee.name ?? '';
  if (method === 'update') return fromUpdate(machine, call);
  if (!REGISTER.test(method) && method !== 'tool' && method !== 'addTool') return undefined;
  const skipped = method.includes('App') ? 1 : 0;
  const [first, second] = call.args.slice(skipped);
  // A tool that comes whole from a file with no annotation in reach is not worth parsing.
  const isUnrelated =
    first instanceof Deferred && call.args.slice(1).every((arg) => !mentionsOwnSchema(arg));
  if (isUnrelated && !machine.project.named.has(fileOf(node))) return undefined;

  const named = (name: Value): Pick<Definition, 'kind' | 'name' | 'node' | 'sweep'> => ({
    kind: 'registered',
    name: textOf(name),
    node,
    sweep,
  });
  if (method === 'addTool') {
    const config = force(first);
    if (!isRecord(config) || !('parameters' in config)) return undefined;
    const base = named(machine.member(config, 'name', node));
    return {
      ...base,
      node: containerOf(config)!.node,
      ...schemasIn(machine, config, 'parameters', node),
      dialect: 'fastmcp',
    };
  }
  if (isRecord(force(first)) || second === undefined) return undefined;
  if (method === 'tool') {
    const middle = call.args.slice(1, -1).map(force);
    const known = middle.findIndex(
      (arg) => isZod(arg) || isRawShape(arg) || hasUnknownMembers(arg),
    );
    const index = known >= 0 ? known : middle.findLastIndex((arg) => arg instanceof Unknown);
    const written = index >= 0 ? call.argNodes?.[index + 1] : undefined;
    return {
      ...named(first),
      input: middle[index],
      inputNodes: written ? [written] : [],
      dialect: 'sdk1',
    };
  }
  const schemas = schemasIn(machine, force(second), 'inputSchema', node);
  // What z.toJSONSchema returns is a Standard Schema too, so the SDK converts its source afresh.
  const { schema, schemaNode, result } = conversionOf(schemas.input) ?? {};
  const source = schema?._zod &&
    result === schemas.input && { input: schema, inputNodes: schemaNode ? [schemaNode] : [] };
  return { ...named(first), ...schemas, ...source, dialect: dialectAt(machine, node) };
}

/** `registerTool` returns a handle, through which a tool can be given another schema later. */
function fromUpdate(
  machine: Machine,
  { callee, args, node, sweep }: OutsideCall,
): Definition | undefined {
  const [config, registration] = [force(args[0]), machine.trace.outsideCalls.get(callee.holds[0])];
  const tool =
    isRecord(config) && 'paramsSchema' in config && registration && fromCall(machine, registration);
  return tool
    ? { ...tool, node, sweep, ...schemasIn(machine, config, 'paramsSchema', node) }
    : undefined;
}

function mentionsOwnSchema(value: Value): boolean {
  const input = isRecord(value) && 'inputSchema' in value ? value.inputSchema : value;
  return isZod(input) || isRecord(input);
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
): Pick<Definition, 'input' | 'inputNodes' | 'output'> {
  const origin = containerOf(config)?.origins.get(key);
  return {
    input: force(machine.member(config, key, node)),
    inputNodes: origin ? [origin.node] : [],
    output: isRecord(config) ? force(config.outputSchema) : undefined,
  };
}

function fromRecord(machine: Machine, record: Members): Definition | undefined {
  const key = INPUT_KEYS.find((candidate) => candidate in record);
  if (!key || (record[key] instanceof Deferred && record.name instanceof Deferred))
    return undefined;
  const { node, sweep } = containerOf(record)!;
  const schemas = schemasIn(machine, record, key, node);
  const name = textOf(record.name);
  const isSchema = (input: Value): boolean => {
    if (input instanceof Unknown)
      return name !== undefined || holdsAnnotation(machine, input, node);
    return isZod(input) ? isObjectSchema(input) : isRawShape(input) || isJsonSchema(input);
  };
  return choicesOf(schemas.input).some(isSchema)
    ? { kind: 'described', name, node, sweep, ...schemas }
    : undefined;
}

const dialects = new WeakMap<TS.SourceFile, Dialect>();

export function dialectAt(machine: Machine, node: TS.Node): Dialect {
  const source = node.getSourceFile();
  if (!dialects.has(source)) {
    const has = (name: string): boolean =>
      machine.project.declared(name, source.fileName) !== undefined;
    const sdk =
      SDKS.find(([name]) => source.text.includes(name)) ?? SDKS.find(([name]) => has(name));
    dialects.set(source, sdk?.[1] ?? 'sdk2');
  }
  return dialects.get(source)!;
}
