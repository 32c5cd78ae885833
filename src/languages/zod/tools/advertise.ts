import { isObject, type Schema } from '../../../analyze/schema.js';
import { JSON_HOST, plan } from '../../../rewrite/plan.js';
import type { FixOptions, Host } from '../../../rewrite/types.js';
import { asUnknown, readable } from '../builders/arguments.js';
import { build } from '../builders/build.js';
import { conversionOf, type Conversion } from '../builders/conversions.js';
import { emit, toJsonSchema } from '../builders/convert.js';
import { loadZod, loadZodToJsonSchema } from '../builders/library.js';
import { factsOf, isZod, kindOf, type Zod } from '../builders/model.js';
import { findUnrepresentable, type Unrepresentable } from '../builders/unrepresentable.js';
import { exactData } from '../evaluate/containers.js';
import type { Machine } from '../evaluate/machine.js';
import {
  containerOf,
  force,
  isRecord,
  Unknown,
  unreadable,
  type Members,
  type Value,
} from '../evaluate/values.js';
import { memoizeWeakly } from '../../../memo.js';
import { isBefore } from '../project/versions.js';
import { fileOf, type TS } from '../syntax.js';
import { isValidating, isWrapper } from './callees.js';
import { readLiteral } from './literal.js';
import type { Seen } from './observer.js';
import { isJsonSchema, isRawShape } from './parts.js';
import type { Dialect } from './registration.js';

/** The JSON Schema that clients get, and what it is made from. */
export interface Advertised {
  readonly schema: Schema;
  readonly host: Host;
  readonly root?: Zod;
  /** Whether `root` was made of a raw shape, and so has no expression of its own. */
  readonly isRaw?: boolean;
  readonly conversion?: Conversion | undefined;
  readonly literal?: Members;
  /** Whether `reachable` has already rewritten it. */
  readonly isWrapped?: boolean;
  /** Why every annotation is left out, if it is. */
  readonly blackout?: string | undefined;
  /** Why the framework fails to list it, if it does. */
  readonly unlistable?: Unrepresentable | undefined;
}

export interface Request {
  readonly machine: Machine;
  readonly seen: Seen;
  readonly dialect: Dialect;
  readonly io: 'input' | 'output';
  readonly node: TS.Node;
}

const GENERATED: Host = { generated: true, validates: false };
const ZOD_3 = 'McpServer 2.x cannot convert a schema of zod 3. Build it with zod 4.2 or later.';
const EMPTY = { type: 'object', properties: {} };

export function advertise(request: Request, given: Value): Advertised | Unknown {
  const { machine, seen, node } = request;
  const value = readable(machine, force(given));
  if (value === undefined) return { schema: EMPTY, host: JSON_HOST };
  if (isZod(value)) return advertiseZod(request, value);
  if (!isRecord(value)) return advertiseWrapped(request, asUnknown(value, node));

  if ('~standard' in value) {
    const reason = 'is a schema of a library other than zod, which is not read';
    return unreadable(node, [value], reason);
  }
  const isShape =
    isRawShape(value) ||
    (!isJsonSchema(value) && Object.values(value).every((one) => force(one) instanceof Unknown));
  if (isShape) return advertiseShape(request, value);
  const schema = readLiteral(machine, value);
  if (schema instanceof Unknown) return schema;
  const conversion = conversionOf(value);
  const host = { generated: conversion !== undefined, validates: validatedIn(seen).has(value) };
  return conversion
    ? { schema, host, root: conversion.schema, conversion, unlistable: conversion.unlistable }
    : { schema, host, literal: value };
}

function advertiseShape(request: Request, shape: Members): Advertised | Unknown {
  const { machine, node } = request;
  const member = Object.values(shape).map(force).find(isZod);
  if (!member && Object.keys(shape).length + containerOf(shape)!.gaps.length === 0)
    return { schema: EMPTY, host: JSON_HOST };
  const library = member ? factsOf(member).library : loadZod('zod', fileOf(node), machine.project);
  const builder = { library, owner: library.api, name: 'object', roles: ['shape' as const] };
  const root = build(machine, builder, { node, args: [shape], argNodes: [node] });
  const advertised = isZod(root) ? advertiseZod(request, root) : asUnknown(root, node);
  return advertised instanceof Unknown ? advertised : { ...advertised, isRaw: true };
}

function advertiseWrapped(request: Request, value: Unknown): Advertised | Unknown {
  const { machine, seen, node } = request;
  const { callee, args = [], argNodes } = seen.calls.get(value) ?? {};
  if (!callee || !isWrapper(callee)) return value;
  const isReachable = callee.name === 'reachable';

  const inner = advertise(
    { ...request, node: argNodes?.[0] ?? node, ...(isReachable && { dialect: 'sdk2' }) },
    args[0],
  );
  if (inner instanceof Unknown) return inner;
  if (!isReachable) return { ...inner, host: { ...inner.host, validates: true } };
  const options = exactData(machine, args[1] ?? undefined, node);
  if (!options) return asUnknown(force(args[1]), node);
  const planned = plan(inner.schema, (options.data ?? {}) as FixOptions, JSON_HOST);
  return {
    ...inner,
    schema: planned.kind === 'fix' ? planned.schema : inner.schema,
    isWrapped: true,
  };
}

/** What the program hands to a JSON Schema validator. */
const validatedIn = memoizeWeakly(({ calls }: Seen): ReadonlySet<Value> => {
  const compiling = [...calls.values()].filter(({ callee }) => isValidating(callee));
  return new Set(compiling.flatMap(({ args }) => args));
});

function advertiseZod({ machine, dialect, io, node }: Request, root: Zod): Advertised | Unknown {
  const { library } = factsOf(root);
  let blackout: string | undefined;
  if (dialect === 'sdk1' && kindOf(root) !== 'object') {
    blackout =
      'the 1.x SDK lists an empty schema for anything but a plain z.object(). Register an object, or move to the 2.x SDK';
  } else if (dialect === 'sdk2' && library.style !== 'v3' && isBefore(library.version, '4.1.13')) {
    blackout = `McpServer 2.x cannot see the metadata of zod ${library.version}. Upgrade zod to 4.2 or later`;
  }

  let unlistable: Unrepresentable | undefined;
  const schema = emit(machine, root, node, () => {
    if (blackout && dialect === 'sdk1') return EMPTY;
    if (library.style === 'v3') {
      if (dialect === 'sdk2') unlistable = { message: ZOD_3, node: factsOf(root).made?.call.node };
      const options = dialect === 'fastmcp' ? {} : { strictUnions: true, pipeStrategy: io };
      return loadZodToJsonSchema().zodToJsonSchema(root, options);
    }
    // fastmcp goes by the Standard JSON Schema interface where there is one, and else by zod's defaults.
    const isStandard = 'jsonSchema' in (Reflect.get(root, '~standard') as object);
    const options = {
      target: dialect === 'sdk2' ? 'draft-2020-12' : 'draft-7',
      io: dialect !== 'fastmcp' ? io : isStandard ? 'input' : 'output',
      ...(blackout && { metadata: (library.api.registry as () => unknown)() }),
    };
    unlistable = findUnrepresentable(root, options.io === 'output', () =>
      toJsonSchema(root, options),
    );
    return toJsonSchema(root, { ...options, unrepresentable: 'any' });
  });
  if (schema instanceof Unknown) return schema;
  const listed =
    io === 'output'
      ? schema
      : dialect === 'fastmcp'
        ? closed(schema)
        : { type: 'object', ...schema };
  return { schema: listed, host: GENERATED, root, blackout, unlistable };
}

/** fastmcp closes the root, and each object that it reaches through `properties`. */
function closed(schema: Schema): Schema {
  const close = ([key, child]: [string, unknown]): [string, unknown] => [
    key,
    isObject(child) && child.type === 'object' ? closed(child) : child,
  ];
  const { properties } = schema;
  return {
    ...schema,
    additionalProperties: false,
    ...(isObject(properties) && {
      properties: Object.fromEntries(Object.entries(properties).map(close)),
    }),
  };
}
