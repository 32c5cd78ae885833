import { append } from '../../../collections.js';
import { ANNOTATION, type Schema } from '../../../analyze/schema.js';
import type { Fix } from '../../../rewrite/types.js';
import type { Edit } from '../../language.js';
import { isCompound, valueIn } from '../evaluate/values.js';
import type { Span } from '../python/ast.js';
import { follow } from '../schema/json.js';
import type { Node } from '../schema/node.js';
import type { Extra } from './declaration.js';
import { fieldsAt } from './fields.js';
import { parameterPointer, removalsOf } from './markings.js';
import { RefusalError } from './refusal.js';
import { isInside } from './syntax.js';
import { removeItem } from './text.js';

/** How a tool's parameters lose the annotations that its fix takes away. */
export interface Removals {
  /** Delete those that a parameter writes itself. */
  readonly edits: readonly Edit[];
  /** The parameters whose annotation is in an extra that others share, with the keys to state again. */
  readonly resets: ReadonlyMap<string, Extra>;
  /** The headers that each parameter's marker must drop. */
  readonly dropped: ReadonlyMap<string, readonly unknown[]>;
  /** The parameters that go on sending such a header. Their marker clears it from the definitions. */
  readonly keepers: ReadonlySet<string>;
  /** What the other parameters drop, should that not be enough. */
  readonly leftOver: ReadonlyMap<string, readonly unknown[]>;
}

export function spellRemovals(advertised: Node, schema: Schema, fix: Fix): Removals {
  const edits: Edit[] = [];
  const resets = new Map<string, Extra>();
  const [dropped, leftOver] = [new Map<string, unknown[]>(), new Map<string, unknown[]>()];
  const keepers = new Set<string>();
  for (const { name, pointer, parameters, keeper } of removalsOf(schema, fix)) {
    const { span } = follow(advertised, advertised.span, `${pointer}/${ANNOTATION}`);
    const [first = ''] = parameters;
    const [node] = fieldsAt(advertised, [first]);
    const { slot, extra } = node?.field ?? {};
    if (slot && parameters.length === 1 && isInside(span, slot.span) && isPair(span)) {
      edits.push(deleteAnnotation(span));
    } else if (slot && extra?.keys.includes(ANNOTATION) && pointer === parameterPointer(first)) {
      const rest = extra.keys
        .filter((key) => typeof key === 'string')
        .filter((key) => key !== ANNOTATION)
        .map((key) => [key, valueIn(node, key)] as const);
      if (rest.some(([, value]) => isCompound(value))) {
        throw new RefusalError(
          `The annotation of ${first} comes from a json_schema_extra that is written elsewhere, with other keys that cannot be repeated here.`,
          `Give ${first} a Field of its own, without the annotation.`,
          slot.span,
        );
      }
      if (rest.length === 0 && isInside(extra.span, slot.span)) edits.push(removeItem(extra.span));
      else resets.set(first, rest);
    } else {
      if (keeper !== undefined) keepers.add(keeper);
      for (const parameter of parameters) {
        if (parameter !== keeper)
          append(keeper === undefined ? dropped : leftOver, parameter, name);
      }
    }
  }
  return { edits, resets, dropped, keepers, leftOver };
}

function isPair({ source, start }: Span): boolean {
  return source.text.startsWith(ANNOTATION, start + 1);
}

/** Takes the whole `json_schema_extra=` along if the annotation was all that it held. */
function deleteAnnotation(pair: Span): Edit {
  const { source, start, end } = pair;
  const before = /json_schema_extra\s*=\s*\{\s*$/.exec(
    source.text.slice(Math.max(0, start - 200), start),
  );
  const after = /^\s*,?\s*\}(?=\s*[,)])/.exec(source.text.slice(end, end + 200));
  return removeItem(
    before && after
      ? { source, start: start - before[0].length, end: end + after[0].length }
      : pair,
  );
}
