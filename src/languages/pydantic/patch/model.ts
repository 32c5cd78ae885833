import type { Path, Schema } from '../../../analyze/schema.js';
import type { Fix } from '../../../rewrite/types.js';
import type { Edit } from '../../language.js';
import { is } from '../evaluate/values.js';
import { textOf, type Span } from '../python/ast.js';
import { kindOf } from '../schema/classes.js';
import { markingOf, type Marking } from '../schema/marked.js';
import type { Node } from '../schema/node.js';
import type { Origin } from '../tools/describe.js';
import { quoteIn } from './declaration.js';
import { fieldsAt, isBehindChoice, isDefaulted, remark } from './fields.js';
import { importer } from './imports.js';
import { spellLeaf, type LeafSpelling } from './leaf.js';
import { formatMarking, markingFor, needsCurrent, removalsOf } from './markings.js';
import { defaultField } from './field-default.js';
import { parseAt, readsKey } from './parses.js';
import type { Editing } from './permission.js';
import { attempt, RefusalError } from './refusal.js';
import { indentationOf, insert, newlineOf } from './text.js';
import { edited, editsOf, joined, type Way } from './way.js';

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
  const { marker, call } = origin.generation;
  const { defaults, optional } = supplyNull(editing, origin, advertised, fix);
  const removals = removalsOf(schema, fix);
  const drop = removals.flatMap(({ name, keeper }) => (keeper === undefined ? [name] : []));
  const leavesOf = (attempted: Editing): LeafSpelling[] =>
    fix.headers.map((header) => spellLeaf(attempted, advertised, fix, header));
  const leaves = leavesOf(editing);
  const needsMarker =
    removals.length + optional.length > 0 || fix.steps.some(({ path }) => path?.length === 0);
  const unmarked = needsMarker
    ? undefined
    : joined(leaves.flatMap(({ naming, reaching }) => [naming, reaching]));

  const marked = [leaves, leavesOf({ ...editing, within: call })].flatMap((each) => {
    const namings = each.flatMap(({ naming }) => naming ?? []);
    const added = each.flatMap(({ naming, header }) => (naming ? [] : [header.path]));
    const marking = markingFor(fix.headers, marker && markingOf(marker), { added, drop, optional });
    return mark(editing, origin, marking).map((edits) => [...namings, edited(edits)]);
  });
  const candidates = [...(unmarked ? [[unmarked]] : []), ...marked];
  if (candidates.length > 0)
    return candidates.map((ways) => editsOf(editing.project, [...ways, ...defaults]));
  throw new RefusalError(
    'The call that makes this schema is not written out.',
    'Call model_json_schema() on the model itself.',
    call,
  );
}

/**
 * Gives the required nullable fields a default. Where a model cannot have one, the marker puts the
 * null in where a call is parsed, and `optional` has the paths that it does so for.
 *
 *     Site(**arguments)  →  Site(**InlineHeaders(optional=["zone"]).fill(arguments))
 */
function supplyNull(
  editing: Editing,
  { generation: { type } }: Model,
  advertised: Node,
  fix: Fix,
): { defaults: Way[]; optional: Path[] } {
  const paths = fix.steps.flatMap(({ kind, path }) => (isDefaulted(kind) && path ? [path] : []));
  const defaults = attempt(() => paths.flatMap((path) => defaultField(editing, advertised, path)));
  if (!(defaults instanceof RefusalError)) return { defaults, optional: [] };

  const model = is(type, 'class') && kindOf(type) === 'model' ? type.definition : undefined;
  const parses = (
    model ? editing.project.references.to(model.name, model.source.file) : []
  ).flatMap((setting) => parseAt(setting) ?? []);
  // A null under one name would hide a value that is sent under the field's other one.
  const isFillable = (path: Path): boolean =>
    !isBehindChoice(advertised, path) &&
    fieldsAt(advertised, path).every(({ field }) => field.slot.name === path.at(-1)) &&
    !parses.some((parse) => readsKey(parse, path.at(-1)!));
  if (parses.length === 0 || !paths.every(isFillable)) throw defaults;
  const marking = { paths: [], add: [], drop: [], optional: paths };
  return {
    defaults: parses.map(({ given }) => edited(passThrough(editing, given, marking, 'fill'))),
    optional: paths,
  };
}

/** A call of the marker to write in the file of `span`, and the edits that let it work there. */
function markerCall(
  { project, scope }: Editing,
  span: Span,
  marking: Marking,
): { text: string; edits: Edit[] } {
  const { name, edits, update } = importer(project, span).marker(scope, needsCurrent(marking));
  return {
    text: `${name}(${formatMarking(marking, quoteIn(span.source))})`,
    edits: [...edits, ...update],
  };
}

function passThrough(editing: Editing, span: Span, marking: Marking, method: string): Edit[] {
  const { text, edits } = markerCall(editing, span, marking);
  const { source, start, end } = span;
  return [...edits, insert(source, start, `${text}.${method}(`), insert(source, end, ')')];
}

/**
 * Passes a model's schema through the marker where it is handed over. Where one place serves many
 * models, or none was seen, the marker decorates the model.
 */
function mark(
  editing: Editing,
  { generation: { type, call, written, marker }, given }: Model,
  marking: Marking,
): Edit[][] {
  if (marker) {
    const { source } = marker.span;
    const { update } = importer(editing.project, marker.span).marker(
      editing.scope,
      needsCurrent(marking),
    );
    return [[remark(marker, formatMarking(marking, quoteIn(source))), ...update]];
  }

  const candidates: Edit[][] = [];
  const key = given && /^["']?input_?[sS]chema["']?\s*[=:]\s*/.exec(textOf(given));
  if (key)
    candidates.push(
      passThrough(editing, { ...given, start: given.start + key[0].length }, marking, 'schema'),
    );
  const definition = is(type, 'class') ? type.definition : undefined;
  if (definition) {
    const { source, start } = definition;
    const { text, edits } = markerCall(editing, definition, marking);
    const line = `@${text}.model${newlineOf(source)}${indentationOf(definition) ?? ''}`;
    candidates.push([...edits, insert(source, start, line)]);
  }
  if (written) candidates.push(passThrough(editing, call, marking, 'schema'));
  return candidates;
}
