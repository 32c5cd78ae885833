import { quote } from '../analyze/finding.js';
import type { Reference } from '../analyze/catalog.js';
import { buildGraph, type Graph } from '../analyze/graph.js';
import { append, closure } from '../collections.js';
import { appendPointer } from '../analyze/pointer.js';
import type { Position } from '../analyze/positions.js';
import { formatPath } from '../analyze/routes.js';
import { ANNOTATION, isObject, own, setOwn, type Path, type Schema } from '../analyze/schema.js';
import { declaredNames, isRequired, rootArgument, type Argument } from '../rewrite/arguments.js';
import { isPosition } from '../analyze/compositions.js';

/** What a value is compared as. */
type View = (value: object) => object;
const asSent: View = (value) => value;

/** Where two JSON values first differ, and how. The order of keys does not count. */
export function firstChange(
  before: unknown,
  after: unknown,
  [viewBefore, viewAfter]: readonly [View, View] = [asSent, asSent],
): string | undefined {
  const compared = new Map<object, object[]>();
  const queue = [{ pointer: '', was: before, is: after }];
  for (const { pointer, was, is } of queue) {
    if (was === is) continue;
    if (!isContainer(was) || !isContainer(is) || Array.isArray(was) !== Array.isArray(is)) {
      return `${pointer || 'it'} was ${show(was)}, and is now ${show(is)}`;
    }
    // A view that follows references makes cycles.
    if (compared.get(was)?.includes(is)) continue;
    append(compared, was, is);

    const [old, now] = [viewBefore(was), viewAfter(is)];
    for (const key of new Set([...Object.keys(old), ...Object.keys(now)])) {
      queue.push({ pointer: appendPointer(pointer, key), was: own(old, key), is: own(now, key) });
    }
  }
  return undefined;
}

/** As `firstChange`, for a schema whose annotations may have moved and references been inlined. */
export function firstSchemaChange(before: unknown, after: unknown): string | undefined {
  if (!isObject(before) || !isObject(after)) return firstChange(before, after);
  return firstChange(before, after, [viewOf(buildGraph(before)), viewOf(buildGraph(after))]);
}

/** What a patch did to the arguments that it had no business with. `paths` carry headers. */
export function argumentChanges(before: Schema, after: Schema, paths: readonly Path[]): string[] {
  const [old, now] = [buildGraph(before), buildGraph(after)];
  const views = [viewOf(old), viewOf(now)] as const;
  const annotated = closure(old.sites, (to) => old.edgesTo(to).map(({ from }) => from));

  function compareMembers(was: Argument, is: Argument, below: readonly Path[]): string[] {
    const [oldNames, names] = [declaredNames(was), declaredNames(is)];
    return [...new Set([...oldNames, ...names])].flatMap((name) => {
      const [from, to] = [was.child(name), is.child(name)];
      const say = (change: string): string[] => [`argument ${formatPath(to.path)} ${change}`];
      if (!names.has(name)) return say('is gone');
      if (!oldNames.has(name)) return say('is new');

      const onward = below.filter((path) => path[was.path.length] === name);
      if (onward.length > 0) return compareMembers(from, to, onward);
      if (isRequired(from) !== isRequired(to)) {
        return say(isRequired(to) ? 'is now required' : 'is no longer required');
      }
      // A shared schema loses its annotation here, and an intersection may have been merged.
      if (from.entries.some((entry) => annotated.has(entry))) return [];
      if (from.entries.length !== to.entries.length) return [];
      const change = from.entries
        .map(({ schema }, i) => firstChange(schema, to.entries[i]?.schema, views))
        .find(Boolean);
      return change ? say(`has changed: ${change}`) : [];
    });
  }
  return compareMembers(rootArgument(old), rootArgument(now), paths);
}

export function hasArgument(schema: Schema, path: Path): boolean {
  let argument = rootArgument(buildGraph(schema));
  for (const name of path) {
    if (!declaredNames(argument).has(name)) return false;
    argument = argument.child(name);
  }
  return true;
}

const UNSEEN = new Set([ANNOTATION, '$ref', '$defs', 'definitions', '$id', 'id']);

/** Sees through `$ref`, and past annotations and the names of definitions. */
function viewOf(graph: Graph): View {
  const positions = new Map<object, Position>();
  for (const position of graph.positions.values()) positions.set(position.schema, position);
  const targetOf = ({ pointer }: Position): Reference['target'] =>
    graph.references.get(`${pointer}/$ref`)?.target;

  return (value) => {
    const position = positions.get(value);
    if (!position) return value;
    const chain = closure([position], (from) => [targetOf(from)].filter(isPosition));
    const merged: Schema = {};
    for (const link of [...chain].reverse()) {
      const target = targetOf(link);
      for (const [key, member] of Object.entries(link.schema)) {
        if (!UNSEEN.has(key)) setOwn(merged, key, member);
      }
      // A boolean schema has no keywords to merge, and a remote one is known only by its URI.
      if (!isPosition(target)) merged.$ref = target ?? link.schema.$ref;
    }
    return merged;
  };
}

function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

function show(value: unknown): string {
  return value === undefined ? 'absent' : quote(value);
}
