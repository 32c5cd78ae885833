import { closure, type Graph } from '../analyze/graph.js';
import { LimitError, MAX_DEPTH } from '../analyze/limits.js';
import { isSite, type Position } from '../analyze/positions.js';
import { isInPlace } from '../analyze/routes.js';
import { headerKey } from '../analyze/rules/unique.js';
import { isObject, listOf, type Path } from '../analyze/schema.js';
import { allMembersOf, isPosition, propertyOf } from './compositions.js';

/** One value in a call, with all the schemas that describe it. */
export interface Argument {
  readonly path: Path;
  readonly parent: Argument | undefined;
  /** Its declarations in `properties`. */
  readonly entries: readonly Position[];
  /** Those, and everything that they compose, outermost first. */
  readonly positions: ReadonlySet<Position>;
  /** A schema of this argument or of one above it that includes itself, and so means nothing. */
  readonly loop: Position | undefined;
  child(name: string): Argument;
  /** The names of the members that it must, or under some condition must, have. */
  required(): ReadonlySet<unknown>;
}

const CONDITIONS = new Set(['if', 'then', 'else', 'not', 'dependentSchemas', 'dependencies']);

export function rootArgument(graph: Graph): Argument {
  const make = (entries: Position[], path: Path, above: number, parent?: Argument): Argument => {
    const { height, loop } = measure(graph, entries, above);
    const children = new Map<string, Argument>();
    let required: Set<unknown> | undefined;
    const argument: Argument = {
      path,
      parent,
      entries,
      positions: closure(entries, (position) => allMembersOf(graph, position)),
      loop: parent?.loop ?? loop,
      child(name) {
        let child = children.get(name);
        if (!child) {
          const declared = [...argument.positions].map((at) => propertyOf(graph, at, name));
          child = make(declared.filter(isPosition), [...path, name], above + height, argument);
          children.set(name, child);
        }
        return child;
      },
      required: () => (required ??= requiredBy(graph, entries)),
    };
    return argument;
  };
  return make([graph.root], [], 0);
}

export function descend(root: Argument, path: Path): Argument {
  return path.reduce((argument, name) => argument.child(name), root);
}

export function isRequired({ parent, path }: Argument): boolean {
  return parent?.required().has(path.at(-1)) ?? true;
}

export function requiredBy(graph: Graph, schemas: Iterable<Position>): Set<unknown> {
  const applied = closure(schemas, (position) =>
    graph
      .edgesFrom(position)
      .filter((edge) => isInPlace(edge) || CONDITIONS.has(edge.keyword))
      .map(({ to }) => to),
  );
  const lists = [...applied].flatMap(({ schema }) => [
    schema.required,
    ...[schema.dependentRequired, schema.dependencies].filter(isObject).flatMap(Object.values),
  ]);
  return new Set(lists.flatMap(listOf));
}

/** The default, other than null, that a left-out argument gets. An outer default hides an inner. */
export function otherDefault(graph: Graph, argument: Argument): unknown {
  const outermost = closure(argument.entries, (position) =>
    position.schema.default === undefined ? allMembersOf(graph, position) : [],
  );
  return [...outermost]
    .map(({ schema }) => schema.default)
    .find((value) => value !== undefined && value !== null);
}

/** The sites that put a header on an argument. Like a title, an outer annotation hides an inner. */
export function sitesOn(graph: Graph, argument: Argument, key: unknown): Position[] {
  const visible = closure(argument.entries, (position) =>
    isSite(position) && headerKey(position) !== key ? [] : allMembersOf(graph, position),
  );
  return [...visible].filter((position) => isSite(position) && headerKey(position) === key);
}

/** What follows recurses through compositions, so their depth is limited and loops are found. */
function measure(
  graph: Graph,
  entries: readonly Position[],
  above: number,
): { height: number; loop: Position | undefined } {
  const OPEN = -1;
  const heights = new Map<Position, number>();
  let loop: Position | undefined;
  const tallest = (positions: readonly Position[], depth: number): number =>
    positions.reduce((most, position) => Math.max(most, heightOf(position, depth)), 0);
  const heightOf = (position: Position, depth: number): number => {
    let height = heights.get(position);
    if (depth + (height ?? 1) > MAX_DEPTH) {
      throw new LimitError(`reached through more than ${MAX_DEPTH} schemas, which is the limit`);
    }
    if (height === OPEN) loop ??= position;
    if (height === undefined) {
      heights.set(position, OPEN);
      heights.set(position, (height = 1 + tallest(allMembersOf(graph, position), depth + 1)));
    }
    return height;
  };
  return { height: tallest(entries, above), loop };
}
