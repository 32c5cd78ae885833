import { append } from '../collections.js';
import { appendPointer } from '../analyze/pointer.js';
import type { Position } from '../analyze/positions.js';
import { formatPath } from '../analyze/routes.js';
import { isObject, own, type Pointer, type Schema } from '../analyze/schema.js';
import { becomesOptional, hasStep, Refused, type Target } from './context.js';
import { isMovable } from './identifiers.js';
import { narrow, type Link, type Rebuilding } from './link.js';
import { isClosing } from './merge.js';
import { rebuildLeaf } from './rebuild-leaf.js';
import { rebuildParent } from './rebuild-parent.js';
import { unrequire } from './relax.js';
import { ANY, TYPE, typesAt } from './value-types.js';

/**
 * Gives each target a chain of `properties` from the root, and changes nothing off those chains.
 * Returns the pointers, in the draft, of the annotations that then work.
 *
 *     { "properties": { "site": { "$ref": "#/$defs/Site" } }, "$defs": { "Site": … } }
 *     { "properties": { "site": { "properties": { "zone": SITE } } }, "$defs": { "Site": … } }
 *     // returns /properties/site/properties/zone
 */
export function rebuild(rebuilding: Rebuilding, targets: readonly Target[]): Set<Pointer> {
  const { graph, draft, root } = rebuilding;
  const leaves = new Set<Pointer>();

  const visit = (link: Link, below: readonly Target[]): Schema => {
    const byName = new Map<string, Target[]>();
    for (const target of below) {
      const name = target.header.path[link.argument.path.length];
      if (name !== undefined) append(byName, name, target);
    }
    const leaf = below.find(({ argument }) => argument === link.argument);
    if (leaf) {
      if (byName.size > 0) refuse(link, 'it is also annotated as a whole');
      leaves.add(link.pointer);
      return rebuildLeaf(rebuilding, link, leaf);
    }

    const schema = rebuildParent(rebuilding, link, below);
    if (byName.size === 0) return schema;
    if (schema.properties === undefined) draft.set(schema, 'properties', {});
    if (!isObject(schema.properties)) refuse(link, 'its properties are not an object');
    const properties = draft.open(schema, 'properties');
    const optional = new Set<unknown>();
    for (const [name, group] of byName) {
      const child = childLink(rebuilding, link, schema, name, group);
      draft.set(properties, name, visit(child, group));
      if (group.some((each) => each.argument === child.argument && becomesOptional(each))) {
        optional.add(name);
      }
    }
    if (optional.size > 0) {
      unrequire(draft, schema, optional);
      narrow(rebuilding, link);
    }
    dropNullDefaults(rebuilding, link, schema, below);
    return schema;
  };

  if (targets.length > 0 || rebuilding.options.listed) {
    draft.root = visit(
      { argument: root, pointer: '', position: graph.root, resource: graph.root, above: undefined },
      targets,
    );
  }
  return leaves;
}

function childLink(
  rebuilding: Rebuilding,
  link: Link,
  schema: Schema,
  name: string,
  targets: readonly Target[],
): Link {
  const pointer = appendPointer(`${link.pointer}/properties`, name);
  const argument = link.argument.child(name);
  const leaf = targets.find((target) => target.argument === argument);
  const position = declaration(rebuilding, link, schema, name, leaf);
  // A copy loses its `$id`, so only a schema that stays in place can open a resource.
  const opens =
    position?.pointer === pointer && rebuilding.graph.resources.of(position) === position;
  const resource = opens ? position : link.resource;
  return { argument, pointer, position, resource, above: link };
}

/** The schema, as read, that `name` has in `schema`. Undefined if it has to be restated there. */
function declaration(
  { graph, draft }: Rebuilding,
  link: Link,
  schema: Schema,
  name: string,
  leaf: Target | undefined,
): Position | undefined {
  const properties = draft.open(schema, 'properties');
  const declared = own(properties, name);
  const origin = draft.ofMember(properties, name);
  if (isObject(declared) && origin !== undefined) return graph.positions.get(origin);
  if (declared === true) return undefined;
  if (declared !== undefined) refuse(link, `it forbids ${name}`, name);

  if (isClosing(schema.additionalProperties)) {
    // A leaf that is declared here starts as a copy of the schema that applied to it.
    const applied = graph.positions.get(draft.ofMember(schema, 'additionalProperties') ?? '-');
    const isCopyable =
      applied && schema.patternProperties === undefined && isMovable(graph, applied, link.resource);
    if (isCopyable && leaf && TYPE[leaf.header.type] & typesAt(graph, applied)) return applied;
    refuse(link, `its additionalProperties would stop applying to ${name}`, name);
  }
  // Where the composition gives the property a type, it has already evaluated it.
  if (isClosing(schema.unevaluatedProperties) && typesAt(graph, link.position, [name]) === ANY) {
    refuse(link, `its unevaluatedProperties would stop applying to ${name}`, name);
  }
  return undefined;
}

function refuse({ argument: { path }, position }: Link, cause: string, name?: string): never {
  const reason = `The annotated property cannot be declared directly in ${formatPath(path)}, because ${cause}.`;
  const remedy = 'Write that object as one schema, with the property in its properties.';
  const refusal = { pointer: position?.pointer ?? '', reason, remedy };
  throw new Refused(refusal, name === undefined ? path : [...path, name]);
}

/** A parent's default must not go on offering the null that an argument below it has lost. */
function dropNullDefaults(
  { draft, host }: Rebuilding,
  link: Link,
  schema: Schema,
  targets: readonly Target[],
): void {
  if (host.generated || !isObject(schema.default)) return;
  for (const target of targets) {
    const keys = ['default', ...target.header.path.slice(link.argument.path.length)];
    if (!hasStep(target, 'collapse-null') || keys.reduce<unknown>(own, schema) !== null) continue;
    const last = keys.pop() ?? '';
    delete keys.reduce((container, key) => draft.open(container, key), schema)[last];
  }
}
