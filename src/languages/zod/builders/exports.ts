import { append } from '../../../collections.js';
import { partOf } from '../evaluate/containers.js';
import type { Machine } from '../evaluate/machine.js';
import { IS_INSTANCE } from '../evaluate/operators.js';
import {
  computed,
  force,
  Namespace,
  Native,
  unreadable,
  Unknown,
  type Value,
} from '../evaluate/values.js';
import { fileOf, type TS } from '../syntax.js';
import { build } from './build.js';
import { convertEach, convertV3, convertV4 } from './convert.js';
import { Sealed } from './exchange.js';
import { loadZod, loadZodToJsonSchema } from './library.js';
import { isZod, type Library, type Registry } from './model.js';
import { registryValue } from './registries.js';
import { missing } from './schema-members.js';
import { FUNCTIONS, PARSERS } from './signatures.js';
import { traceOf } from './trace.js';
import { typeBox, TYPEBOX } from './typebox.js';

const ZOD = /^zod(?:\/(?:v3|v4|mini|v4-mini|v4\/mini|v4\/core))?$/;

/** What a module that the evaluator knows exports. Any other stays `outside`. */
export function libraryExports(
  machine: Machine,
  specifier: string,
  node: TS.Node,
  outside: Unknown,
): Value {
  if (ZOD.test(specifier)) {
    const library = loadZod(specifier.replace('/core', ''), fileOf(node), machine.project);
    return builders(machine, library, library.api);
  }
  if (TYPEBOX.test(specifier))
    return typeBox(machine, new Unknown({ ...outside.cause, isBlind: false }));
  // Node's modules read files and the network, which is where a schema can come from. An SDK adds none.
  if (specifier.includes('modelcontextprotocol'))
    return new Unknown({ ...outside.cause, isBlind: false });
  if (specifier !== 'zod-to-json-schema') return outside;
  return new Namespace((name) => {
    if (name === 'default' || name === 'zodToJsonSchema')
      return new Native((call) =>
        convertEach(machine, call, (schema) => convertV3(machine, schema, call)),
      );
    return name === 'jsonDescription'
      ? new Sealed(loadZodToJsonSchema()[name])
      : partOf(outside, name);
  });
}

const namespaces = new WeakSet<object>();

/** Whether a value is `z`, so that code which refers to it may build schemas. */
export function isZodItself(value: Value): boolean {
  return namespaces.has(value as object);
}

function builders(machine: Machine, library: Library, owner: Library['api']): Namespace {
  const self: Namespace = new Namespace(
    (name, node) => {
      if (name === 'z' || name === 'default' || name === 'core') return self;
      if (name === 'then') return undefined;
      if (!Object.hasOwn(owner, name)) return missing(library, name, node, []);
      const found = owner[name];
      if (name === 'coerce' || name === 'iso')
        return builders(machine, library, found as Library['api']);
      if (name === 'globalRegistry') return registryValue(machine, found as Registry, library);
      if (name === 'registry')
        return new Native(() => registryValue(machine, (found as () => Registry)(), library));
      if (name === 'toJSONSchema')
        return new Native((call) =>
          convertEach(machine, call, (schema) => convertV4(machine, schema, call, 1)),
        );
      if (PARSERS.test(name)) {
        return new Native((call) => {
          const schema = force(call.args[0]);
          if (isZod(schema)) append(traceOf(machine).parsed, schema, call.node);
          return unreadable(call.node);
        });
      }
      if (/^Zod[A-Z]/.test(name) && typeof found === 'function') {
        const test = new Native(({ args: [value] }) => isZod(value) && value instanceof found);
        return new Namespace((key) => (key === IS_INSTANCE ? test : computed(node)));
      }
      const roles = FUNCTIONS.get(name);
      if (!roles) return computed(node, [], "is not one of zod's builders");
      return new Native((call) => build(machine, { library, owner, name, roles }, call));
    },
    () => Object.keys(owner),
  );
  namespaces.add(self);
  return self;
}
