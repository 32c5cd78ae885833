import { quote } from '../analyze/finding.js';
import { enclosing } from '../analyze/catalog.js';
import type { Graph } from '../analyze/graph.js';
import type { Position } from '../analyze/positions.js';
import { formatPath } from '../analyze/routes.js';
import { headerKey, keyOfName } from '../analyze/rules/unique.js';
import { ANNOTATION, own, type Pointer } from '../analyze/schema.js';
import { isDefinitionsKeyword } from '../analyze/walk.js';
import type { Target } from './context.js';
import { nameOf } from './flatten.js';
import type { Rebuilding } from './link.js';
import type { Step } from './types.js';

/** Removes every annotation but the `leaves`, and the definitions that the fix left unused. */
export function removeLeftovers(
  rebuilding: Rebuilding,
  graph: Graph,
  targets: readonly Target[],
  leaves: ReadonlySet<Pointer>,
): void {
  const { graph: before, draft, routes, steps } = rebuilding;
  const wasNeeded = needed(before, [before.root]);
  const asRead = ({ pointer }: Position): Position | undefined =>
    before.positions.get(draft.originAt(pointer) ?? '-');
  // A definition that nothing used before is the author's to keep, with all that it refers to.
  // So is one under a keyword of the author's own, which other readers may depend on.
  const spare = [...graph.definitions].filter((definition) => {
    const old = asRead(definition);
    return !old || !wasNeeded.has(old) || !isDefinitionsKeyword(definition.keyword);
  });
  const isNeeded = needed(graph, [graph.root, ...spare, ...namedByExtensions(graph)]);
  const orphans = new Set([...graph.definitions].filter((each) => !isNeeded.has(each)));
  const isGone = (at: Position | undefined): boolean =>
    at !== undefined && (orphans.has(at) || isGone(at.parent));

  // The leftovers of a header that is renamed go as those of any other.
  const byKey = new Map<unknown, Target>([
    ...targets.map((target) => [headerKey(target.site), target] as const),
    ...targets.map((target) => [keyOfName(target.header.name), target] as const),
  ]);
  for (const site of graph.sites) {
    if (leaves.has(site.pointer) || isGone(site)) continue;
    const old = before.positions.get(
      draft.originAt(`${site.pointer}/${ANNOTATION}`)?.slice(0, -ANNOTATION.length - 1) ?? '-',
    );
    const target = byKey.get(headerKey(site));
    if (old && target && routes.isUsed(old)) steps.push(removal(old, target));
    delete draft.openAt(site.pointer)[ANNOTATION];
  }

  for (const orphan of orphans) {
    if (isGone(orphan.parent)) continue;
    if (draft.originAt(orphan.pointer) === orphan.pointer) {
      const message = `remove the definition ${nameOf(orphan)}, which is no longer used`;
      steps.push({ kind: 'remove-definition', level: 'exact', pointer: orphan.pointer, message });
    }
    const holder = draft.openAt(orphan.parent?.pointer ?? '');
    const keyword = orphan.keyword ?? '';
    delete draft.open(holder, keyword)[String(orphan.key)];
    if (Object.keys(draft.open(holder, keyword)).length === 0) delete holder[keyword];
  }
}

/** What `roots` use, and what has to stay because it is written around that. */
function needed(graph: Graph, roots: readonly Position[]): Set<Position> {
  const found = new Set(roots);
  for (const position of found) {
    for (const { to } of graph.skeleton.get(position) ?? []) found.add(to);
    if (position.parent) found.add(position.parent);
    const holder = holderOfBoolean(graph, position);
    if (holder) found.add(holder);
  }
  return found;
}

/** The schemas that a `$ref` under an extension keyword names. Its readers will look for them. */
function namedByExtensions({ positions, resources }: Graph): Position[] {
  const found: Position[] = [];
  const search = (value: unknown, from: Position): void => {
    if (typeof value !== 'object' || value === null) return;
    const uri = own(value, '$ref');
    const target = typeof uri === 'string' && positions.get(resources.resolve(from, uri) ?? '-');
    if (target) found.push(target);
    for (const member of Object.values(value)) search(member, from);
  };
  for (const position of positions.values()) {
    for (const key in position.schema)
      if (key.startsWith('x-')) search(position.schema[key], position);
  }
  return found;
}

/** A boolean schema has no position, so a reference to one keeps the schema around it. */
function holderOfBoolean(graph: Graph, position: Position): Position | undefined {
  if (position.schema.$ref === undefined) return undefined;
  const reference = graph.references.get(`${position.pointer}/$ref`);
  if (typeof reference?.target !== 'boolean') return undefined;
  return enclosing(graph.positions, reference.targetPointer ?? '') ?? graph.root;
}

function removal(site: Position, { header, chosen }: Target): Step {
  const name = quote(site.schema[ANNOTATION]);
  const where = formatPath(header.path);
  const from = `remove ${name} from #${site.pointer}`;
  if (!chosen) {
    const message = `${from}: only ${where} carries the header`;
    return { kind: 'remove-shared', level: 'exact', pointer: site.pointer, message };
  }
  const cost = `The other arguments that had ${name} send no header.`;
  return {
    kind: 'remove-unkept',
    level: 'default',
    pointer: site.pointer,
    message: `${from}: ${where} was chosen to carry it`,
    cost,
  };
}
