import { isPosition } from '../analyze/compositions.js';
import { propertyOf, type Edge, type Graph } from '../analyze/graph.js';
import { closure } from '../collections.js';
import { MAX_DEPTH, tooFar } from '../analyze/limits.js';
import { directPath, isSite, type Position } from '../analyze/positions.js';
import { isInPlace } from '../analyze/routes.js';
import { headerKey } from '../analyze/rules/unique.js';
import { mayBeSecret, nameOfArgument, secretIn } from '../analyze/secrets.js';
import { isObject, listOf, sameJson, type Path } from '../analyze/schema.js';
import { isDefinitionsKeyword } from '../analyze/walk.js';

/** One value in a call, with all the schemas that describe it. */
export interface Argument {
  readonly path: Path;
  readonly parent: Argument | undefined;
  /** Its declarations in `properties`. */
  readonly entries: readonly Position[];
  /** Those, and everything that they compose, outermost first. */
  readonly positions: readonly Position[];
  /** A schema of this argument or of one above it that includes itself, and so means nothing. */
  readonly loop: Position | undefined;
  child(name: string): Argument;
  /** The names of the members that it must have, in one branch at least. */
  required(): ReadonlySet<unknown>;
  /** Whether a condition or a count can make it need this member. */
  mayRequire(name: string): boolean;
}

const CONDITIONS = new Set([
  'then',
  'else',
  'dependentSchemas',
  'dependentRequired',
  'dependencies',
  'minProperties',
]);

export function rootArgument(graph: Graph): Argument {
  return new Described(graph, [graph.root], [], undefined);
}

class Described implements Argument {
  readonly path: Path;
  readonly parent: Described | undefined;
  readonly entries: readonly Position[];
  readonly positions: readonly Position[];
  readonly loop: Position | undefined;
  readonly #graph: Graph;
  /** The longest chain of schemas from the root to the last of its own. */
  readonly #depth: number;
  #children: Map<string, Argument> | undefined;
  #required: Set<unknown> | undefined;
  #mayRequire: ((name: string) => boolean) | undefined;

  constructor(
    graph: Graph,
    entries: readonly Position[],
    path: Path,
    parent: Described | undefined,
  ) {
    const above = parent ? parent.#depth : 0;
    const { height, loop } = measure(graph, entries, above);
    this.path = path;
    this.parent = parent;
    this.entries = entries;
    this.positions = composedBy(graph, entries, () => true);
    this.loop = parent?.loop ?? loop;
    this.#graph = graph;
    this.#depth = above + height;
  }

  child(name: string): Argument {
    let child = this.#children?.get(name);
    if (!child) {
      const declared = this.positions.map((at) => propertyOf(this.#graph, at, name));
      child = new Described(this.#graph, declared.filter(isPosition), [...this.path, name], this);
      (this.#children ??= new Map()).set(name, child);
    }
    return child;
  }

  required(): ReadonlySet<unknown> {
    return (this.#required ??= namesIn(this.positions.map(({ schema }) => schema.required)));
  }

  mayRequire(name: string): boolean {
    return (this.#mayRequire ??= conditionsOf(this.#graph, this.positions))(name);
  }
}

/** `entries` and what they compose, outermost first, going only through the schemas that `opens`. */
function composedBy(
  graph: Graph,
  entries: readonly Position[],
  opens: (position: Position) => boolean,
): readonly Position[] {
  if (entries.length === 1 && graph.compositionsOf(entries[0]!).members.length === 0)
    return entries;
  return [...closure(entries, (at) => (opens(at) ? graph.compositionsOf(at).members : []))];
}

export function descend(root: Argument, path: Path): Argument {
  return path.reduce((argument, name) => argument.child(name), root);
}

export function declaredNames({ positions }: Argument): Set<string> {
  const maps = positions.map(({ schema }) => schema.properties).filter(isObject);
  return new Set(maps.flatMap((properties) => Object.keys(properties)));
}

/** The arguments below `from` that a dotted path names. A name may hold dots, so there can be two. */
export function argumentsNamed(from: Argument, dotted: string): Argument[] {
  return [...declaredNames(from)].flatMap((name) => {
    if (dotted === name) return from.child(name);
    const isBelow = dotted.startsWith(`${name}.`);
    return isBelow ? argumentsNamed(from.child(name), dotted.slice(name.length + 1)) : [];
  });
}

/** What an argument is called: its own name first, then those of the definitions that it uses. */
export function namesOf({ path, positions }: Argument): string[] {
  const definitions = positions.filter(({ keyword }) => isDefinitionsKeyword(keyword));
  return [nameOfArgument(path), ...definitions.map(({ key }) => String(key))];
}

/** What an argument looks like, if it is or may be a secret. `aliases` are further names for it. */
export function secretOf(argument: Argument, aliases: readonly string[] = []): string | undefined {
  const schemas = argument.positions.map(({ schema }) => schema);
  const secret = secretIn([...namesOf(argument), ...aliases], schemas);
  if (secret) return secret;
  return mayBeSecret(argument.path, schemas) ? 'it may be a secret' : undefined;
}

export function isRequired({ parent, path }: Argument): boolean {
  return parent?.required().has(path.at(-1)) ?? true;
}

export function presenceOf(argument: Argument): 'required' | 'conditional' | 'optional' {
  if (isRequired(argument)) return 'required';
  return argument.parent?.mayRequire(argument.path.at(-1) ?? '') ? 'conditional' : 'optional';
}

/** A `required` under `not`, or in an `if` with no `else`, never asks for a member. */
function conditionsOf(graph: Graph, positions: readonly Position[]): (name: string) => boolean {
  if (!positions.some(({ schema }) => Object.keys(schema).some((key) => CONDITIONS.has(key))))
    return () => false;
  const applies = (edge: Edge): boolean =>
    edge.keyword === 'if'
      ? 'else' in edge.from.schema
      : isInPlace(edge) || CONDITIONS.has(edge.keyword);
  const applied = closure(positions, (at) =>
    graph
      .edgesFrom(at)
      .filter(applies)
      .map(({ to }) => to),
  );
  const schemas = [...applied].map(({ schema }) => schema);
  if (schemas.some(({ minProperties }) => typeof minProperties === 'number' && minProperties > 0))
    return () => true;
  const maps = schemas
    .flatMap((schema) => [schema.dependentRequired, schema.dependencies])
    .filter(isObject);
  const names = namesIn([
    ...schemas.map(({ required }) => required),
    ...maps.flatMap(Object.values),
  ]);
  return (name) => names.has(name);
}

function namesIn(lists: readonly unknown[]): Set<unknown> {
  const names = new Set<unknown>();
  for (const list of lists) for (const name of listOf(list)) names.add(name);
  return names;
}

/** The default, other than null, that a left-out argument gets. An outer default hides an inner. */
export function otherDefault(graph: Graph, argument: Argument): unknown {
  const hasOther = ({ schema }: Position): boolean => (schema.default ?? null) !== null;
  if (!argument.positions.some(hasOther)) return undefined;
  const outermost = composedBy(
    graph,
    argument.entries,
    ({ schema }) => schema.default === undefined,
  );
  return outermost.find(hasOther)?.schema.default;
}

/** The sites that put a header on an argument. Like a title, an outer annotation hides an inner. */
export function sitesOn(graph: Graph, argument: Argument, key: unknown): Position[] {
  const isOther = (position: Position): boolean => isSite(position) && headerKey(position) !== key;
  const sites = argument.positions.filter(isSite);
  if (!sites.some(isOther)) return sites;
  const visible = composedBy(graph, argument.entries, (position) => !isOther(position));
  return visible.filter((position) => isSite(position) && !isOther(position));
}

/**
 * The outermost annotations of an argument. One that is written directly on another argument, and
 * that this one only refers to, is not its own.
 */
export function ownSites(graph: Graph, argument: Argument): Position[] {
  const isOwn = (position: Position): boolean =>
    isSite(position) && (!position.direct || sameJson(directPath(position), argument.path));
  return composedBy(graph, argument.entries, (position) => !isSite(position)).filter(isOwn);
}

/** What follows recurses through compositions, so their depth is limited and loops are found. */
function measure(
  graph: Graph,
  entries: readonly Position[],
  above: number,
): { height: number; loop: Position | undefined } {
  // Without references a schema is a tree, whose depth has been held to the limit.
  if (graph.references.size === 0) return { height: 0, loop: undefined };
  const OPEN = -1;
  const heights = new Map<Position, number>();
  let loop: Position | undefined;
  const tallest = (positions: readonly Position[], depth: number): number =>
    positions.reduce((most, position) => Math.max(most, heightOf(position, depth)), 0);
  const heightOf = (position: Position, depth: number): number => {
    let height = heights.get(position);
    if (depth + (height ?? 1) > MAX_DEPTH) throw tooFar();
    if (height === OPEN) loop ??= position;
    if (height === undefined) {
      heights.set(position, OPEN);
      heights.set(
        position,
        (height = 1 + tallest(graph.compositionsOf(position).members, depth + 1)),
      );
    }
    return height;
  };
  return { height: tallest(entries, above), loop };
}
