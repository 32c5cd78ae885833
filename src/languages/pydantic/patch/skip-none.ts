import { ANNOTATION } from '../../../analyze/schema.js';
import { closure } from '../../../collections.js';
import type { Edit } from '../../language.js';
import { is, itemsOf, nameOf, valueIn, type Value } from '../evaluate/values.js';
import { textOf, type Expression, type Span } from '../python/ast.js';
import { aliasOf } from './aliases.js';
import type { FieldNode } from './fields.js';
import { importer } from './imports.js';
import { mayEdit, type Editing } from './permission.js';
import type { Project } from './project.js';
import { isInside, isNone, isSameSpan, partsOf } from './syntax.js';
import { replace } from './text.js';
import { fieldCalls, hintOf, isPlain, typeOf } from './types.js';

/** The keywords of a `Field` that say nothing of how its value is validated. */
const DESCRIPTIVE =
  /^(default(_factory)?|(validation_|serialization_)?alias|title|description|examples|deprecated|json_schema_extra|validate_default|repr|exclude|frozen|kw_only)$/;

/**
 * Leaves None out of the schema, so that the other alternative is all of it.
 *
 *     Region | None  or  Optional[Region]  →  Region | SkipJsonSchema[None]
 *
 * Pydantic then validates a union in place of a nullable. So null would meet the other alternative's
 * validators, and a constraint around both would be applied to null: neither may be there.
 */
export function skipNone(editing: Editing, leaf: FieldNode): Edit[] | undefined {
  const { project } = editing;
  const { machine } = project;
  const { slot, isVariable } = leaf.field;
  const { value: union, metadata } = typeOf(machine, slot);
  const arms = itemsOf(valueIn(leaf, 'anyOf')).filter((arm) => valueIn(arm, 'type') !== 'null');
  if (isVariable || arms.length !== 1 || typeof valueIn(arms[0], 'type') !== 'string')
    return undefined;
  if (!is(union, 'generic') || !isPlain(machine, hintOf(machine, slot))) return undefined;
  const isConstrained =
    metadata.some((item) => typeof item !== 'string' && nameOf(item) !== 'pydantic.Field') ||
    fieldCalls(machine, slot).some(
      ({ keywords, open }) => open || [...keywords.keys()].some((key) => !DESCRIPTIVE.test(key)),
    );
  const written = expressionAt(project, union.span);
  if (
    isConstrained ||
    !written ||
    !isAlwaysAnnotated(project, leaf, written) ||
    !mayEdit(editing, written, 'schema')
  )
    return undefined;
  // Another use of an alias may be the one that puts a constraint around it.
  if (!isInside(written, slot.span) && project.usesOf(written).isWrapped) return undefined;

  const { name, edits } = importer(project, written).library(
    'pydantic.json_schema',
    'SkipJsonSchema',
  );
  const skipped = `${name}[None]`;
  const members = membersOf(written);
  const none = members.find(isNone);
  if (none) return [...edits, replace(none, skipped)];
  // A string has no `|`.
  if (
    written.kind !== 'subscript' ||
    nameOf(union) !== 'typing.Optional' ||
    members[0]?.kind === 'constant'
  )
    return undefined;
  const [item] = written.items;
  const { source, start, end } = written;
  const [head, tail] = [
    { source, start, end: item!.start },
    { source, start: item!.end, end },
  ];
  if ([head, tail].some((gap) => textOf(gap).includes('#'))) return undefined;
  return [...edits, replace(head, ''), replace(tail, ` | ${skipped}`)];
}

/** A union that others take without the annotation, such as a general `MaybeText`, must keep its null. */
function isAlwaysAnnotated(project: Project, leaf: FieldNode, union: Span): boolean {
  const { slot } = leaf.field;
  const [arm] = itemsOf(valueIn(leaf, 'anyOf'));
  if (isInside(union, slot.span) || valueIn(arm, ANNOTATION) !== undefined) return true;
  const alias = aliasOf(project, slot);
  const annotates = (item: Value): boolean =>
    is(item, 'instance') &&
    valueIn(item.keywords.get('json_schema_extra')?.value, ANNOTATION) !== undefined;
  return !!alias && isInside(union, alias.statement) && alias.type.metadata.some(annotates);
}

/** The expression at `span`, which may be inside a quoted annotation. */
function expressionAt({ machine, references }: Project, span: Span): Expression | undefined {
  const found = references.at(span).expressions.at(-1);
  const isQuoted = found?.kind === 'constant' && typeof found.value === 'string';
  const roots = isQuoted ? [machine.parseQuoted(found.value, found)] : found ? [found] : [];
  return [...closure(roots, partsOf)].find((each) => isSameSpan(each, span));
}

function membersOf(union: Expression): Expression[] {
  if (union.kind === 'binary') return [union.left, union.right];
  return union.kind === 'subscript' ? union.items.map(({ value }) => value) : [];
}
