import type { Path, Schema } from '../../../analyze/schema.js';
import type { Fix } from '../../../rewrite/types.js';
import type { Edit } from '../../language.js';
import { valueIn, type Slot, type UserFunction } from '../evaluate/values.js';
import { markingOf, type Marking } from '../schema/marked.js';
import { entriesOf, type FieldOrigin, type Node } from '../schema/node.js';
import type { Origin } from '../tools/describe.js';
import { writtenType, type Extra, type Written } from './declaration.js';
import { isBehindChoice, isDefaulted, remark, type FieldNode } from './fields.js';
import { checkFramework } from './framework.js';
import { importer } from './imports.js';
import { keepOrder } from './keyword-only.js';
import { spellLeaf, type LeafSpelling } from './leaf.js';
import { formatMarking, markingFor, needsCurrent } from './markings.js';
import { defaultField } from './field-default.js';
import { checkDoors, defaultParameter } from './null-default.js';
import type { Editing } from './permission.js';
import { attempt, RefusalError } from './refusal.js';
import { spellRemovals } from './removals.js';
import { isInside } from './syntax.js';
import { amended, edited, editsOf, joined, type Way } from './way.js';

/** What all the attempts at one tool's fix go by. */
interface Task {
  readonly handler: UserFunction;
  readonly advertised: Node;
  readonly generated: Node;
  readonly fix: Fix;
  /** The parameters that have a step at or below them. */
  readonly stepped: ReadonlySet<string>;
  /** The parameters that get a null default. */
  readonly defaulted: ReadonlySet<Slot>;
  /** The fields below parameters that get one, or else have the marker supply their null. */
  readonly optional: readonly Path[];
  /** Where the keyword-only parameters will begin, if that moves. */
  readonly star: number | undefined;
}

/** What one attempt asks of a parameter, besides its headers. */
interface Change {
  readonly name: string;
  readonly field: FieldOrigin;
  /** It gets the marker, whatever Pydantic could say itself. */
  readonly isMarked: boolean;
  readonly drop: readonly unknown[];
  /** Its `json_schema_extra` starts again, with these keys. */
  readonly reset: Extra | undefined;
}

/**
 * The fixes of a tool that is a function, the best first: in Pydantic's own words where the types
 * are declared, then beside them, then within the signature, and last with the marker throughout.
 */
export function spellParameters(
  editing: Editing,
  origin: Extract<Origin, { kind: 'parameters' }>,
  advertised: Node,
  schema: Schema,
  fix: Fix,
): Edit[][] {
  const { project } = editing;
  const { handler, generated, isOrdered } = origin;
  const properties = [...entriesOf(valueIn(generated, 'properties'))];
  const fields = new Map(
    properties.map(([name, { value }]) => [name as string, (value as FieldNode).field]),
  );
  const slotOf = (name: string): Slot => fields.get(name)!.slot;
  const stepped = new Set(
    fix.steps.flatMap(({ kind, path }) =>
      /^(remove|strip|send)/.test(kind) ? [] : (path?.[0] ?? []),
    ),
  );
  const relaxed = fix.steps.flatMap(({ kind, path }) => (isDefaulted(kind) && path ? [path] : []));
  const defaulted = new Set(
    relaxed.flatMap(([name, inner]) => (inner === undefined ? slotOf(name!) : [])),
  );
  for (const path of relaxed) checkDoors(project, handler, path, slotOf(path[0]!));
  checkFramework(project, origin, [...stepped].map(slotOf), defaulted);
  const order = isOrdered
    ? keepOrder(project, handler, [...fields.values()], defaulted)
    : undefined;
  const { edits, resets, dropped, keepers, leftOver } = spellRemovals(advertised, schema, fix);
  // The marker leaves the members of a union as they are, so they would go on requiring the field.
  const inChoices = relaxed.filter((path) => isBehindChoice(generated, path));
  const defaults = inChoices.flatMap((path) => defaultField(editing, generated, path));
  const optional = relaxed.filter((path) => path.length > 1 && !inChoices.includes(path));
  const task = {
    handler,
    advertised,
    generated,
    fix,
    stepped,
    defaulted,
    optional,
    star: order?.star,
  };

  const candidate = (attempted: Editing, marked: ReadonlySet<string>, drops = [dropped]): Edit[] =>
    editsOf(project, [
      edited([...edits, ...(order?.edits ?? [])]),
      ...[...fields].flatMap(([name, field]) => {
        const drop = drops.flatMap((each) => each.get(name) ?? []);
        const isMarked = marked.has(name);
        return editParameter(attempted, task, {
          name,
          field,
          isMarked,
          drop,
          reset: resets.get(name),
        });
      }),
      ...defaults,
    ]);
  const local = { ...editing, within: handler.definition };
  const results = [
    () => candidate(editing, keepers),
    () => candidate({ ...local, addsAliases: true }, keepers),
    () => candidate(local, keepers),
    () => candidate(local, new Set([...stepped, ...keepers])),
    () => candidate(local, stepped, [dropped, leftOver]),
  ].map(attempt);
  const candidates = results.filter((each): each is Edit[] => !(each instanceof RefusalError));
  if (candidates.length === 0 && results[0] instanceof RefusalError) throw results[0];
  return candidates;
}

function editParameter(editing: Editing, task: Task, change: Change): Way[] {
  const { project } = editing;
  const { advertised, generated, fix } = task;
  const { name, field, isMarked, drop, reset } = change;
  const { slot, marker, shorthand } = field;
  const headers = task.stepped.has(name) ? fix.headers.filter(({ path }) => path[0] === name) : [];
  const leaves = headers.map((header) => spellLeaf(editing, advertised, fix, header));
  const optional = task.optional.filter(([top]) => top === name);
  const unmarked =
    isMarked || drop.length > 0
      ? undefined
      : joined([
          ...leaves.flatMap(({ naming, reaching }) => [naming, reaching]),
          ...optional.map((path) => defaultInModel(editing, generated, path)),
        ]);
  const ways = unmarked ? [unmarked] : leaves.flatMap(({ naming }) => naming ?? []);
  const isDefaultedHere = task.defaulted.has(slot);
  const isAmended = unmarked?.amendments.some(([each]) => each === slot);
  if (unmarked && !isAmended && !reset && !isDefaultedHere) return ways;

  const written = writtenType(project.machine, slot);
  const marked = unmarked
    ? undefined
    : mark(editing, written, field, markingAt(task, change, leaves, optional));
  const defaults = isDefaultedHere
    ? defaultParameter(project, task.handler, slot, task.star)
    : undefined;
  const amendment = {
    reset,
    keywords: defaults?.keywords ?? [],
    after: marked?.items ?? [],
    shorthand,
    last: marker && isInside(marker.span, slot.span) ? marker.span : undefined,
  };
  return [
    amended(slot, amendment, [...(marked?.edits ?? []), ...(defaults?.edits ?? [])]),
    ...ways,
  ];
}

/** What the parameter's marker must say, with paths that start at the parameter. */
function markingAt(
  { fix, stepped }: Task,
  { name, field: { marker }, isMarked, drop }: Change,
  leaves: readonly LeafSpelling[],
  optional: readonly Path[],
): Marking {
  const sends = stepped.has(name) || isMarked || marker !== undefined;
  const headers = sends ? fix.headers.filter(({ path }) => path[0] === name) : [];
  const added = leaves.flatMap(({ naming, header }) => (naming ? [] : [header.path.slice(1)]));
  return markingFor(
    headers.map((header) => ({ ...header, path: header.path.slice(1) })),
    marker && markingOf(marker),
    { added, drop, optional: optional.map((path) => path.slice(1)) },
  );
}

/** Changes the marker that the parameter has, or gives the item for a new one. */
function mark(
  { project, scope }: Editing,
  { quote }: Written,
  { slot, marker }: FieldOrigin,
  marking: Marking,
): { edits: Edit[]; items: string[] } {
  const list = formatMarking(marking, quote);
  const { name, edits, update } = importer(project, slot.span).marker(scope, needsCurrent(marking));
  return marker && isInside(marker.span, slot.span)
    ? { edits: [remark(marker, list), ...update], items: [] }
    : { edits: [...edits, ...update], items: [`${name}(${list})`] };
}

/** A default reads best on its field. Where it cannot stand there, the marker supplies the null. */
function defaultInModel(editing: Editing, generated: Node, path: Path): Way | undefined {
  const ways = attempt(() => defaultField(editing, generated, path));
  return ways instanceof RefusalError ? undefined : joined(ways);
}
