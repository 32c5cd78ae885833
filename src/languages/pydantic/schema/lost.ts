import { ANNOTATION } from '../../../analyze/schema.js';
import { closure } from '../../../collections.js';
import { is, nameOf, type Value } from '../evaluate/values.js';
import type { Span } from '../python/ast.js';
import type { Generator } from './generator.js';
import { describe, settingsOf } from './metadata.js';
import { node, reachableNodes, type Lost, type Node } from './node.js';

/** Stands for the extra of a field whose schema was replaced after it. */
export const REPLACED = 'replaced';

/** Where the key is written in some plain data, however deep. */
export function writesInData(data: Value): Span[] {
  const reached = closure([data], (value) => {
    if (is(value, 'dict')) return [...value.entries.values()].map((entry) => entry.value);
    return is(value, 'list') ? value.items : [];
  });
  return [...reached].flatMap(
    (value) => (is(value, 'dict') && value.entries.get(ANNOTATION)?.span) || [],
  );
}

/**
 * Notes each annotation that a field's `items` ask for, if its schema ended up without one.
 * `applied` is the extra that took effect, or `REPLACED`.
 *
 * @example
 * a: Annotated[str, {"x-mcp-header": "A"}] // lost, since Pydantic passes over a dict
 */
export function noteLost(
  generator: Generator,
  schema: Node,
  items: readonly Value[],
  applied: Value | undefined,
): void {
  if (schema.entries.has(ANNOTATION) || schema.open) return;
  const asked = items.flatMap((item) => askedBy(generator, item, applied));
  if (asked.length === 0) return;
  const nodes = [...reachableNodes(schema, generator.definitions)];
  const kept = new Set(nodes.map(({ entries }) => entries.get(ANNOTATION)?.span));
  generator.lost.push(...asked.filter(({ span }) => !kept.has(span)));
}

function askedBy(generator: Generator, item: Value, applied: Value | undefined): Lost[] {
  const saying = (message: string, data: Value): Lost[] =>
    writesInData(data).map((span) => ({ message, span }));
  if (!is(item, 'instance') || nameOf(item) !== 'pydantic.Field') {
    return saying(
      'Pydantic ignores a dict in Annotated: put it in Field(json_schema_extra=…).',
      item,
    );
  }
  const alone = node(generator.machine, item.span);
  const settings = settingsOf(item);
  if (settings.get('json_schema_extra')?.value !== applied) describe(generator, alone, settings);
  const free = item.keywords.get(ANNOTATION);
  const message =
    applied === REPLACED
      ? 'Under FastMCP, WithJsonSchema replaces this annotation too: put it in the dict of WithJsonSchema.'
      : 'Pydantic does not apply this annotation: put it in the one json_schema_extra of the Field in its Annotated.';
  const span = alone.entries.get(ANNOTATION)?.span ?? free?.span;
  return span ? [{ message, span }] : [];
}
