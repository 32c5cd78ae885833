import type { Edit } from '../../language.js';
import { is, nameOf, type Slot } from '../evaluate/values.js';
import { textOf, type Expression, type Statement } from '../python/ast.js';
import { unwrap, type Unwrapped } from '../schema/hint.js';
import type { FieldOrigin } from '../schema/node.js';
import {
  annotatedOf,
  formatExtra,
  quoteIn,
  writtenType,
  type Extra,
  type Written,
} from './declaration.js';
import { importBeside, importer } from './imports.js';
import { mayWrite, type Editing } from './permission.js';
import type { Project } from './project.js';
import { attempt, RefusalError } from './refusal.js';
import { bindingOf, isInside, isNone, lastName } from './syntax.js';
import { indentationOf, insert, lineEnd, newlineOf, replace } from './text.js';
import { fieldCalls } from './types.js';

/** The type alias that a declaration is written with. */
export interface Aliased {
  readonly name: string;
  readonly statement: Statement;
  /** Its value. */
  readonly written: Written;
  readonly type: Unwrapped;
  /** Its name in the declaration. */
  readonly use: Expression;
  /** The declaration adds None to it. */
  readonly isInUnion: boolean;
}

/** Finds `Zone` in `zone: Zone`, `zone: Zone | None` and `zone: Annotated[Optional[Zone], …]`. */
export function aliasOf({ machine, references }: Project, slot: Slot): Aliased | undefined {
  const own = attempt(() => writtenType(machine, slot));
  if (own instanceof RefusalError) return undefined;
  const inner = annotatedOf(machine, own)?.items[0]?.value ?? own.type;
  const use = inner && withoutNone(inner, (head) => nameOf(machine.evaluate(head, slot.scope)));
  const value = use && lastName(use) ? machine.evaluate(use, slot.scope) : undefined;
  if (!is(value, 'generic') && !is(value, 'alias')) return undefined;

  const statement = references.at(value.span).statements.at(-1);
  const binding = bindingOf(statement);
  const isWhole = is(value, 'alias')
    ? statement?.kind === 'alias'
    : binding && isInside(binding.value, value.span);
  if (!statement || !binding || !isWhole) return undefined;
  const { source } = statement;
  const { scope } = value;
  const hint = {
    value: is(value, 'alias') ? value.value() : value,
    span: binding.value,
    scope,
    variables: new Map(),
  };
  return {
    name: binding.name,
    statement,
    written: { source, scope, type: binding.value, quote: quoteIn(source) },
    type: unwrap(machine, hint),
    use: use!,
    isInUnion: use !== inner,
  };
}

/** Finds `ZONE = Field(…)` for `zone: str = ZONE` and `zone: Annotated[str, ZONE]`. */
export function fieldConstantOf({ machine, references }: Project, slot: Slot): Written | undefined {
  const { written, scope } = fieldCalls(machine, slot).at(-1) ?? {};
  if (written?.kind !== 'call' || !scope || written.items.some(({ spread }) => spread))
    return undefined;
  const { statements, expressions } = references.at(written);
  if (expressions.length !== 1 || statements.length !== 1 || isInside(written, slot.span))
    return undefined;
  const { source } = written;
  return { source, scope, type: undefined, value: written, quote: quoteIn(source) };
}

function withoutNone(
  type: Expression,
  resolve: (head: Expression) => string,
): Expression | undefined {
  const isUnion =
    type.kind === 'subscript' && /^typing\.(Optional|Union)$/.test(resolve(type.object));
  const members = isUnion
    ? type.items.map(({ value }) => value)
    : type.kind === 'binary'
      ? [type.left, type.right]
      : [type];
  const [only, more] = members.filter((each) => !isNone(each));
  return more ? undefined : only;
}

/**
 * For an alias that must stay as it is and that several tools take, writes their edit once, beside it:
 *
 *     RegionArgument = Annotated[Region, Field(json_schema_extra={"type": "string"})]
 */
export function variantOf(
  editing: Editing,
  { slot, owner, shorthand }: FieldOrigin,
  extra: Extra,
): Edit[] | undefined {
  const { project, scope } = editing;
  const alias = owner || shorthand !== undefined ? undefined : aliasOf(project, slot);
  if (
    !alias ||
    alias.isInUnion ||
    !mayWrite(editing.addsAliases ? { project, scope } : editing, alias.statement)
  )
    return undefined;
  const { statement, use, written } = alias;
  const { source } = statement;
  const name = `${alias.name}Argument`;
  const parameters = project.usesOf(written.type!).byKind.get('parameter')?.length ?? 0;
  const isOwnLine =
    indentationOf(statement) !== undefined &&
    /^\s*(#.*)?$/.test(source.text.slice(statement.end, lineEnd(source, statement.end)));
  const isTaken = [source, use.source].some(({ text }) => text.includes(name));
  if (
    parameters < 2 ||
    statement.kind === 'alias' ||
    !isOwnLine ||
    isTaken ||
    textOf(use) !== alias.name
  )
    return undefined;
  const imported =
    use.source.file === source.file
      ? []
      : importBeside(project, use.source, alias.name, name, source.file);
  if (!imported) return undefined;

  const { library } = importer(project, statement);
  const [annotated, field] = [library('typing', 'Annotated'), library('pydantic', 'Field')];
  const value = `${annotated.name}[${alias.name}, ${field.name}(${formatExtra(extra, written.quote)})]`;
  const line = `${newlineOf(source)}${indentationOf(statement)}${name} = ${value}`;
  const end = lineEnd(source, docstringAfter(project, statement)?.end ?? statement.end);
  return [
    ...annotated.edits,
    ...field.edits,
    insert(source, end, line),
    ...imported,
    replace(use, name),
  ];
}

/** A string below an assignment documents it. */
function docstringAfter({ machine }: Project, statement: Statement): Statement | undefined {
  const body = machine.parse(statement.source.file) ?? [];
  const next = body.find(({ start }) => start > statement.start);
  return next?.kind === 'expression' && next.value.kind === 'constant' && body.includes(statement)
    ? next
    : undefined;
}
