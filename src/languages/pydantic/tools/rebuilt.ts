import { ANNOTATION } from '../../../analyze/schema.js';
import { is, valueIn, type Value } from '../evaluate/values.js';
import type { Span } from '../python/ast.js';
import { entriesOf, type Lost, type Node } from '../schema/node.js';

/** The arguments of a schema, each with where its own annotation is written. */
export type Shape = ReadonlyMap<Value, Span | undefined>;

export function shapeOf(schema: Node): Shape {
  const properties = [...entriesOf(valueIn(schema, 'properties'))];
  return new Map(
    properties.map(([name, { value }]) => [name, entriesOf(value).get(ANNOTATION)?.span]),
  );
}

/**
 * The annotations that went missing while code tidied a generated schema. Such code builds new
 * dicts, so the schema that it began with is known by having the same arguments.
 *
 * @example
 * {name: {"type": p["type"]} for name, p in Args.model_json_schema()["properties"].items()}
 */
export function lostInRebuilding(schema: Node, sources: readonly Shape[]): Lost[] {
  const properties = valueIn(schema, 'properties');
  if (!is(properties, 'dict') || properties.written?.parts.length) return [];
  const own = shapeOf(schema);
  const namesakes = sources.filter(
    (source) => source.size === own.size && [...own.keys()].every((name) => source.has(name)),
  );
  const message =
    'The code that reworks the schema leaves this annotation out: keep the key there.';
  return [...own].flatMap(([name, kept]) => {
    const writes = namesakes.map((source) => source.get(name));
    return !kept && writes[0] && writes.every(Boolean) ? { message, span: writes[0] } : [];
  });
}
