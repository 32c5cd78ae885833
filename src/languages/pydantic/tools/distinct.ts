import { append } from '../../../collections.js';
import { nameOf } from '../evaluate/values.js';
import { keyOf } from '../patch/syntax.js';
import type { Span } from '../python/ast.js';
import type { Json } from '../schema/json.js';
import type { Described } from './describe.js';
import { writesIn } from './holdings.js';
import { schemaTools } from './register.js';
import type { Observations, Registration } from './registration.js';
import { isProvider, isServer } from './servers.js';

/** A tool with its schema as JSON, unless it is unknown. */
export interface Converted {
  readonly described: Described;
  readonly json: Json | undefined;
}

/** Everything that was seen to be a tool. What only looks like one yields to its registration. */
export function registrationsOf(seen: Observations): Registration[] {
  const dicts = [...seen.lookalikes].flatMap(({ entries, span }) =>
    schemaTools(entries, span, true),
  );
  // A provider that finds its own tools, in a folder or in its methods, has those that no server got.
  const finder = seen.mounts.findLast(
    ({ child }) => isProvider(child) && !nameOf(child).endsWith('.LocalProvider'),
  )?.child;
  const loose = [...seen.made.values()]
    .filter((tool) => !seen.taken.has(tool))
    .map((tool) => (finder ? { ...tool, server: finder } : tool));
  const all = [...seen.registrations, ...loose, ...dicts].filter(
    // A helper that was run without its caller says nothing about the tools that go through it.
    (tool) => !seen.taken.has(tool) && (tool.kind !== 'unknown' || tool.cause.from !== 'argument'),
  );
  const certain = all.filter((tool) => !tool.isLookalike);
  const writesOf = (tool: Registration): Span[] =>
    tool.kind === 'schema' ? writesIn(tool.schema) : [];
  return all.filter((tool) => {
    if (!tool.isLookalike || certain.length === 0) return true;
    const writes = writesOf(tool);
    const isSame = (other: Registration): boolean =>
      (other.kind === 'schema' && tool.kind === 'schema' && other.schema === tool.schema) ||
      (other.name === tool.name && writes.every((write) => writesOf(other).includes(write)));
    // With no annotation it is one for a model's API, say, unless its file speaks the protocol.
    return (
      (writes.length > 0 || tool.span.source.text.includes('tools/list')) && !certain.some(isSame)
    );
  });
}

/**
 * A function that is run twice registers its tools twice, and a test registers them once more. Of
 * tools with one name, one definition and one schema, those on the best known server are kept.
 */
export function distinct(tools: readonly Converted[]): Converted[] {
  const groups = new Map<string, Converted[]>();
  for (const tool of tools) {
    const { registration } = tool.described;
    const { name, span } = registration;
    const home = registration.kind === 'schema' ? registration.schema.span : span;
    append(groups, `${name}\0${registration.isLookalike ? '' : keyOf(home)}`, tool);
  }
  const rank = ({ described: { top, registration } }: Converted): number =>
    top !== registration.server ? 2 : Number(isServer(top));
  const kept = new Set<Converted>();
  for (const group of groups.values()) {
    const shape = ({ json }: Converted): string =>
      group.length > 1 ? JSON.stringify([json?.schema.properties, json?.schema.$defs]) : '';
    const byShape = new Map<string, Converted[]>();
    for (const tool of group) append(byShape, shape(tool), tool);
    for (const same of byShape.values()) {
      const best = Math.max(...same.map(rank));
      const names = new Set<string>();
      for (const tool of same) {
        if (rank(tool) < best || names.has(tool.described.name)) continue;
        names.add(tool.described.name);
        kept.add(tool);
      }
    }
  }
  return tools.filter((tool) => kept.has(tool));
}
