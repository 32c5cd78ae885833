import { ANNOTATION, own, type Path } from '../../../analyze/schema.js';
import { closure } from '../../../collections.js';
import type { Fix, PlannedHeader, StepKind } from '../../../rewrite/types.js';
import { argument, is, itemsOf, nameOf, valueIn, type Slot } from '../evaluate/values.js';
import type { Expression, ExpressionOf, Span } from '../python/ast.js';
import { reachableNodes, splitDefinitions, type Node } from '../schema/node.js';
import { aliasOf, fieldConstantOf, variantOf } from './aliases.js';
import { amend, extend, quoteIn, writtenType, type Extra } from './declaration.js';
import { fieldsAt, type FieldNode } from './fields.js';
import { skipNone } from './skip-none.js';
import { mayEdit, type Editing, type Effect } from './permission.js';
import type { Project } from './project.js';
import { attempt, RefusalError } from './refusal.js';
import { isSameSpan, partsOf } from './syntax.js';
import { replace } from './text.js';
import { fieldCalls, hasNone, typeOf } from './types.js';
import { amended, edited, joined, NOTHING, type Way } from './way.js';

/** One header in Pydantic's own words. Where a part is undefined, only the marker can do it. */
export interface LeafSpelling {
  readonly header: PlannedHeader;
  /** Writes or renames the annotation. */
  readonly naming: Way | undefined;
  /** Then lets clients reach it. */
  readonly reaching: Way | undefined;
}

const ABOUT_THE_LEAF = new Set<StepKind>(['annotate', 'rename', 'send-credential']);

export function spellLeaf(
  editing: Editing,
  advertised: Node,
  fix: Fix,
  header: PlannedHeader,
): LeafSpelling {
  const { path } = header;
  const steps = fix.steps.filter((step) => step.path && startsWith(path, step.path));
  const kinds = new Set(
    steps.filter((step) => step.path!.length === path.length).map(({ kind }) => kind),
  );
  const isBehind = steps.some((step) => step.path!.length > 0 && step.path!.length < path.length);
  const leaves = fieldsAt(advertised, path);
  if (leaves.length === 0) {
    const isNamed = !kinds.has('annotate') && !kinds.has('rename');
    const isThere = !isBehind && [...kinds].every((kind) => ABOUT_THE_LEAF.has(kind));
    return {
      header,
      naming: isNamed ? NOTHING : undefined,
      reaching: isThere ? NOTHING : undefined,
    };
  }

  const spelled = leaves.map((leaf): Omit<LeafSpelling, 'header'> => {
    const keys = missingKeys(leaf, header, kinds.has('clamp') ? plannedLeaf(fix, path) : undefined);
    if (kinds.has('annotate')) return annotate(editing, leaf, header, keys);
    const naming = kinds.has('rename') ? rename(editing, advertised, leaf, header.name) : NOTHING;
    return { naming, reaching: isBehind ? undefined : reach(editing, leaf, keys) };
  });
  const naming = joined(spelled.map((each) => each.naming));
  const reaching = naming && !isBehind ? joined(spelled.map((each) => each.reaching)) : undefined;
  return { header, naming, reaching };
}

function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((name, at) => name === path[at]);
}

function plannedLeaf(fix: Fix, path: Path): unknown {
  return path.reduce<unknown>((at, name) => own(own(at, 'properties'), name), fix.schema);
}

/**
 * What the leaf must state beside its annotation. `anyOf` can stay, since `type` rules null out.
 * Undefined where Pydantic would take it away again, as it does a `type` that repeats a `$ref`'s.
 */
function missingKeys(leaf: Node, { type }: PlannedHeader, clamped: unknown): Extra | undefined {
  if (leaf.entries.has('$ref')) return undefined;
  const bounds = ['minimum', 'maximum']
    .map((key) => [key, own(clamped, key)] as const)
    .filter(([, value]) => Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER);
  return valueIn(leaf, 'type') === type ? bounds : [['type', type], ...bounds];
}

/** Annotates the alias or the `Field` constant that serves only this argument, or else the declaration. */
function annotate(
  editing: Editing,
  leaf: FieldNode,
  { name, type }: PlannedHeader,
  keys: Extra | undefined,
): Omit<LeafSpelling, 'header'> {
  const { project } = editing;
  const { slot } = leaf.field;
  const annotation = [ANNOTATION, name] as const;
  // The SDK advertises a parameter with no type as a string, and hands it any value.
  if (!slot.type)
    return { naming: declare(editing, leaf, [annotation, ['type', type]]), reaching: NOTHING };
  const stated = statedSchemaOf(project, slot);
  if (stated && keys && servesOne(editing, stated, keys)) {
    const edits = extend(
      project.machine,
      undefined,
      stated,
      [annotation, ...keys],
      quoteIn(stated.source),
    );
    return { naming: edited(edits), reaching: NOTHING };
  }
  const isShareable = !hasCallableExtra(project, leaf);
  const alias = isShareable ? aliasOf(project, slot) : undefined;
  // What is shared gets an edit that depends on it alone, so that all its tools ask for the same.
  const typed: Extra = alias && hasNone(alias.type) ? [['type', type]] : [];
  if (alias && servesOne(editing, alias.written.type!, typed)) {
    const [text, more] = alias.type.metadata;
    const shorthand = editing.isFastMcp && typeof text === 'string' && !more ? text : undefined;
    const naming = edited(
      amend(project, alias.written, { extra: [annotation, ...typed], shorthand }),
    );
    if (alias.isInUnion) return { naming, reaching: edited(skipNone(editing, leaf)) };
    const rest = keys?.filter(([key]) => key !== typed[0]?.[0]);
    return { naming, reaching: rest && declare(editing, leaf, rest) };
  }
  const constant = isShareable ? fieldConstantOf(project, slot) : undefined;
  if (constant && servesOne(editing, constant.value!, [])) {
    const naming = edited(amend(project, constant, { extra: [annotation] }));
    return { naming, reaching: keys && declare(editing, leaf, keys) };
  }
  const whole = keys && declare(editing, leaf, [annotation, ...keys]);
  if (whole) return { naming: whole, reaching: NOTHING };
  return { naming: declare(editing, leaf, [annotation]), reaching: undefined };
}

/** The dict of a `WithJsonSchema`. Under FastMCP it replaces what a `Field` says too. */
function statedSchemaOf({ machine }: Project, slot: Slot): Expression | undefined {
  const item = typeOf(machine, slot).metadata.findLast(
    (each) => nameOf(each) === 'pydantic.WithJsonSchema',
  );
  const schema = is(item, 'instance') ? argument(item, 0, 'json_schema') : undefined;
  return is(schema, 'dict') ? schema.written?.expression : undefined;
}

/** Whether what is at `span` may be annotated, and given `keys`: it declares one name and no other. */
function servesOne(editing: Editing, span: Span, keys: Extra): boolean {
  return mayEdit(editing, span, effectOf(keys)) && editing.project.usesOf(span).declared.size === 1;
}

function effectOf(extra: Extra): Effect {
  return extra.every(([key]) => key === ANNOTATION) ? 'annotation' : 'schema';
}

/** Changes the name where it is written, or else overrides it at the declaration. */
function rename(editing: Editing, whole: Node, leaf: FieldNode, name: string): Way | undefined {
  const nodes = reachableNodes(leaf, splitDefinitions(whole).definitions);
  const entry = [...nodes].map(({ entries }) => entries.get(ANNOTATION)).find(Boolean);
  const write = (old: Expression): Way | undefined =>
    edited([replace(old, quoteIn(old.source)(name))]);

  const dict = entry && dictAround(editing.project, entry.span);
  const pair = dict?.pairs.find((each) => isSameSpan(each, entry!.span));
  if (pair && servesOne(editing, dict!, [])) return write(pair.value);
  // The name may be handed to a factory: `header("Regoin")`.
  const { slot } = leaf.field;
  const roots = [
    slot.declaration?.annotation,
    slot.declaration?.value,
    aliasOf(editing.project, slot)?.written.type,
  ];
  const calls = [
    ...closure(
      roots.filter((each) => each !== undefined),
      partsOf,
    ),
  ].filter((each) => each.kind === 'call');
  for (const call of calls) {
    const item = call.items.find(
      ({ keyword, value }) =>
        value.kind === 'constant' &&
        value.value === entry?.value &&
        !/^(title|alias|description|default)$/.test(keyword ?? ''),
    );
    if (item && servesOne(editing, call, [])) return write(item.value);
  }
  return leaf.entries.has(ANNOTATION) ? declare(editing, leaf, [[ANNOTATION, name]]) : undefined;
}

/** The first way that is open, from the one that is written once to the one at this use. */
function reach(editing: Editing, leaf: FieldNode, keys: Extra | undefined): Way | undefined {
  const entry = leaf.entries.get(ANNOTATION);
  if (!entry) return edited(skipNone(editing, leaf));
  if (!keys || keys.length === 0) return keys && NOTHING;
  // Other uses of a generic bind its variable to other types.
  if (leaf.field.isVariable) return leaf.field.owner ? undefined : declare(editing, leaf, keys);

  const { machine } = editing.project;
  const dict = dictAround(editing.project, entry.span);
  if (dict && mayEdit(editing, dict, 'schema'))
    return edited(extend(machine, undefined, dict, keys, quoteIn(dict.source)));
  const isOnlyNull = keys.length === 1 && itemsOf(valueIn(leaf, 'anyOf')).length === 2;
  const once = isOnlyNull ? skipNone(editing, leaf) : undefined;
  const variant =
    once || hasCallableExtra(editing.project, leaf)
      ? undefined
      : variantOf(editing, leaf.field, keys);
  return edited(once ?? variant) ?? declare(editing, leaf, keys);
}

/** Puts keys into the `json_schema_extra` of the field or the parameter itself. */
function declare(editing: Editing, leaf: FieldNode, extra: Extra): Way | undefined {
  const { project } = editing;
  const { slot, owner } = leaf.field;
  if (extra.length === 0) return NOTHING;
  if (hasCallableExtra(project, leaf)) return undefined;
  if (!owner) return amended(slot, { extra });
  const written = attempt(() => writtenType(project.machine, slot));
  if (
    written instanceof RefusalError ||
    !mayEdit(editing, slot.declaration!.annotation!, effectOf(extra))
  )
    return undefined;
  return amended(slot, { extra });
}

/** Pydantic drops a callable `json_schema_extra` that meets a dict. */
function hasCallableExtra({ machine }: Project, { field }: FieldNode): boolean {
  return fieldCalls(machine, field.slot).some(({ keywords, open }) => {
    const extra = keywords.get('json_schema_extra')?.value ?? null;
    return open !== undefined || (extra !== null && !is(extra, 'dict'));
  });
}

/** The dict display that has a pair at `span`. */
function dictAround({ references }: Project, span: Span): ExpressionOf<'dict'> | undefined {
  const dict = references.at(span).expressions.at(-1);
  return dict?.kind === 'dict' && dict.pairs.some((pair) => isSameSpan(pair, span))
    ? dict
    : undefined;
}
