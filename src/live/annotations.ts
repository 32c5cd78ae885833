import { buildGraph } from '../analyze/graph.js';
import { pointerKeys } from '../analyze/pointer.js';
import { ANNOTATION, isObject, type Pointer } from '../analyze/schema.js';
import type { Tool } from '../languages/language.js';

/** An annotation in a schema, whether or not it conforms. */
export interface Annotation {
  readonly pointer: Pointer;
  /** Its value. One that is not a string is given as JSON. */
  readonly header: string;
  /** Another annotation of the schema has the same value. */
  readonly isRepeated: boolean;
}

export function annotationsOf(
  tool: Tool,
  side: 'schema' | 'outputSchema' = 'schema',
): Annotation[] {
  if (tool.kind === 'unknown' || tool.plain) return [];
  const schema = tool[side];
  if (!isObject(schema)) return [];
  const { sites } = buildGraph(schema);
  return sites.map(({ pointer, schema: { [ANNOTATION]: value } }) => ({
    pointer,
    header: typeof value === 'string' ? value : JSON.stringify(value),
    isRepeated: sites.filter((site) => site.schema[ANNOTATION] === value).length > 1,
  }));
}

export function headersOf(tool: Tool): string[] {
  return annotationsOf(tool).map(({ header }) => header);
}

/** The headers that a tool's input and output schemas name. */
export function allHeadersOf(tool: Tool): string[] {
  return [...headersOf(tool), ...annotationsOf(tool, 'outputSchema').map(({ header }) => header)];
}

/** The annotation that `pointer` is at or inside of. */
export function annotationAt(tool: Tool, pointer: Pointer): Annotation | undefined {
  return annotationsOf(tool).findLast((one) => `${pointer}/`.startsWith(`${one.pointer}/`));
}

/** `/$defs/Site/properties/zone/anyOf/0` gives the property `zone` and the definition `Site`. */
export function namesIn(pointer: Pointer): { property?: string; definition?: string } {
  const keys = pointerKeys(pointer);
  const after = (...keywords: string[]): string | undefined =>
    keys.findLast((_, index) => keywords.includes(keys[index - 1] ?? ''));
  return { property: after('properties'), definition: after('$defs', 'definitions') };
}
