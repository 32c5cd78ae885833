import { formatPath } from '../analyze/routes.js';
import { unsafeLiterals } from '../analyze/rules/safe-integer.js';
import { ANNOTATION, listOf, type Schema } from '../analyze/schema.js';
import { hasStep, isNew, type Target } from './context.js';
import type { Flat } from './flatten.js';
import { declareType, exactStep, flattenLink, narrow, type Link, type Rebuilding } from './link.js';
import { TYPE, typesAt } from './value-types.js';

/** The annotated property itself, with one permitted type. */
export function rebuildLeaf(rebuilding: Rebuilding, link: Link, target: Target): Schema {
  const { draft, steps } = rebuilding;
  const { header } = target;
  const flat = flattenLink(rebuilding, link, () => !target.settled, 'forbid');
  const typed = flat.members.has('type');
  const members = typed
    ? flat.members
    : new Map([['type', { value: header.type, origin: undefined }], ...flat.members]);
  const schema = draft.object(members, link.position?.pointer);

  steps.push(...flat.steps);
  if (link.position && !target.settled) steps.push(...exactSteps(link, target, flat));
  steps.push(...target.steps);

  if (schema[ANNOTATION] !== header.name) {
    const [site] = header.sites;
    const origin = site === undefined || ANNOTATION in schema ? undefined : `${site}/${ANNOTATION}`;
    draft.set(schema, ANNOTATION, header.name, origin);
  }
  // Whatever else refers to this argument, or to an object around it, must not get its new header.
  if (isNew(target))
    for (let at = link; at.above; at = at.above) rebuilding.narrowed.add(at.pointer);
  if (!target.settled) {
    declareType(rebuilding, link, schema, header.type);
    removeNull(rebuilding, schema, flat, target);
    // Validators that know OpenAPI's `nullable` let null past the old type, so they must here.
    const nullable = link.argument.positions.some((at) => at.schema.nullable === true);
    if (nullable && !typed && !hasStep(target, 'collapse-null'))
      draft.set(schema, 'nullable', true);
  }
  if (hasStep(target, 'clamp')) clamp(rebuilding, link, schema);
  return schema;
}

function exactSteps(link: Link, target: Target, flat: Flat): Rebuilding['steps'] {
  const { header, site, leads } = target;
  const where = formatPath(header.path);
  const kept = flat.left.find(({ member }) => leads(member, header.path.length));
  if (kept && flat.members.get(ANNOTATION)?.value !== site.schema[ANNOTATION]) {
    return [
      exactStep(link, 'restate', `restate ${where} as ${header.type} beside ${kept.keyword}`),
    ];
  }
  const collapses = hasStep(target, 'collapse-null');
  const type = flat.members.get('type')?.value;
  if (type !== header.type && !(collapses && listOf(type).includes(header.type))) {
    return [exactStep(link, 'declare-type', `declare the type of ${where} as ${header.type}`)];
  }
  return flat.collapsed && !collapses
    ? [exactStep(link, 'unwrap', `unwrap the union at ${where}`)]
    : [];
}

/** The declared type already rules null out. What still mentions it would only mislead. */
function removeNull(
  { graph, draft, host }: Rebuilding,
  schema: Schema,
  flat: Flat,
  target: Target,
): void {
  if (!hasStep(target, 'collapse-null')) return;
  for (const { keyword, isUnion, member } of flat.left) {
    if (isUnion && typesAt(graph, member) === TYPE.null)
      draft.filter(schema, keyword, (branch) => branch !== member.schema);
  }
  draft.filter(schema, 'enum', (value) => value !== null);
  if (!host.generated && schema.default === null) delete schema.default;
  if (hasStep(target, 'default-null')) draft.set(schema, 'default', schema.default ?? null);
}

function clamp(rebuilding: Rebuilding, link: Link, schema: Schema): void {
  const literals = link.argument.positions.flatMap((at) => unsafeLiterals(at.schema));
  for (const { keyword, value } of literals) {
    const own = schema[keyword];
    if (typeof own === 'number' && Math.abs(own) <= Number.MAX_SAFE_INTEGER) continue;
    if (keyword !== 'minimum' && keyword !== 'maximum') continue;
    rebuilding.draft.set(schema, keyword, Math.sign(value) * Number.MAX_SAFE_INTEGER);
  }
  narrow(rebuilding, link);
}
