import type { Position } from '../analyze/positions.js';
import { formatPath } from '../analyze/routes.js';
import { listOf, type Schema } from '../analyze/schema.js';
import { otherDefault, presenceOf } from './arguments.js';
import { becomesOptional, type Target } from './context.js';
import type { Flat } from './flatten.js';
import { declareType, exactStep, flattenLink, narrow, type Link, type Rebuilding } from './link.js';
import { IN_PLACE } from './merge.js';
import { TYPE, typesAt } from './value-types.js';

/** The schema of an object on the way to `targets`, before its properties are rebuilt. */
export function rebuildParent(
  rebuilding: Rebuilding,
  link: Link,
  targets: readonly Target[],
): Schema {
  const { graph, draft, steps, host, options } = rebuilding;
  const { argument, position } = link;
  // Clients reject a whole tool list for one root that does not say that it is an object.
  const needsType = !argument.parent && (!host.generated || options.listed === true);
  const hasPlainType = needsType
    ? typeof position?.schema.type === 'string'
    : !Array.isArray(position?.schema.type);
  if (position && hasPlainType && graph.compositionsOf(position).members.length === 0) {
    return draft.copy(position.schema, position.pointer);
  }

  const where = formatPath(argument.path);
  // The arguments of a call are always an object.
  const types = argument.parent ? typesAt(graph, graph.root, argument.path) : TYPE.object;
  const nullable = (types & TYPE.null) !== 0;
  const dropsNull = !nullable || mayCollapse(rebuilding, link);

  const wants = (member: Position): boolean =>
    targets.some(({ leads }) => leads(member, argument.path.length));
  // A `required` that has to change must come out of the union, although the null stays.
  const opened =
    !dropsNull && targets.some(becomesOptional) && flattenLink(rebuilding, link, wants, 'drop');
  const besideNull = opened && opened.collapsed && isPlainObject(opened);
  const flat = besideNull
    ? opened
    : flattenLink(rebuilding, link, wants, dropsNull ? 'drop' : 'keep');

  const schema = draft.object(flat.members, position?.pointer);
  let collapsed = flat.collapsed && !besideNull;
  steps.push(...flat.steps);

  if (besideNull) {
    splitTypes(rebuilding, schema, ['object', 'null']);
    steps.push(exactStep(link, 'restate', `declare the properties of ${where} beside its null`));
  } else if (Array.isArray(schema.type) || !position || (needsType && schema.type === undefined)) {
    if ((dropsNull && position ? types & ~TYPE.null : types) === TYPE.object) {
      collapsed ||= nullable;
      declareType(rebuilding, link, schema, 'object');
      if (position && !collapsed)
        steps.push(exactStep(link, 'declare-type', `declare ${where} an object`));
    } else if (position) {
      splitTypes(rebuilding, schema, listOf(schema.type));
      steps.push(exactStep(link, 'split-types', `spell the type array of ${where} as anyOf`));
    }
  }

  if (collapsed) {
    narrow(rebuilding, link, ~TYPE.null);
    if (nullable && schema.default === null) delete schema.default;
    if (nullable) {
      const { pointer, path, kind, message } = exactStep(
        link,
        'collapse-null',
        `collapse nullable ${where} to object`,
      );
      const cost = `The schema no longer offers null for ${where}: callers leave it out instead.`;
      steps.push({ kind, level: 'default', pointer, path, message, cost });
    } else steps.push(exactStep(link, 'unwrap', `unwrap the union at ${where}`));
  }

  const kept = flat.left.find(({ member }) => wants(member));
  if (kept) {
    const paths = targets
      .filter((target) => !target.settled)
      .map(({ header }) => formatPath(header.path));
    const message = `restate ${paths.join(', ')} beside ${kept.keyword} at ${where}`;
    if (paths.length > 0) steps.push(exactStep(link, 'restate', message));
  }
  return schema;
}

/** Restating keeps a parent's null at no cost, so it is given up only where nothing needs it. */
function mayCollapse({ graph, options, host }: Rebuilding, { argument }: Link): boolean {
  if (options.exact || host.generated || host.validates) return false;
  return presenceOf(argument) === 'optional' && otherDefault(graph, argument) === undefined;
}

/** Whether only its `type` keeps a schema from accepting null. */
function isPlainObject({ members }: Flat): boolean {
  const others = [...IN_PLACE, 'enum', 'const', 'not'];
  return members.get('type')?.value === 'object' && !others.some((key) => members.has(key));
}

/** Some clients send no header at all once they meet a type array. */
function splitTypes({ draft }: Rebuilding, schema: Schema, names: readonly unknown[]): void {
  const all = new Set(schema.nullable === true ? [...names, 'null'] : names);
  const anyOf = [...all].map((type) => ({ type }));
  delete schema.type;
  delete schema.nullable;
  if (schema.anyOf === undefined) draft.set(schema, 'anyOf', anyOf);
  else if (!Array.isArray(schema.allOf)) draft.set(schema, 'allOf', [{ anyOf }]);
  else draft.set(draft.open(schema, 'allOf'), String(schema.allOf.length), { anyOf });
}
