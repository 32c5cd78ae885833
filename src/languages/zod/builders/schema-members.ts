import { append } from '../../../collections.js';
import { spend } from '../evaluate/limits.js';
import { newRecord, type Machine } from '../evaluate/machine.js';
import {
  computed,
  containerOf,
  force,
  Namespace,
  Native,
  Unknown,
  unreadable,
  type Value,
} from '../evaluate/values.js';
import type { TS } from '../syntax.js';
import { attempt, build } from './build.js';
import { convertV4 } from './convert.js';
import { fromZod } from './exchange.js';
import { provenance } from './ingredients.js';
import { defOf, edgesOf, factsOf, kindOf, variantsOf, type Library, type Zod } from './model.js';
import { register } from './registries.js';
import { METHODS, PARSERS } from './signatures.js';
import { traceOf } from './trace.js';

const DATA = new Set(
  'options enum Enum Values element keyType valueType in out value description type schema'.split(
    ' ',
  ),
);

export function schemaMember(machine: Machine, schema: Zod, name: string, node: TS.Node): Value {
  const { library } = factsOf(schema);
  const read = (get: () => unknown): Value =>
    attempt(node, [schema], library, () => fromZod(machine, get(), library, node));

  if (name === 'shape')
    return kindOf(schema) === 'object' ? shapeValue(machine, schema, node) : undefined;
  if (name === 'def' || name === '_def')
    return name in schema ? read(() => defOf(schema)) : undefined;
  if (name === '_zod') {
    return (
      schema._zod &&
      new Namespace((key) => (key === 'def' ? read(() => defOf(schema)) : computed(node, [schema])))
    );
  }
  if (DATA.has(name)) return read(() => Reflect.get(schema, name));
  if (name === 'then') return undefined;
  if (!(name in schema)) {
    return name in Object.prototype || !METHODS.has(name)
      ? undefined
      : missing(library, name, node, [schema]);
  }

  if (PARSERS.test(name)) {
    append(traceOf(machine).parsed, schema, node);
    return new Native((call) => unreadable(call.node));
  }
  if (name === 'toJSONSchema') return new Native((call) => convertV4(machine, schema, call, 0));
  if (name === 'apply')
    return new Native((call) =>
      machine.call(call.args[0], { ...call, args: [schema], argNodes: [], self: undefined }),
    );
  if (name === 'register') {
    return new Native((call) => {
      register(machine, schema, force(call.args[0]), call);
      return schema;
    });
  }
  const roles = METHODS.get(name);
  if (!roles) return computed(node, [schema], "is not one of zod's builders");
  return new Native((call) => build(machine, { library, owner: schema, name, roles }, call));
}

/** What stands for a function or a method that this zod does not have. */
export function missing(
  { style, version }: Library,
  name: string,
  node: TS.Node,
  holds: readonly Value[],
): Unknown {
  if (style !== 'v3' || !['meta', 'register', 'globalRegistry'].includes(name))
    return computed(node, holds, `is not in zod ${version}`);
  const reason = `needs zod 4, and this is zod ${version}, so the server throws as it starts`;
  const remedy = "Upgrade zod to 4.2 or later, and import from 'zod' or 'zod/v4'.";
  return new Unknown({ node, reason, remedy, isBlind: false }, holds, name);
}

/** `schema.shape`, whose members still know where they were written. */
function shapeValue(machine: Machine, schema: Zod, node: TS.Node): Value {
  const shape = newRecord(machine, node);
  const { origins, gaps, sources } = containerOf(shape)!;
  sources.push(schema);
  gaps.push(
    ...variantsOf(schema)
      .flatMap((variant) => factsOf(variant).doubts)
      .map(({ cause }) => cause),
  );
  for (const edge of edgesOf(schema).filter(({ kind }) => kind === 'property')) {
    spend(machine, 1 / 8);
    shape[edge.key!] = factsOf(edge.child).standsFor ?? edge.child;
    const { written } = provenance(schema, edge);
    if (written?.node && written.schema === edge.child) {
      origins.set(edge.key!, { node: written.node, spreads: written.spreads ?? [] });
    }
  }
  return shape;
}
