import { append } from '../../../collections.js';
import { valueAt } from '../../../analyze/pointer.js';
import {
  ANNOTATION,
  isObject,
  own,
  sameJson,
  setOwn,
  type Path,
  type Schema,
} from '../../../analyze/schema.js';
import type { Fix, PlannedHeader, StepKind } from '../../../rewrite/types.js';
import { findAttached } from '../builders/attachments.js';
import { kindOf, metaOf, type Zod } from '../builders/model.js';
import type { Machine } from '../evaluate/machine.js';
import { findObstacle, needsDefault, passesNull, type Obstacle } from './absence.js';
import {
  chainFrom,
  headerOf,
  isDirect,
  isInRecursion,
  isRecursive,
  namedIn,
  routeTo,
  topOf,
  type Usage,
  type Use,
} from './uses.js';

/**
 * What must happen to one use for zod to emit a conforming schema. Only `absent` changes what is
 * validated: the others touch metadata alone.
 */
export type Change = { readonly use: Use; readonly after?: Change | undefined } & (
  | { readonly kind: 'absent'; readonly method: 'default' | 'prefault' | 'optional' }
  /** Declare the annotated properties beside a composition or a reference. */
  | {
      readonly kind: 'restate';
      readonly properties: Schema;
      readonly isReference: boolean;
      /** For each of the leaves in `properties`, a use that has its annotation now. */
      readonly sources: Map<Schema, Use>;
    }
  /** State the leaf's type, and any bounds. */
  | { readonly kind: 'declare'; readonly keywords: Schema }
  /** Put the annotation outside the branches. `from` is a use that has it now, unless it is new. */
  | { readonly kind: 'annotate'; readonly header: string; readonly from: Use | undefined }
  | { readonly kind: 'rename'; readonly header: string }
  | { readonly kind: 'erase' }
  /** Have the schema written out, where its `id` makes it a reference. */
  | { readonly kind: 'detach' }
);

/** Whether a change writes a name that the argument did not have. */
export function isNewHeader(change: Change): boolean {
  return change.kind === 'rename' || (change.kind === 'annotate' && !change.from);
}

export interface Changes {
  readonly list: readonly Change[];
  /** Whether a reference on an annotated path comes from the options of the conversion. */
  readonly needsInlining: boolean;
  readonly obstacle: Obstacle | undefined;
}

interface Planning {
  readonly machine: Machine;
  readonly emitted: Schema;
  readonly steps: ReadonlySet<string>;
  readonly list: Change[];
  readonly restated: Map<Use, Change & { kind: 'restate' }>;
  /** The change that carries the header which each annotated use loses. */
  readonly successors: Map<Use, Change>;
  /** The annotated schemas that are also in a recursive definition below the root. */
  readonly recurring: ReadonlySet<Zod>;
  readonly kept: Set<Use>;
  readonly detached: Set<Use>;
  needsInlining: boolean;
  obstacle: Obstacle | undefined;
}

const keyOf = (tag: unknown, path: Path | undefined): string => JSON.stringify([tag, path]);
const nameOf = (use: Use): string => String(headerOf(use)).toLowerCase();

/**
 * Turns the steps of a fix, which speak of JSON Schema, into changes of the uses under one root.
 *
 *     zone: z.string().meta(H).nullable()
 *     // absent, declare and annotate on the nullable; erase on the string
 */
export function changesFor(
  machine: Machine,
  uses: readonly Use[],
  emitted: Schema,
  fix: Fix,
): Changes {
  const annotated = uses.filter((use) => headerOf(use) !== undefined && isEmitted(use));
  const planning: Planning = {
    machine,
    emitted,
    steps: new Set(fix.steps.map(({ kind, path }) => keyOf(kind, path))),
    list: [],
    restated: new Map(),
    successors: new Map(),
    recurring: new Set(annotated.filter(isInRecursion).map(({ schema }) => schema)),
    kept: new Set(),
    detached: new Set(),
    needsInlining: false,
    obstacle: undefined,
  };
  const carriers = new Map<string, Use[]>();
  for (const use of annotated) {
    const isRenamed = planning.steps.has(keyOf('rename', use.path));
    append(carriers, keyOf(isRenamed || nameOf(use), use.path), use);
  }
  for (const header of fix.headers) {
    const { name, path } = header;
    const found = carriers.get(keyOf(true, path)) ?? carriers.get(keyOf(name.toLowerCase(), path));
    const isNew = ['annotate', 'rename'].some((kind) => planning.steps.has(keyOf(kind, path)));
    const anchors =
      found ?? (isNew ? uses.filter((use) => sameJson(use.path, path) && isEmitted(use)) : []);
    if (anchors.length > 0) carry(planning, header, anchors, found ?? [], leafIn(fix.schema, path));
  }

  const { list, kept, successors } = planning;
  for (const use of annotated) {
    const above = chainFrom(topOf(use));
    const isHidden = above
      .slice(0, above.indexOf(use))
      .some((one) => kept.has(one) || isErased(one));
    const isShown = !isHidden || (namedIn(use.schema).length > 0 && !planning.detached.has(use));
    if (!kept.has(use) && isShown && findAttached(use.schema, ANNOTATION)) {
      list.push({ kind: 'erase', use, after: successors.get(use) });
    }
  }
  return planning;
}

function isEmitted(use: Use): boolean {
  return routeTo(use).every(({ edge }) => edge?.kind !== 'hidden');
}

function isErased({ schema }: Use): boolean {
  return ANNOTATION in metaOf(schema) && metaOf(schema)[ANNOTATION] === undefined;
}

function leafIn(schema: Schema, path: Path): Schema {
  return path.reduce((parent, key) => own(parent.properties, key) as Schema, schema);
}

/** `anchors` are uses of the header's argument, and `carriers` those that have the annotation now. */
function carry(
  planning: Planning,
  header: PlannedHeader,
  anchors: readonly Use[],
  carriers: readonly Use[],
  planned: Schema,
): void {
  const { list, steps, successors } = planning;
  const { path } = header;
  const has = (kind: StepKind): boolean => steps.has(keyOf(kind, path));
  const outerAt = (use: Use, depth: number): Use =>
    routeTo(use).find((one) => one.path!.length === depth)!;

  let last: Change | undefined;
  const add = (change: Change): void => void list.push((last = change));
  if (has('default-null') || has('make-optional')) {
    const declarations = [...new Set(anchors.map((one) => outerAt(one, path.length)))];
    planning.obstacle ??= findObstacle(planning.machine, declarations);
    for (const use of declarations.filter(needsDefault)) {
      const method = has('make-optional')
        ? 'optional'
        : passesNull(use.schema)
          ? 'default'
          : 'prefault';
      add({ kind: 'absent', use, method });
    }
  }
  const bounds = has('clamp') ? ['minimum', 'maximum'].filter((key) => key in planned) : [];
  const keywords = Object.fromEntries([
    ['type', header.type],
    ...bounds.map((key) => [key, planned[key]]),
  ]) as Schema;

  let json = planning.emitted;
  for (let depth = 0; ; depth++) {
    const outer = outerAt(anchors[0]!, depth);
    const chain = chainFrom(outer);
    const resolved = resolve(json, planning.emitted);
    const isLeaf = depth === path.length;
    const isReference = resolved !== json;
    const next = isLeaf ? undefined : own(resolved.properties, path[depth]!);
    const isPlain =
      isObject(next) && ['object', 'intersection'].includes(kindOf(chain.at(-1)!.schema));
    if (!isLeaf && (!isPlain || (isReference && chain.some(({ schema }) => isRecursive(schema))))) {
      const leaf = { ...keywords, [ANNOTATION]: header.name };
      const change = restate(planning, outer, path.slice(depth), leaf, last);
      if (carriers[0] && !has('rename')) change.sources.set(leaf, carriers[0]);
      for (const use of carriers) successors.set(use, change);
      if (!isPlain && isReference) detach(planning, chain);
      return;
    }
    if (isReference) detach(planning, chain);
    if (!isLeaf) {
      json = next as Schema;
      continue;
    }

    const core = chain.at(-1)!;
    // Copies inside a recursion cannot lose the annotation alone, so it moves out to the direct use.
    const carrier = chain.find(
      (use) =>
        carriers.includes(use) &&
        findAttached(use.schema, ANNOTATION) &&
        !planning.recurring.has(use.schema),
    );
    if (resolved.type !== header.type || bounds.length > 0)
      add({ kind: 'declare', use: carrier ?? core, keywords, after: last });
    if (carrier) planning.kept.add(carrier);
    else add({ kind: 'annotate', use: core, header: header.name, from: carriers.at(-1) });
    if (carrier && has('rename')) add({ kind: 'rename', use: carrier, header: header.name });
    for (const use of carrier ? [] : carriers) successors.set(use, last!);
    return;
  }
}

function detach(planning: Planning, chain: readonly Use[]): void {
  const named = chain.filter(({ schema }) => namedIn(schema).length > 0);
  if (named.length === 0) planning.needsInlining = true;
  for (const use of named.filter((one) => !planning.detached.has(one))) {
    planning.detached.add(use);
    planning.list.push({ kind: 'detach', use });
  }
}

function restate(
  planning: Planning,
  use: Use,
  path: Path,
  leaf: Schema,
  after: Change | undefined,
): Change & { kind: 'restate' } {
  let change = planning.restated.get(use);
  if (!change) {
    const earlier = chainFrom(use)
      .map(({ schema }) => metaOf(schema).properties)
      .find(isObject);
    const isReference = kindOf(chainFrom(use).at(-1)!.schema) === 'object';
    change = {
      kind: 'restate',
      use,
      properties: structuredClone(earlier ?? {}),
      isReference,
      sources: new Map(),
      after,
    };
    planning.restated.set(use, change);
    planning.list.push(change);
  }
  let { properties } = change;
  for (const key of path.slice(0, -1)) {
    if (!own(properties, key)) setOwn(properties, key, { properties: {} });
    properties = ((own(properties, key) as Schema).properties ??= {}) as Schema;
  }
  setOwn(properties, path.at(-1)!, leaf);
  return change;
}

/** A schema with what it refers to merged in. The same object if it refers to nothing. */
function resolve(json: Schema, root: Schema, depth = 0): Schema {
  const [only, ...others] = Array.isArray(json.allOf) ? (json.allOf as unknown[]) : [];
  const reference = json.$ref ?? (others.length === 0 ? own(only, '$ref') : undefined);
  const target = typeof reference === 'string' ? valueAt(root, reference.slice(1)) : undefined;
  return isObject(target) && depth < 100 ? { ...resolve(target, root, depth + 1), ...json } : json;
}

/**
 * A recursive schema cannot keep its annotation. The tools that have it from there by a direct
 * way, as through `Folder.pick({ volume: true })`, get it back at their own use.
 */
export function compensations(changes: readonly Change[], usage: Usage): Change[] {
  const lost = changes.filter(({ kind, use }) => kind === 'erase' && isInRecursion(use));
  return [...new Set(lost.map(({ use }) => use.schema))].flatMap((schema) => {
    const users = usage.usesOf(schema).filter(({ root }) => root.isInRun);
    const recurring = new Set(users.filter(isInRecursion).map(({ root }) => root));
    return users
      .filter((use) => isDirect(use) && !recurring.has(use.root))
      .map((use): Change => ({ kind: 'annotate', use, header: String(headerOf(use)), from: use }));
  });
}
