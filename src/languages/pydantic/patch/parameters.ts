import { append } from '../../../collections.js';
import { ANNOTATION, sameJson, type Path, type Schema } from '../../../analyze/schema.js';
import type { Fix } from '../../../rewrite/types.js';
import type { Edit } from '../../language.js';
import { valueIn, type Slot, type UserFunction } from '../evaluate/values.js';
import { textOf, type Parameter, type Span } from '../python/ast.js';
import { follow } from '../schema/json.js';
import { markingOf } from '../schema/marked.js';
import { entriesOf, type FieldOrigin, type Node } from '../schema/node.js';
import type { Origin } from '../tools/describe.js';
import { addMetadata } from './declaration.js';
import { Declined, defaultToNull, editable, isDefaulted, remark } from './fields.js';
import { importer } from './imports.js';
import { formatMarking, parameterPointer, pathsByParameter, removalsOf } from './markings.js';
import { plainDefault } from './null-default.js';
import type { Project } from './project.js';
import { removeItem, replace } from './text.js';

/** What one parameter needs. */
interface Change {
  /** Undefined where it needs no marker for its headers. */
  readonly paths: readonly Path[] | undefined;
  readonly drop: readonly unknown[];
  /** The required fields below it that the marker is to fill with None. */
  readonly optional: readonly Path[];
  readonly defaultsToNull: boolean;
  /** Its own annotation comes from a `Field` that others share, and must go. */
  readonly resets: boolean;
}

/** Marks the parameters of a tool's function. A model changes only to get a null default. */
export function spellParameters(
  project: Project,
  { handler, generated, isOrdered }: Extract<Origin, { kind: 'parameters' }>,
  advertised: Node,
  schema: Schema,
  fix: Fix,
): Edit[][] {
  const fieldOf = (name: string): FieldOrigin | undefined =>
    (valueIn(valueIn(generated, 'properties'), name) as Node | undefined)?.field;
  const paths = pathsByParameter(fix);
  const [marked, defaulted, reset] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const nested: Path[] = [];
  const common: Edit[] = [];
  for (const { kind, path } of fix.steps) {
    if (!path?.[0] || kind === 'send-credential' || kind.startsWith('remove') || kind === 'strip')
      continue;
    marked.add(path[0]);
    if (!isDefaulted(kind)) continue;
    if (path.length === 1) defaulted.add(path[0]);
    else nested.push(path);
  }
  if (isOrdered) checkOrder(generated, defaulted);

  // A marker also clears its header from the definitions, for the parameters that share them.
  const needed = new Map<string, unknown[]>();
  const perhaps = new Map<string, unknown[]>();
  const keepers = new Set<string>();
  for (const { name, pointer, parameters, keeper } of removalsOf(schema, fix)) {
    const { span } = follow(advertised, handler.span, `${pointer}/${ANNOTATION}`);
    const [first = ''] = parameters;
    const field = fieldOf(first);
    if (field && parameters.length === 1 && isInside(span, field.slot.span) && isPair(span)) {
      common.push(deleteAnnotation(span));
    } else if (field?.extra?.keys.includes(ANNOTATION) && pointer === parameterPointer(first)) {
      if (field.extra.keys.length > 1) {
        const reason = `The annotation of ${first} comes with other keys from a json_schema_extra that is written elsewhere.`;
        throw new Declined(
          reason,
          `Give ${first} a Field of its own, without the annotation.`,
          field.slot.span,
        );
      }
      if (isInside(field.extra.span, field.slot.span)) common.push(removeItem(field.extra.span));
      else reset.add(first);
    } else {
      if (keeper !== undefined) keepers.add(keeper);
      for (const parameter of parameters) {
        if (parameter !== keeper) append(keeper === undefined ? needed : perhaps, parameter, name);
      }
    }
  }

  const candidate = (
    lifted: ReadonlySet<string>,
    drops: readonly Map<string, unknown[]>[],
    defaults: readonly Edit[] | undefined,
  ): Edit[] => {
    const names = new Set([...lifted, ...reset, ...drops.flatMap((each) => [...each.keys()])]);
    const edits = [...names].flatMap((name) => {
      const field = fieldOf(name);
      const change = {
        paths: lifted.has(name) || field?.marker ? (paths.get(name) ?? []) : undefined,
        drop: drops.flatMap((each) => each.get(name) ?? []),
        optional: defaults
          ? []
          : nested.filter(([top]) => top === name).map((path) => path.slice(1)),
        defaultsToNull: defaulted.has(name),
        resets: reset.has(name),
      };
      return field ? editParameter(project, handler, field, change) : [];
    });
    return [...common, ...(defaults ?? []), ...edits];
  };
  // A default reads best on its field. Where it cannot stand, or changes an output, the marker fills in.
  const ways = nested.length > 0 ? [...onFields(project, generated, nested), undefined] : [[]];
  return ways.flatMap((defaults) => [
    candidate(new Set([...marked, ...keepers]), [needed], defaults),
    ...(perhaps.size > 0 ? [candidate(marked, [needed, perhaps], defaults)] : []),
  ]);
}

/** Pydantic cannot build a call's validator if a required positional parameter follows a default. */
function checkOrder(generated: Node, defaulted: ReadonlySet<unknown>): void {
  let earlier: Slot | undefined;
  for (const [name, { value }] of entriesOf(valueIn(generated, 'properties'))) {
    const { slot, required } = (value as Node).field!;
    if ((slot.declaration as Parameter).mode !== 'positional') continue;
    if (defaulted.has(name)) earlier ??= slot;
    else if (earlier && required) {
      throw new Declined(
        `${earlier.name} needs the default None, and the server would not start with the required ${slot.name} after it.`,
        `Move ${earlier.name} behind the required parameters, or put "*," before ${slot.name}.`,
        earlier.span,
      );
    }
  }
}

/** The edits that give these fields a null default, if they can all have one. */
function onFields(project: Project, generated: Node, paths: readonly Path[]): Edit[][] {
  try {
    return [paths.flatMap((path) => defaultToNull(project, generated, path))];
  } catch (error) {
    if (error instanceof Declined) return [];
    throw error;
  }
}

function editParameter(
  project: Project,
  handler: UserFunction,
  { slot, marker, shorthand }: FieldOrigin,
  { paths, drop, optional, defaultsToNull, resets }: Change,
): Edit[] {
  const { machine } = project;
  const written = editable(project, slot);
  const imports = importer(project, slot.span.source);
  const edits: Edit[] = [];
  const items: string[] = [];
  const field = (keyword: string): string => {
    const named = imports.library('pydantic', 'Field');
    edits.push(...named.edits);
    return `${named.name}(${keyword})`;
  };

  // FastMCP takes a string for a description only where it is all the metadata.
  if (shorthand !== undefined) {
    const { type } = written;
    const text = type?.kind === 'subscript' && type.items.length === 2 ? type.items[1] : undefined;
    const isThere = text && machine.evaluate(text.value, slot.scope) === shorthand;
    if (isThere) edits.push(replace(text, field(`description=${textOf(text)}`)));
    else items.push(field(`description=${written.quote(shorthand)}`));
  }
  if (defaultsToNull) {
    const plain = plainDefault(machine, written, handler);
    if (plain) edits.push(...plain);
    else items.push(field('default=None'));
  }
  if (resets) items.push(field('json_schema_extra=None'));

  const old = marker && markingOf(marker);
  const isOwn = marker !== undefined && isInside(marker.span, slot.span);
  if (paths || drop.length > 0) {
    const list = formatMarking(
      {
        paths: paths ?? [],
        drop: [...(old?.drop ?? []), ...drop],
        optional: [...(old?.optional ?? []), ...optional].filter((each) =>
          paths?.some((path) => sameJson(path, each)),
        ),
      },
      written.quote,
    );
    if (isOwn) edits.push(remark(marker, list));
    else {
      const named = imports.marker();
      edits.push(...named.edits);
      items.push(`${named.name}(${list})`);
    }
  }
  // The closing bracket of a new `Annotated` goes before a new default at the same offset.
  const typed = addMetadata(
    machine,
    written,
    items,
    imports.library,
    isOwn ? marker.span : undefined,
  );
  return [...typed, ...edits];
}

function isInside(inner: Span, outer: Span): boolean {
  return (
    inner.source.file === outer.source.file && outer.start <= inner.start && inner.end <= outer.end
  );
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
