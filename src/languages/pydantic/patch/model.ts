import type { Schema } from '../../../analyze/schema.js';
import type { Fix } from '../../../rewrite/types.js';
import type { Edit } from '../../language.js';
import { is } from '../evaluate/values.js';
import { textOf, type Span } from '../python/ast.js';
import { quoteString } from '../python/strings.js';
import { markingOf } from '../schema/marked.js';
import type { Generation, Node } from '../schema/node.js';
import { Declined, defaultToNull, remark } from './fields.js';
import { importer } from './imports.js';
import { formatMarking, removalsOf } from './markings.js';
import type { Project } from './project.js';
import { indentationOf, newlineOf, quoteOf, replace } from './text.js';

/**
 * Passes the result of `model_json_schema()` through the marker. Where one call serves many models,
 * or none was seen, the marker decorates the model.
 */
export function spellModel(
  project: Project,
  { type, call, written, marker }: Generation,
  advertised: Node,
  schema: Schema,
  fix: Fix,
): Edit[][] {
  const defaults = fix.steps.flatMap(({ kind, path }) =>
    kind === 'default-null' && path ? defaultToNull(project, advertised, path) : [],
  );
  const paths = fix.headers.map(({ path }) => path);
  const drop = [
    ...((marker && markingOf(marker)?.drop) ?? []),
    ...removalsOf(schema, fix).flatMap(({ name, keeper }) => (keeper === undefined ? [name] : [])),
  ];
  const list = ({ source }: Span): string =>
    formatMarking(paths, drop, (text) => quoteString(text, quoteOf(source)));
  if (marker) return [[...defaults, remark(marker, list(marker.span))]];

  const rewrite = (span: Span, text: (marker: string) => string): Edit[] => {
    const { name, edits } = importer(project, span.source).marker();
    return [...defaults, ...edits, replace(span, text(`${name}(${list(span)})`))];
  };
  const candidates: Edit[][] = [];
  const wrapped = written && rewrite(call, (made) => `${made}.schema(${textOf(call)})`);
  const definition = is(type, 'class') ? type.definition : undefined;
  if (definition) {
    const line = `${newlineOf(definition.source)}${indentationOf(definition) ?? ''}`;
    candidates.push(
      rewrite({ ...definition, end: definition.start }, (made) => `@${made}.model${line}`),
    );
  }
  if (wrapped) {
    const isNamed = !definition || textOf(call).includes(definition.name);
    candidates.splice(isNamed ? 0 : 1, 0, wrapped);
  }
  if (candidates.length > 0) return candidates;
  throw new Declined(
    'The call that makes this schema is not written out.',
    'Call model_json_schema() on the model itself.',
    call,
  );
}
