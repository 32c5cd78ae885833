import type { Schema } from '../../../analyze/schema.js';
import type { Fix } from '../../../rewrite/types.js';
import type { Edit } from '../../language.js';
import { quoteString } from '../../literal/quote.js';
import { is } from '../evaluate/values.js';
import { textOf, type Span } from '../python/ast.js';
import { markingOf } from '../schema/marked.js';
import type { Generation, Node } from '../schema/node.js';
import { Declined, defaultToNull, isDefaulted, remark } from './fields.js';
import { importer } from './imports.js';
import { formatMarking, removalsOf } from './markings.js';
import type { Project } from './project.js';
import { indentationOf, newlineOf, quoteOf, replace } from './text.js';

/**
 * Passes a model's schema through the marker where it is handed over. Where one place serves many
 * models, or none was seen, the marker decorates the model.
 */
export function spellModel(
  project: Project,
  { generation, given }: { readonly generation: Generation; readonly given: Span | undefined },
  advertised: Node,
  schema: Schema,
  fix: Fix,
): Edit[][] {
  const { type, call, written, marker } = generation;
  const defaults = fix.steps.flatMap(({ kind, path }) =>
    isDefaulted(kind) && path ? defaultToNull(project, advertised, path) : [],
  );
  const paths = fix.headers.map(({ path }) => path);
  const drop = [
    ...((marker && markingOf(marker)?.drop) ?? []),
    ...removalsOf(schema, fix).flatMap(({ name, keeper }) => (keeper === undefined ? [name] : [])),
  ];
  const list = ({ source }: Span): string =>
    formatMarking({ paths, drop, optional: [] }, (text) => quoteString(text, quoteOf(source)));
  if (marker) return [[...defaults, remark(marker, list(marker.span))]];

  const rewrite = (span: Span, text: (marker: string) => string): Edit[] => {
    const { name, edits } = importer(project, span.source).marker();
    return [...defaults, ...edits, replace(span, text(`${name}(${list(span)})`))];
  };
  const wrap = (span: Span): Edit[] => rewrite(span, (made) => `${made}.schema(${textOf(span)})`);
  const candidates: Edit[][] = [];
  const key = given && /^["']?input_?[sS]chema["']?\s*[=:]\s*/.exec(textOf(given));
  if (key) candidates.push(wrap({ ...given, start: given.start + key[0].length }));
  const definition = is(type, 'class') ? type.definition : undefined;
  if (definition) {
    const line = `${newlineOf(definition.source)}${indentationOf(definition) ?? ''}`;
    candidates.push(
      rewrite({ ...definition, end: definition.start }, (made) => `@${made}.model${line}`),
    );
  }
  if (written) candidates.push(wrap(call));
  if (candidates.length > 0) return candidates;
  throw new Declined(
    'The call that makes this schema is not written out.',
    'Call model_json_schema() on the model itself.',
    call,
  );
}
