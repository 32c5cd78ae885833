import type { Path, Schema } from '../../../analyze/schema.js';
import type { Fix } from '../../../rewrite/types.js';
import type { Edit } from '../../language.js';
import { is } from '../evaluate/values.js';
import { textOf, type Span } from '../python/ast.js';
import { markingOf } from '../schema/marked.js';
import type { Node } from '../schema/node.js';
import type { Origin } from '../tools/describe.js';
import { quoteIn } from './declaration.js';
import { isDefaulted, remark } from './fields.js';
import { importer, type Marker } from './imports.js';
import { joined, spellLeaf, type LeafSpelling } from './leaf.js';
import { formatMarking, markingFor, needsCurrent, removalsOf } from './markings.js';
import { defaultField } from './null-default.js';
import type { Editing } from './permission.js';
import { RefusalError } from './refusal.js';
import { indentationOf, insert, newlineOf } from './text.js';

type Model = Extract<Origin, { kind: 'model' }>;

/**
 * The fixes of a tool whose schema is a model's, the best first: in Pydantic's own words at the
 * fields, then with the marker, and last with the marker and no field annotated.
 */
export function spellModel(
  editing: Editing,
  origin: Model,
  advertised: Node,
  schema: Schema,
  fix: Fix,
): Edit[][] {
  const defaults = fix.steps.flatMap(({ kind, path }) =>
    isDefaulted(kind) && path ? defaultField(editing.project, advertised, path) : [],
  );
  const removals = removalsOf(schema, fix);
  const drop = removals.flatMap(({ name, keeper }) => (keeper === undefined ? [name] : []));
  const leavesOf = (attempted: Editing): LeafSpelling[] =>
    fix.headers.map((header) => spellLeaf(attempted, advertised, fix, header));
  const leaves = leavesOf(editing);
  const isRootSound = !fix.steps.some(({ path }) => path?.length === 0);
  const unmarked =
    removals.length === 0 && isRootSound
      ? joined(leaves.flatMap(({ naming, reaching }) => [naming, reaching]))
      : undefined;

  const marked = [leaves, leavesOf({ ...editing, within: origin.generation.call })].flatMap(
    (each) => {
      const namings = each.flatMap(({ naming }) => naming?.edits ?? []);
      const added = each.flatMap(({ naming, header }) => (naming ? [] : [header.path]));
      return mark(editing, origin, fix, added, drop).map((edits) => [...namings, ...edits]);
    },
  );
  const candidates = [...(unmarked ? [unmarked.edits] : []), ...marked];
  if (candidates.length > 0) return candidates.map((edits) => [...edits, ...defaults]);
  throw new RefusalError(
    'The call that makes this schema is not written out.',
    'Call model_json_schema() on the model itself.',
    origin.generation.call,
  );
}

/**
 * Passes a model's schema through the marker where it is handed over. Where one place serves many
 * models, or none was seen, the marker decorates the model.
 */
function mark(
  editing: Editing,
  { generation: { type, call, written, marker }, given }: Model,
  { headers }: Fix,
  added: readonly Path[],
  drop: readonly unknown[],
): Edit[][] {
  const { project, scope } = editing;
  const marking = markingFor(headers, marker && markingOf(marker), { added, drop, optional: [] });
  const markerIn = ({ source }: Span): Marker & { list: string } => ({
    ...importer(project, source).marker(scope, needsCurrent(marking)),
    list: formatMarking(marking, quoteIn(source)),
  });
  if (marker) {
    const { list, update } = markerIn(marker.span);
    return [[remark(marker, list), ...update]];
  }

  const around = (span: Span, head: string, tail: string): Edit[] => {
    const { name, list, edits, update } = markerIn(span);
    const { source, start, end } = span;
    const ends = tail ? [insert(source, end, tail)] : [];
    return [
      ...edits,
      ...update,
      insert(
        source,
        start,
        head.replace('\0', () => `${name}(${list})`),
      ),
      ...ends,
    ];
  };
  const wrap = (span: Span): Edit[] => around(span, '\0.schema(', ')');
  const candidates: Edit[][] = [];
  const key = given && /^["']?input_?[sS]chema["']?\s*[=:]\s*/.exec(textOf(given));
  if (key) candidates.push(wrap({ ...given, start: given.start + key[0].length }));
  const definition = is(type, 'class') ? type.definition : undefined;
  if (definition) {
    const line = `${newlineOf(definition.source)}${indentationOf(definition) ?? ''}`;
    candidates.push(around(definition, `@\0.model${line}`, ''));
  }
  if (written) candidates.push(wrap(call));
  return candidates;
}
