import { isObject, type Schema } from '../../../analyze/schema.js';
import { adopt, partOf } from '../evaluate/containers.js';
import { spend } from '../evaluate/limits.js';
import { type Machine } from '../evaluate/machine.js';
import {
  choicesOf,
  either,
  Closure,
  computed,
  force,
  isRecord,
  Unknown,
  type Call,
  type Members,
  type Value,
} from '../evaluate/values.js';
import type { TS } from '../syntax.js';
import { asUnknown, readable } from './arguments.js';
import { attempt } from './build.js';
import { isNearAnnotation } from './contents.js';
import { noteConversion } from './conversions.js';
import { fromZod, toZod } from './exchange.js';
import { loadZodToJsonSchema } from './library.js';
import { defOf, edgesOf, factsOf, hasAnnotation, isZod, kindOf, type Zod } from './model.js';
import { registryOf } from './registries.js';
import { decisiveDoubt, expandedSize, peersOf, schemasBelow } from './survey.js';
import { traceOf } from './trace.js';
import { findUnrepresentable, type Unrepresentable } from './unrepresentable.js';

/** The most schemas that one input may have when every use is written out. */
const MAX_EXPANDED = 50_000;

/** The JSON Schema that `convert` gives, or the cause for which it cannot be trusted. */
export function emit(
  machine: Machine,
  schema: Zod,
  node: TS.Node,
  convert: () => unknown,
): Schema | Unknown {
  const result = attempt(node, [schema], factsOf(schema).library, () => {
    const size = expandedSize(schema);
    if (size > MAX_EXPANDED) {
      return computed(
        node,
        [schema],
        `has more than ${MAX_EXPANDED.toLocaleString('en')} parts when it is written out`,
      );
    }
    spend(machine, size);
    const doubt = decisiveDoubt(
      schema,
      (one) => one.holdsAnnotation() || isNearAnnotation(machine, one.cause),
    );
    return doubt
      ? new Unknown(doubt.cause.cause, [schema, doubt.cause])
      : JSON.parse(JSON.stringify(convert()));
  });
  return result instanceof Unknown || isObject(result) ? result : computed(node, [schema]);
}

type Callback = (closure: Closure, strict: (value: Value) => unknown) => unknown;

function convert(
  machine: Machine,
  schema: Value,
  call: Call,
  optionsAt: number,
  callbacks: Readonly<Record<string, Callback>>,
  run: (schema: Zod, options: unknown) => unknown,
): Value {
  const { node } = call;
  if (!isZod(schema)) return partOf(asUnknown(schema, node));
  let unknown: Unknown | undefined;
  const strict = (value: Value): unknown =>
    toZod(
      machine,
      value,
      node,
      (part) => registryOf(part) ?? void (unknown ??= asUnknown(part, node)),
    );
  const given = force(call.args[optionsAt]);
  const options = strict(given);
  for (const [name, option] of Object.entries(isRecord(given) ? given : {})) {
    const closure = force(option);
    if (!(closure instanceof Closure)) continue;
    if (Object.hasOwn(callbacks, name))
      (options as Schema)[name] = callbacks[name]!(closure, strict);
    else unknown ??= computed(closure.node);
  }

  const isOutput = schema._zod !== undefined && (options as Schema | undefined)?.io !== 'input';
  let unlistable: Unrepresentable | undefined;
  const json = emit(machine, schema, node, () => {
    if (schema._zod) unlistable = findUnrepresentable(schema, isOutput, () => run(schema, options));
    return run(schema, unlistable ? { ...(options as Schema), unrepresentable: 'any' } : options);
  });
  if (unknown) return new Unknown(unknown.cause, [schema]);
  if (json instanceof Unknown) return json;
  const value = adopt(machine, json, node) as Members;
  const schemaNode = optionsAt === 0 ? factsOf(schema).made?.call.node : call.argNodes?.[0];
  const conversion = { schema, call, result: value, schemaNode, optionsAt, isOutput, unlistable };
  noteConversion(conversion);
  traceOf(machine).converted.push(value);
  return value;
}

type Override = (context: { zodSchema: Zod; jsonSchema: Schema }) => void;

export function toJsonSchema(schema: Zod, given: unknown): unknown {
  const options = (given ?? {}) as { override?: Override };
  const hidden = hiddenDefaults(schema);
  const override: Override = (context) => {
    if (hidden.has(context.zodSchema))
      context.jsonSchema.default ??= defOf(context.zodSchema).defaultValue;
    options.override?.(context);
  };
  return (factsOf(schema).library.api.toJSONSchema as (...args: unknown[]) => unknown)(schema, {
    ...options,
    override,
  });
}

/**
 * zod leaves out a default that follows a transform. On an annotated argument that takes null, the
 * plan has to know of it, since leaving that argument out does not say what null says.
 */
function hiddenDefaults(root: Zod): Set<Zod> {
  const groups = [...schemasBelow(root)]
    .filter((schema) => edgesOf(schema).length > 0)
    .map((schema) => [...peersOf(schema)]);
  const has = (peers: readonly Zod[], ...kinds: string[]): boolean =>
    peers.some((peer) => kinds.includes(kindOf(peer)));
  return new Set(
    groups
      .filter(
        (peers) =>
          has(peers, 'pipe') && has(peers, 'nullable', 'null') && peers.some(hasAnnotation),
      )
      .flat()
      .filter((peer) => kindOf(peer) === 'default' && defOf(peer).defaultValue !== null),
  );
}

/** Converts each schema that the first argument may be. */
export function convertEach(
  machine: Machine,
  call: Call,
  convertOne: (schema: Value) => Value,
): Value {
  const choices = choicesOf(force(call.args[0]));
  return either(
    call.node,
    choices.map((one) => convertOne(readable(machine, force(one)))),
  );
}

export function convertV4(machine: Machine, schema: Value, call: Call, optionsAt: number): Value {
  const { node } = call;
  const override: Callback = (closure, strict) => (context: { jsonSchema: Schema }) => {
    const seen = fromZod(machine, context, factsOf(schema as Zod).library, node) as Members;
    machine.call(closure, { node, args: [seen] });
    // Only what changed is written back, since zod goes on working on the nested objects.
    const { jsonSchema } = context;
    const edited = strict(seen.jsonSchema) as Schema;
    for (const key of Object.keys({ ...jsonSchema, ...edited })) {
      if (!(key in edited)) delete jsonSchema[key];
      else if (JSON.stringify(edited[key]) !== JSON.stringify(jsonSchema[key]))
        jsonSchema[key] = edited[key];
    }
  };
  return convert(
    machine,
    schema,
    call,
    optionsAt,
    { override, unrepresentable: forward(machine, schema, node) },
    toJsonSchema,
  );
}

export function convertV3(machine: Machine, schema: Value, call: Call): Value {
  const { zodToJsonSchema } = loadZodToJsonSchema();
  const postProcess = forward(machine, schema, call.node, 2);
  return convert(machine, schema, call, 1, { postProcess }, zodToJsonSchema);
}

/** A callback that takes `count` of zod's arguments and returns data. */
function forward(machine: Machine, schema: Value, node: TS.Node, count = 1): Callback {
  return (closure, strict) =>
    (...given: unknown[]) => {
      const { library } = factsOf(schema as Zod);
      const args = given
        .slice(0, count)
        .map((argument) => fromZod(machine, argument, library, node));
      return strict(machine.call(closure, { node, args }));
    };
}
