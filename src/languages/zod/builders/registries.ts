import { ANNOTATION } from '../../../analyze/schema.js';
import { outdateSearches, type Machine } from '../evaluate/machine.js';
import {
  computed,
  force,
  isRecord,
  Namespace,
  Native,
  type Call,
  type Value,
} from '../evaluate/values.js';
import { asUnknown, toArgument } from './arguments.js';
import { startBuilding } from './build.js';
import { fromZod } from './exchange.js';
import { factsOf, isZod, type Library, type Registry } from './model.js';

const registries = new WeakMap<object, Registry>();

export function registryOf(value: Value): Registry | undefined {
  return registries.get(value as object);
}

/** `z.globalRegistry`, or what `z.registry()` gives. */
export function registryValue(machine: Machine, registry: Registry, library: Library): Namespace {
  const value: Namespace = new Namespace((name, node) => {
    if (name === 'add') {
      return new Native((call) => {
        register(machine, force(call.args[0]), value, call);
        return value;
      });
    }
    if (name !== 'get') return computed(node);
    return new Native(({ args }) => {
      const schema = force(args[0]);
      return isZod(schema)
        ? fromZod(machine, registry.get(schema), library, node)
        : computed(node, args);
    });
  });
  registries.set(value, registry);
  return value;
}

/** Carries out `schema.register(registry, meta)` or `registry.add(schema, meta)`. */
export function register(machine: Machine, schema: Value, target: Value, call: Call): void {
  if (!isZod(schema)) return;
  outdateSearches(machine);
  const { library, attachments, doubts } = factsOf(schema);
  const registry = registryOf(target);
  const meta = force(call.args[1]);
  const building = startBuilding(machine, library, 'register', call);
  const data =
    meta === undefined ? undefined : toArgument(building, 'meta', meta, call.argNodes?.[1]);
  if (!registry) {
    // A registry that cannot be read may be the global one.
    const cause = asUnknown(target, call.node);
    doubts.push({
      cause,
      mayAnnotate: () => isRecord(meta) && ('id' in meta || ANNOTATION in meta),
      holdsAnnotation: () => isRecord(meta) && ANNOTATION in meta,
    });
    return;
  }
  registry._idmap.clear();
  registry.add(schema, data);
  doubts.push(...building.doubts);
  const via = registry === library.registry ? 'registry' : 'other-registry';
  if (isRecord(meta)) attachments.push({ node: call.node, meta, via });
}
