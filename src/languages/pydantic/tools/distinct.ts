import { append } from '../../../collections.js';
import type { Span } from '../python/ast.js';
import type { Json } from '../schema/json.js';
import type { Described } from './describe.js';
import { writesIn } from './holdings.js';
import { schemaTools } from './register.js';
import type { Observations, Registration } from './registration.js';
import { isServer } from './servers.js';

function keyOf({ source, start }: Span): string {
  return `${start}:${source.file}`;
}

/** Everything that was seen to be a tool. What only looks like one yields to its registration. */
export function registrationsOf(seen: Observations): Registration[] {
  const dicts = [...seen.lookalikes].flatMap(({ entries, span }) =>
    schemaTools(entries, span, true),
  );
  const all = [...seen.registrations, ...seen.made.values(), ...dicts].filter(
    // A helper that was run without its caller says nothing about the tools that go through it.
    (tool) => !seen.taken.has(tool) && (tool.kind !== 'unknown' || tool.cause.from !== 'argument'),
  );
  const marksOf = (tool: Registration): unknown[] => [
    tool.name,
    ...(tool.kind === 'schema' ? [tool.schema] : []),
  ];
  const certain = new Set(all.filter((tool) => !tool.isLookalike).flatMap(marksOf));
  return all.filter((tool) => {
    if (!tool.isLookalike || certain.size === 0) return true;
    if (marksOf(tool).some((mark) => certain.has(mark))) return false;
    // Beside real tools it is one for a model's API, say, unless its file speaks the protocol.
    const isAnnotated = tool.kind === 'schema' && writesIn(tool.schema).length > 0;
    return isAnnotated || tool.span.source.text.includes('tools/list');
  });
}

/**
 * A function that is run twice registers its tools twice, and a test registers them once more. Of
 * tools with one name, one definition and one schema, those on the best known server are kept.
 */
export function distinct<Tool extends { described: Described; json: Json | undefined }>(
  tools: readonly Tool[],
): Tool[] {
  const groups = new Map<string, Tool[]>();
  for (const tool of tools) {
    const { registration } = tool.described;
    const { name, span } = registration;
    const home = registration.kind === 'schema' ? registration.schema.span : span;
    append(groups, `${name}\0${registration.isLookalike ? '' : keyOf(home)}`, tool);
  }
  const rank = ({ described: { top, registration } }: Tool): number =>
    top !== registration.server ? 2 : Number(isServer(top));
  const kept = new Set<Tool>();
  for (const group of groups.values()) {
    const shape = ({ json }: Tool): string =>
      group.length > 1 ? JSON.stringify([json?.schema.properties, json?.schema.$defs]) : '';
    const byShape = new Map<string, Tool[]>();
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
