import type { Path, Schema } from '../../../analyze/schema.js';
import type { Fix } from '../../../rewrite/types.js';
import type { Edit } from '../../language.js';
import { valueIn, type Slot } from '../evaluate/values.js';
import { markingOf } from '../schema/marked.js';
import { entriesOf, type FieldOrigin, type Node } from '../schema/node.js';
import type { Origin } from '../tools/describe.js';
import { amend, writtenType, type Extra } from './declaration.js';
import { isDefaulted, remark, type FieldNode } from './fields.js';
import { checkFramework } from './framework.js';
import { importer } from './imports.js';
import { edited, joined, spellLeaf, type Way } from './leaf.js';
import { formatMarking, markingFor, needsCurrent } from './markings.js';
import { defaultField, defaultParameter, keepOrder } from './null-default.js';
import type { Editing } from './permission.js';
import { attempt, RefusalError } from './refusal.js';
import { spellRemovals } from './removals.js';
import { isInside } from './syntax.js';

type Parameters = Extract<Origin, { kind: 'parameters' }>;

/** What one parameter needs, besides its headers. */
interface Change {
  /** It gets the marker, whatever Pydantic could say itself. */
  readonly isMarked: boolean;
  readonly drop: readonly unknown[];
  /** Its `json_schema_extra` starts again, with these keys. */
  readonly reset: Extra | undefined;
  readonly defaultsToNull: boolean;
}

/**
 * The fixes of a tool that is a function, the best first: in Pydantic's own words where the types
 * are declared, then beside them, then within the function's signature alone, and last with the marker throughout.
 */
export function spellParameters(
  editing: Editing,
  origin: Parameters,
  advertised: Node,
  schema: Schema,
  fix: Fix,
): Edit[][] {
  const { project } = editing;
  const { handler, generated, isOrdered } = origin;
  const fields = new Map(
    [...entriesOf(valueIn(generated, 'properties'))].map(([name, { value }]) => [
      name as string,
      (value as FieldNode).field,
    ]),
  );
  const steps = fix.steps.filter(
    ({ kind, path }) => path?.length && !/^(remove|strip|send)/.test(kind),
  );
  const stepped = new Set(steps.map(({ path }) => path![0]!));
  const defaulted = new Set<Slot>();
  for (const { kind, path } of steps)
    if (isDefaulted(kind) && path!.length === 1) defaulted.add(fields.get(path![0]!)!.slot);
  checkFramework(
    project,
    origin,
    [...stepped].map((name) => fields.get(name)!.slot),
    defaulted,
  );
  const order = isOrdered
    ? keepOrder(project, handler, [...fields.values()], defaulted)
    : undefined;
  const { edits, resets, dropped, keepers, leftOver } = spellRemovals(advertised, schema, fix);

  function editParameter(
    attempted: Editing,
    name: string,
    field: FieldOrigin,
    change: Change,
  ): Edit[] {
    const { slot, marker, shorthand } = field;
    const headers = fix.headers.filter(({ path }) => path[0] === name);
    const leaves = stepped.has(name)
      ? headers.map((each) => spellLeaf(attempted, advertised, fix, each))
      : [];
    const optional = steps.flatMap(({ kind, path }) =>
      isDefaulted(kind) && path![0] === name && path!.length > 1 ? [path!] : [],
    );
    const unmarked =
      change.isMarked || change.drop.length > 0
        ? undefined
        : joined([
            ...leaves.flatMap(({ naming, reaching }) => [naming, reaching]),
            ...optional.map((path) => defaultInModel(attempted, generated, path)),
          ]);
    const way = unmarked ?? joined(leaves.flatMap(({ naming }) => naming ?? []))!;
    const isIdle = unmarked && way.extra.length === 0 && !change.reset && !change.defaultsToNull;
    if (isIdle) return [...way.edits];

    const written = writtenType(project.machine, slot);
    const own = marker && isInside(marker.span, slot.span) ? marker : undefined;
    const more = [...way.edits];
    const after: string[] = [];
    if (!unmarked) {
      const isSent = stepped.has(name) || change.isMarked || marker;
      const marking = markingFor(
        isSent ? headers.map((each) => ({ ...each, path: each.path.slice(1) })) : [],
        marker && markingOf(marker),
        {
          added: leaves.flatMap(({ naming, header }) => (naming ? [] : [header.path.slice(1)])),
          drop: change.drop,
          optional: optional.map((path) => path.slice(1)),
        },
      );
      const list = formatMarking(marking, written.quote);
      const named = importer(project, slot.span.source).marker(
        editing.scope,
        needsCurrent(marking),
      );
      more.push(
        ...(own ? [remark(own, list), ...named.update] : [...named.edits, ...named.update]),
      );
      if (!own) after.push(`${named.name}(${list})`);
    }
    const defaults = change.defaultsToNull
      ? defaultParameter(project, handler, slot, order?.star)
      : undefined;
    const amended = amend(project, written, {
      extra: way.extra,
      reset: change.reset,
      keywords: defaults?.keywords ?? [],
      after,
      shorthand,
      last: own?.span,
    });
    // The closing bracket of a new `Annotated` goes before a new default at the same offset.
    return [...amended, ...more, ...(defaults?.edits ?? [])];
  }

  const candidate = (
    attempted: Editing,
    marked: ReadonlySet<string>,
    drops: readonly (typeof dropped)[],
  ): Edit[] => [
    ...edits,
    ...(order?.edits ?? []),
    ...[...fields].flatMap(([name, field]) =>
      editParameter(attempted, name, field, {
        isMarked: marked.has(name),
        drop: drops.flatMap((each) => each.get(name) ?? []),
        reset: resets.get(name),
        defaultsToNull: defaulted.has(field.slot),
      }),
    ),
  ];
  const local = { ...editing, within: handler.definition };
  const results = [
    () => candidate(editing, keepers, [dropped]),
    () => candidate({ ...local, addsAliases: true }, keepers, [dropped]),
    () => candidate(local, keepers, [dropped]),
    () => candidate(local, new Set([...stepped, ...keepers]), [dropped]),
    () => candidate(local, stepped, [dropped, leftOver]),
  ].map(attempt);
  const candidates = results.filter((each): each is Edit[] => !(each instanceof RefusalError));
  if (candidates.length === 0 && results[0] instanceof RefusalError) throw results[0];
  return candidates;
}

/** A default reads best on its field. Where it cannot stand there, the marker supplies the null. */
function defaultInModel(editing: Editing, generated: Node, path: Path): Way | undefined {
  const edits = attempt(() => defaultField(editing, generated, path));
  return edits instanceof RefusalError ? undefined : edited(edits);
}
