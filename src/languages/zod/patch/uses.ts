import { append, closure } from '../../../collections.js';
import { ANNOTATION, type Path } from '../../../analyze/schema.js';
import { attachmentsOf, type Owned } from '../builders/attachments.js';
import { provenance } from '../builders/ingredients.js';
import {
  edgesOf,
  factsOf,
  hasAnnotation,
  kindOf,
  metaOf,
  variantsOf,
  type Edge,
  type Ingredient,
  type Zod,
} from '../builders/model.js';
import { schemasBelow } from '../builders/survey.js';
import { memoizeWeakly } from '../../../memo.js';
import { isReference, keyOf, ts, type TS } from '../syntax.js';
import type { Advertised } from '../tools/advertise.js';
import type { Found } from '../tools/find.js';

/** A schema that the program uses for something as a whole. */
export interface Root {
  readonly schema: Zod;
  /**
   * `output`: it is listed, but not as an input. `validator`: the program parses with it.
   * `other`: it may be for anything, a tool that is out of sight included.
   */
  readonly role: 'input' | 'output' | 'validator' | 'other';
  /** The tool whose input it is. */
  readonly tool?: Found;
  readonly input?: Advertised;
  /** Whether that tool is in this run, where the proof sees that it is fixed too. */
  readonly isInRun?: boolean;
  /** The expressions that give it, outermost first. */
  readonly nodes: readonly TS.Node[];
  /** The code that uses it, for a refusal to point at. */
  readonly user: TS.Node | undefined;
}

/** One place where a schema occurs under a root. A shared schema has several. */
export interface Use {
  readonly root: Root;
  readonly schema: Zod;
  readonly parent: Use | undefined;
  readonly edge: Edge | undefined;
  /** The argument that it describes, unless it is in a list, a map or a pipe's far side. */
  readonly path: Path | undefined;
  readonly children: Use[];
  /** The stops between its parent's last one and its own definition. */
  readonly entry: Stop[];
}

/** An expression on the way from a root to a use, where an edit can be made. */
export interface Stop {
  readonly node: TS.Node;
  /** What the expression evaluates to, or its member `key` does if it is a shape. */
  readonly value: Zod;
  readonly key?: string | undefined;
  readonly at: Use;
  /** Set where the stop is not an expression for the schema, but a call that gives it metadata. */
  readonly attachment?: Owned | undefined;
}

export interface Usage {
  /** Every use under each root, the root's own first. Undefined where there are too many. */
  readonly uses: ReadonlyMap<Root, readonly Use[] | undefined>;
  /** The uses that an edit at a stop would change. */
  usersOf(stop: Stop): Users;
  /** Where a schema occurs, under any root. */
  usesOf(schema: Zod): readonly Use[];
  /** The stops at which a schema is named, under any root. */
  namings(schema: Zod): readonly Stop[];
  isStop(node: TS.Node): boolean;
}

export type Users = ReadonlyMap<Root, ReadonlySet<Use>>;

export const MAX_USES = 100_000;

function stopKey({ node, key, attachment }: Stop): string {
  return `${attachment ? 'meta' : ''}:${keyOf(node)}:${key ?? ''}`;
}

/** With `everyArgument`, also those that have no annotation yet get a use for each occurrence. */
export function mapUsage(roots: readonly Root[], everyArgument: boolean): Usage {
  const users = new Map<string, Map<Root, Set<Use>>>();
  const bySchema = new Map<Zod, Use[]>();
  const named = new Map<Zod, Stop[]>();
  const nodes = new Set<string>();
  const uses = new Map(
    roots.map((root) => {
      const annotated = leadingToAnnotation(root.schema);
      const isArgument = everyArgument && root.role === 'input';
      const repeats = ({ schema, path }: Use): boolean =>
        annotated.has(schema) || (isArgument && path !== undefined);
      return [root, expand(root, repeats)];
    }),
  );
  for (const [root, under] of uses) {
    // A root that is too large to expand still uses what it does, so each schema is listed once.
    for (const use of under ?? expand(root)!) {
      append(bySchema, use.schema, use);
      for (const stop of [...use.entry, ...ownStops(use)]) {
        const key = stopKey(stop);
        nodes.add(keyOf(stop.node));
        if (stop.key === undefined && isReference(stop.node)) append(named, stop.value, stop);
        const byRoot = users.get(key) ?? new Map<Root, Set<Use>>();
        users.set(key, byRoot.set(root, (byRoot.get(root) ?? new Set()).add(stop.at)));
      }
    }
  }
  return {
    uses,
    usersOf: (stop) => users.get(stopKey(stop))!,
    usesOf: (schema) => bySchema.get(schema) ?? [],
    namings: (schema) => named.get(schema) ?? [],
    isStop: (node) => nodes.has(keyOf(node)),
  };
}

/** The schemas under a root that lead to an annotation. Only these need a use for each occurrence. */
function leadingToAnnotation(root: Zod): Set<Zod> {
  const parents = new Map<Zod, Zod[]>();
  const all = [...schemasBelow(root)];
  for (const schema of all) {
    for (const { child } of edgesOf(schema)) {
      append(parents, child, schema);
    }
  }
  return closure(all.filter(hasAnnotation), (schema) => parents.get(schema) ?? []);
}

function expand(root: Root, repeats?: (use: Use) => boolean): Use[] | undefined {
  const top: Use = {
    root,
    schema: root.schema,
    parent: undefined,
    edge: undefined,
    path: [],
    children: [],
    entry: [],
  };
  top.entry.push(
    ...root.nodes.map((node) => ({ node: unchecked(node), value: root.schema, at: top })),
  );
  const uses = [top];
  const seen = new Set<Zod>();
  /** Stops for a child as written, which wait for its use where zod has wrapped it. */
  const waiting = new Map<Use, Ingredient>();

  for (const use of uses) {
    const isRepeat = repeats?.(use)
      ? routeTo(use.parent).some(({ schema }) => schema === use.schema)
      : seen.has(use.schema) && !waiting.has(use);
    seen.add(use.schema);
    if (isRepeat) continue;
    if (uses.length > MAX_USES && repeats) return undefined;
    for (const edge of edgesOf(use.schema)) {
      const child: Use = {
        root,
        schema: edge.child,
        parent: use,
        edge,
        path: pathBelow(use, edge),
        children: [],
        entry: [],
      };
      const { bases, written = waiting.get(use) } = provenance(use.schema, edge);
      child.entry.push(...definedAt(use.schema, use));
      for (const base of bases)
        child.entry.push(...writtenAt(base, use), ...definedAt(base.schema, use));
      if (written?.schema === edge.child) child.entry.push(...writtenAt(written, child));
      else if (written) waiting.set(child, written);
      use.children.push(child);
      uses.push(child);
    }
  }
  return uses;
}

function pathBelow({ path }: Use, { kind, key }: Edge): Path | undefined {
  if (kind === 'property') return path && [...path, key!];
  return kind === 'same' || kind === 'branch' ? path : undefined;
}

function definedAt(value: Zod, at: Use): Stop[] {
  const { made } = factsOf(value);
  const isRawShape = made?.call.node === made?.call.argNodes?.[0];
  return made && !isRawShape ? [{ node: made.call.node, value, at }] : [];
}

function writtenAt({ schema: value, node, spreads = [], key }: Ingredient, at: Use): Stop[] {
  return [
    ...spreads.map((shape) => ({ node: shape, value, key, at })),
    ...(node ? [{ node: unchecked(node), value, at }] : []),
  ];
}

/** An edit goes inside `satisfies`, so that what comes of it is checked too. */
function unchecked(node: TS.Node): TS.Node {
  return ts.isSatisfiesExpression(node) ? node.expression : node;
}

/** The stops from a use's definition back through the variants that it was made from. */
export function ownStops(at: Use): Stop[] {
  const attachments = attachmentsOf(at.schema).filter(({ via }) => via !== 'other-registry');
  return variantsOf(at.schema).flatMap((value, index, variants) => {
    const calls = (isLater: boolean): Stop[] =>
      attachments
        .filter(({ owner, via }) => owner === value && (via === 'registry') === isLater)
        .map((attachment) => ({ node: attachment.node, value, at, attachment }));
    const subject = index + 1 < variants.length ? factsOf(value).made!.subject : undefined;
    // A registry changes a schema after its definition, and replaces what the definition gave it.
    return [
      ...calls(true),
      ...definedAt(value, at),
      ...calls(false),
      ...(subject ? writtenAt(subject, at) : []),
    ];
  });
}

/** The uses from the root down to this one. */
export function routeTo(use: Use | undefined): Use[] {
  const route: Use[] = [];
  for (let one = use; one; one = one.parent) route.push(one);
  return route.reverse();
}

/** Every stop from the root to a use's innermost variant. */
export const trailTo = memoizeWeakly((use: Use): readonly Stop[] => [
  ...routeTo(use).flatMap(({ entry }) => entry),
  ...ownStops(use),
]);

/** The outermost use that is emitted as one schema with this one. */
export function topOf(use: Use): Use {
  return use.edge?.kind === 'same' ? topOf(use.parent!) : use;
}

/** A use and those inside it that are emitted as one schema with it. */
export function chainFrom(use: Use): Use[] {
  const inner = use.children.find(({ edge }) => edge!.kind === 'same');
  return inner ? [use, ...chainFrom(inner)] : [use];
}

/** The schema and the variants whose metadata reaches it. Up to zod 4.2, a check ends the line. */
export function lineOf(schema: Zod): Zod[] {
  const variants = variantsOf(schema);
  const end = variants.findIndex((variant) => !variant._zod?.parent);
  return variants.slice(0, end + 1 || undefined);
}

/** The schemas that zod emits a reference to in place of this one: itself or a parent, by its `id`. */
export function namedIn(schema: Zod): Zod[] {
  return lineOf(schema).filter((variant) => metaOf(variant).id !== undefined);
}

export const isRecursive = memoizeWeakly((schema: Zod): boolean => {
  const below = edgesOf(schema).flatMap(({ child }) => [...schemasBelow(child)]);
  return variantsOf(schema).some(
    (variant) => (variant === schema || schema._zod?.parent) && below.includes(variant),
  );
});

/** Whether a use is in a recursive object below the root, which zod emits as a definition. */
export function isInRecursion(use: Use): boolean {
  return routeTo(use)
    .slice(1)
    .some(({ schema }) => kindOf(schema) === 'object' && isRecursive(schema));
}

/** Whether only `properties` lead to a use, and no list or branch. */
export function isDirect(use: Use): boolean {
  return use.path !== undefined && routeTo(use).every(({ edge }) => edge?.kind !== 'branch');
}

/** The union that a use is a branch of, if its only other branch is null. */
export function nullableAround(use: Use): Use | undefined {
  const { parent, edge } = topOf(use);
  const others = parent?.children.filter(({ schema }) => kindOf(schema) !== 'null');
  return edge?.kind === 'branch' && others!.length === 1 ? parent : undefined;
}

export function isRequiring({ schema }: Use): boolean {
  return kindOf(schema) === 'nonoptional';
}

export function headerOf({ schema }: Use): unknown {
  return metaOf(schema)[ANNOTATION];
}
