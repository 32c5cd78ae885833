import { quote } from '../analyze/finding.js';
import { append, buildGraph, closure, type Graph } from '../analyze/graph.js';
import { appendPointer } from '../analyze/pointer.js';
import type { Position } from '../analyze/positions.js';
import { ANNOTATION, isObject, own, type Path, type Schema } from '../analyze/schema.js';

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
  return firstChange(before, after, [sideOf(before).view, sideOf(after).view]);
}

/** What a patch did to the arguments that it had no business with. `paths` carry headers. */
export function argumentChanges(before: Schema, after: Schema, paths: readonly Path[]): string[] {
  const [old, now] = [sideOf(before), sideOf(after)];
  const leading = closure(old.graph.sites, (to) => old.graph.edgesTo(to).map(({ from }) => from));
  const annotated = new Set<unknown>([...leading].map(({ schema }) => schema));

  function compare(was: unknown[], is: unknown[], at: Path, below: readonly Path[]): string[] {
    const [oldMembers, members] = [old.members(was), now.members(is)];
    const names = new Set([...oldMembers.declared.keys(), ...members.declared.keys()]);
    return [...names].flatMap((name) => {
      const path = [...at, name];
      const say = (change: string): string[] => [`argument ${quote(path.join('.'))} ${change}`];
      const [from, to] = [oldMembers.declared.get(name), members.declared.get(name)];
      if (!from || !to) return say(from ? 'is gone' : 'is new');

      const onward = below.filter((other) => other[at.length] === name);
      if (onward.length > 0) return compare(from, to, path, onward);
      if (oldMembers.required.has(name) !== members.required.has(name)) {
        return say(members.required.has(name) ? 'is now required' : 'is no longer required');
      }
      // A shared schema loses its annotation here, and an intersection may have been merged.
      if (from.some((schema) => annotated.has(schema)) || from.length !== to.length) return [];
      const change = from
        .map((schema, i) => firstChange(schema, to[i], [old.view, now.view]))
        .find(Boolean);
      return change ? say(`has changed: ${change}`) : [];
    });
  }
  return compare([before], [after], [], paths);
}

interface Members {
  readonly declared: ReadonlyMap<string, unknown[]>;
  readonly required: ReadonlySet<unknown>;
}

/** The schema from before a patch, or the one from after it. */
interface Side {
  readonly graph: Graph;
  /** Sees through `$ref`, and past annotations and the names of definitions. */
  readonly view: View;
  /** The properties of a value that all of `schemas` describe. */
  members(schemas: readonly unknown[]): Members;
}

const IN_PLACE = new Set(['$ref', 'allOf', 'anyOf', 'oneOf']);
const UNSEEN = new Set([ANNOTATION, '$defs', 'definitions', '$id', 'id']);

function sideOf(root: Schema): Side {
  const graph = buildGraph(root);
  const positions = new Map<unknown, Position>();
  for (const position of graph.positions.values()) positions.set(position.schema, position);

  const follow = (schemas: readonly unknown[], keywords: ReadonlySet<string>): Position[] => [
    ...closure(
      schemas.flatMap((schema) => positions.get(schema) ?? []),
      (from) =>
        graph.edgesFrom(from).flatMap(({ keyword, to }) => (keywords.has(keyword) ? to : [])),
    ),
  ];

  return {
    graph,
    view(value) {
      const chain = follow([value], new Set(['$ref'])).reverse();
      if (chain.length === 0) return value;
      const entries = chain.flatMap(({ schema }, i) =>
        // Only the end of the chain can hold a reference that was not followed.
        Object.entries(schema).filter(([key]) => !UNSEEN.has(key) && (i === 0 || key !== '$ref')),
      );
      return Object.fromEntries(entries);
    },
    members(schemas) {
      const applied = follow(schemas, IN_PLACE).map(({ schema }) => schema);
      const declared = new Map<string, unknown[]>();
      for (const { properties } of applied) {
        if (!isObject(properties)) continue;
        for (const [name, schema] of Object.entries(properties)) append(declared, name, schema);
      }
      return { declared, required: new Set(applied.flatMap(({ required }) => required)) };
    },
  };
}

function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

function show(value: unknown): string {
  return value === undefined ? 'absent' : quote(value);
}
