import { formatPath } from '../../../analyze/routes.js';
import type { Path } from '../../../analyze/schema.js';
import type { Edit } from '../../language.js';
import { slotsOf } from '../evaluate/classes.js';
import type { Machine } from '../evaluate/machine.js';
import { nameOf, type Class, type Slot, type UserFunction } from '../evaluate/values.js';
import { textOf, type FunctionDefinition, type Span } from '../python/ast.js';
import { kindOf } from '../schema/classes.js';
import type { FieldOrigin, Node } from '../schema/node.js';
import { addArguments, amend, ownCall, writtenType, type Written } from './declaration.js';
import { fieldsAt } from './fields.js';
import { parseAt, readsKey } from './parses.js';
import { mayWrite, type Editing } from './permission.js';
import type { Project } from './project.js';
import type { Setting } from './references.js';
import { cite, RefusalError } from './refusal.js';
import { bindingOf } from './syntax.js';
import { indentationOf, insert, newlineOf, removeItem, replace } from './text.js';
import { hintOf, isPlain, passesNull, typeOf } from './types.js';
import { callAt, type Use, type Uses } from './uses.js';

/** The edits that write a default, and the arguments that a `Field` still needs for it. */
export interface NullDefault {
  readonly edits: readonly Edit[];
  readonly keywords: readonly string[];
}

/** Decorators that also offer a tool's function as a route, a command, a prompt or a resource. */
const OTHER_DOORS = /^[\w.]+\.(get|post|put|patch|delete|(api_)?route|command|prompt|resource)\b/;

const FIELD = /^(pydantic\.Field|dataclasses\.field)$/;

/** `isBlocked` says that `= None` cannot stand here, since something required follows. */
function writeDefault(machine: Machine, written: Written, isBlocked: boolean): NullDefault {
  const { source, value, end } = written.declaration!;
  if (value?.kind === 'ellipsis') return { edits: [replace(value, 'None')], keywords: [] };
  if (!value && !isBlocked) return { edits: [insert(source, end, ' = None')], keywords: [] };

  const call = ownCall(machine, written, FIELD);
  const ellipsis = call?.items.find(
    (item) => item.value.kind === 'ellipsis' && (item.keyword ?? 'default') === 'default',
  );
  if (ellipsis) return { edits: [replace(ellipsis, 'default=None')], keywords: [] };
  if (call && nameOf(machine.evaluate(call.callee, written.scope)) === 'dataclasses.field')
    return { edits: addArguments(call, ['default=None']), keywords: [] };
  return { edits: [], keywords: ['default=None'] };
}

/**
 * Makes leaving a parameter out the same as sending null. Pydantic does not validate a default, so
 * it is told to wherever null would meet a validator. `star` is where keyword-only ones will begin.
 */
export function defaultParameter(
  { machine, workspace }: Project,
  { definition }: UserFunction,
  slot: Slot,
  star: number | undefined,
): NullDefault {
  const door = definition.decorators.find((each) => OTHER_DOORS.test(textOf(each)));
  if (door) {
    throw new RefusalError(
      `${slot.name} needs the default None, which would also apply to ${cite(workspace, door)}.`,
      `Give ${slot.name} that default yourself if it is right there too, or give the tool a function of its own.`,
      slot.span,
    );
  }
  const { start } = slot.span;
  const isBlocked = definition.parameters.some(
    (each) =>
      each.start > start &&
      each.start < (star ?? Infinity) &&
      each.mode === 'positional' &&
      !each.value,
  );
  const { edits, keywords } = writeDefault(machine, writtenType(machine, slot), isBlocked);
  const validation = passesNull(typeOf(machine, slot)) ? [] : ['validate_default=True'];
  return { edits, keywords: [...keywords, ...validation] };
}

/**
 * Pydantic cannot build a call's validator if a required positional parameter follows a default.
 * So the first such one, and those after it, become keyword-only. Servers pass every one by name.
 *
 *     def go(region: str | None, q: str)  →  def go(region: str | None = None, *, q: str)
 */
export function keepOrder(
  { references, workspace }: Project,
  { definition, owner }: UserFunction,
  fields: readonly FieldOrigin[],
  defaulted: ReadonlySet<Slot>,
): { readonly edits: readonly Edit[]; readonly star: number } | undefined {
  const { parameters, source } = definition;
  const first = fields.find(({ slot }) => defaulted.has(slot))?.slot;
  const required = fields.find(
    ({ slot, required: isRequired }) =>
      first && slot.span.start > first.span.start && isRequired && !defaulted.has(slot),
  )?.slot;
  const at = parameters.findIndex(({ start }) => start === required?.span.start);
  const parameter = parameters[at];
  if (!first || parameter?.mode !== 'positional') return undefined;

  const settings = references.to(definition.name, source.file);
  const handedOn = settings.filter((each) => !callAt(each));
  // A function with no decorator is a tool because it is handed on: its one such use is that.
  const isRegistration = ({ expressions }: Setting): boolean => {
    const parent = expressions.at(-2);
    if (definition.decorators.length === 0 && handedOn.length === 1) return true;
    return parent?.kind === 'call' && /tool\b/i.test(textOf(parent.callee));
  };
  const caller = settings.find((setting) => {
    const positional = callAt(setting)?.items.filter(
      ({ keyword, spread }) => !keyword && spread !== '**',
    );
    if (!positional) return !isRegistration(setting);
    return (
      positional.length > at - Number(owner !== undefined) ||
      positional.some(({ spread }) => spread)
    );
  });
  if (caller) {
    throw new RefusalError(
      `${first.name} needs the default None, and the server would not start with the required ${parameter.name} after it. ${cite(workspace, caller.span)} may pass that one by position.`,
      `Move ${first.name} behind the required parameters, or put "*," before ${parameter.name}, and change that call to match.`,
      first.span,
    );
  }
  const indentation = indentationOf(parameter);
  const star = `*,${indentation === undefined ? ' ' : newlineOf(source) + indentation}`;
  const old = starOf(definition);
  const edits = [insert(source, parameter.start, star), ...(old ? [removeItem(old)] : [])];
  return { edits, star: parameter.start };
}

/** The bare `*` before a function's keyword-only parameters. */
function starOf({ parameters, source }: FunctionDefinition): Span | undefined {
  const at = parameters.findIndex(({ mode }) => mode === 'keyword');
  if (at < 1) return undefined;
  const from = parameters[at - 1]!.end;
  const gap = source.text.slice(from, parameters[at]!.start);
  const offset = gap.replace(/#.*/g, (comment) => ' '.repeat(comment.length)).indexOf('*');
  return offset < 0 ? undefined : { source, start: from + offset, end: from + offset + 1 };
}

/** Makes a required field default to None, where nothing can tell that from a null that was sent. */
export function defaultField(editing: Editing, whole: Node, path: Path): Edit[] {
  const { project } = editing;
  const { machine, workspace } = project;
  const where = formatPath(path);
  return fieldsAt(whole, path).flatMap(({ field: { slot, owner, required, isVariable } }) => {
    if (!owner || !required) return [];
    if (kindOf(owner) === 'typed-dict') {
      throw new RefusalError(
        `${where} is a required key of a TypedDict, which cannot have a default, so a caller could no longer say "none".`,
        'Make the key NotRequired, and read it with .get().',
        slot.span,
      );
    }
    if (isVariable) {
      throw new RefusalError(
        `${where} needs a null default, but its type is a type variable, which need not allow None.`,
        `Declare ${slot.name} again in a subclass, with its own type and the default None.`,
        slot.span,
      );
    }
    if (!mayWrite(editing, slot.span)) {
      throw new RefusalError(
        `${where} needs a null default in ${owner.name}, which is declared in a file that may not be edited.`,
        `Give ${slot.name} the default None there.`,
        slot.span,
      );
    }
    const written = writtenType(machine, slot);
    const uses = project.usesOf(written.declaration!.annotation!);
    const obstacle = obstacleToDefault(project, uses);
    if (obstacle) {
      throw new RefusalError(
        `${where} needs a null default in ${owner.name}, and ${cite(workspace, obstacle.span)} ${obstacle.why}.`,
        `Give ${slot.name} the default None yourself, if that is right there too.`,
        slot.span,
      );
    }
    const { edits, keywords } = writeDefault(
      machine,
      written,
      mayPrecedeRequired(owner, slot, uses),
    );
    return [...amend(project, written, { keywords }), ...edits];
  });
}

interface Obstacle {
  readonly span: Span;
  readonly why: string;
}

const obstacles = new WeakMap<Uses, Obstacle | undefined>();

function obstacleToDefault(project: Project, uses: Uses): Obstacle | undefined {
  if (obstacles.has(uses)) return obstacles.get(uses);
  let found: Obstacle | undefined;
  for (const use of uses.all) found ??= obstacleAt(project, use, uses);
  const schema = uses.byKind.get('schema')?.[0];
  if (schema?.expressions.length && !uses.byKind.has('instance'))
    found ??= {
      span: schema.span,
      why: 'advertises it, while no call is seen to be parsed with it',
    };
  obstacles.set(uses, found);
  return found;
}

function obstacleAt(project: Project, use: Use, uses: Uses): Obstacle | undefined {
  const { machine } = project;
  const { span } = use;
  const validated = { span, why: 'validates with code that could tell a default from a null' };
  if (use.kind === 'hint') return undefined;
  if (use.kind === 'parameter') {
    const slot = project.handlerAt(use.handler).slots.find(({ name }) => name === use.name)!;
    if (!isPlain(machine, hintOf(machine, slot))) return validated;
    return escapeOf(project, use.name, use.handler, uses);
  }
  if (use.kind === 'schema') {
    const scope = machine.load(span.source.file)!;
    const [model] = use.statements.filter((each) => each.kind === 'class');
    const written = use.expressions.at(-1);
    const value = written ? machine.evaluate(written, scope) : model!.name;
    return isPlain(machine, { value, span, scope, variables: new Map() }) ? undefined : validated;
  }

  const parse = uses.byKind.has('schema') ? parseAt(use) : undefined;
  if (!parse) return { span, why: 'uses it for something other than the input of a tool' };
  const { handler, call } = parse;
  if ([...uses.declared].some((name) => readsKey(parse, name)))
    return { span, why: 'is in a handler that also reads the key itself' };
  const binding = bindingOf(use.statements.at(-1));
  if (binding?.value === call) return escapeOf(project, binding.name, handler, uses);
  return onlyReads(call, uses) ? undefined : { span, why: HANDS_ON };
}

const HANDS_ON = 'hands it to code that could tell a default from a null';

/** A model remembers which fields were sent, and `exclude_unset` shows that. */
function escapeOf(
  { references }: Project,
  variable: string,
  handler: FunctionDefinition,
  uses: Uses,
): Obstacle | undefined {
  const found = references
    .within(variable, { ...handler, start: handler.bodyStart })
    .find(({ span }) => span.source.text[span.start - 1] !== '.' && !onlyReads(span, uses));
  return found && { span: found.span, why: HANDS_ON };
}

/** Whether the model at `span` is only printed, tested for None, dumped whole or asked for a field. */
function onlyReads({ source: { text }, start, end }: Span, { fields }: Uses): boolean {
  let after = text.slice(end, end + 300);
  for (let member; (member = /^\.(\w+)/.exec(after)); after = after.slice(member[0].length)) {
    if (fields.has(member[1]!)) continue;
    if (!/^(model_|_|dict$|json$|copy$)/.test(member[1]!)) return true;
    return /^\.model_dump(_json)?\((\s*(mode|by_alias|exclude_none|indent)=[^,()]*,?)*\s*\)/.test(
      after,
    );
  }
  const before = text.slice(Math.max(0, start - 20), start);
  return (
    (/\b(repr|str|print)\($/.test(before) && after.startsWith(')')) ||
    (/f["'].*\{$/.test(text.slice(text.lastIndexOf('\n', start), start)) && /^[!}]/.test(after)) ||
    /^ is (not )?None\b/.test(after) ||
    (/\b(if|not) $/.test(before) && /^(:| else\b)/.test(after))
  );
}

/** In a dataclass, as in a signature, no required field may follow one with a default. */
function mayPrecedeRequired(owner: Class, own: Slot, { isInherited }: Uses): boolean {
  if (kindOf(owner) !== 'dataclass') return false;
  const isRequired = (slot: Slot): boolean => {
    const assigned = slot.value?.();
    if (!FIELD.test(nameOf(assigned))) return assigned === undefined;
    const { keywords } = assigned as { keywords: ReadonlyMap<string, unknown> };
    return !keywords.has('default') && !keywords.has('default_factory');
  };
  const slots = [...slotsOf(owner).values()].map(({ slot }) => slot);
  return isInherited || slots.slice(slots.indexOf(own) + 1).some(isRequired);
}
