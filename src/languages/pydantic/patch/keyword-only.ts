import type { Edit } from '../../language.js';
import { is, type Slot, type UserFunction } from '../evaluate/values.js';
import { textOf, type Expression, type FunctionDefinition, type Span } from '../python/ast.js';
import type { FieldOrigin } from '../schema/node.js';
import type { Project } from './project.js';
import type { Setting } from './references.js';
import { cite, RefusalError } from './refusal.js';
import { indentationOf, insert, newlineOf, removeItem } from './text.js';
import { callAt, takersAt, wrappersOf } from './uses.js';

/**
 * Pydantic cannot build a call's validator if a required positional parameter follows a default.
 * So the first such one, and those after it, become keyword-only. Servers pass every one by name.
 *
 *     def go(region: str | None, q: str)  →  def go(region: str | None = None, *, q: str)
 */
export function keepOrder(
  project: Project,
  handler: UserFunction,
  fields: readonly FieldOrigin[],
  defaulted: ReadonlySet<Slot>,
): { readonly edits: readonly Edit[]; readonly star: number } | undefined {
  const { parameters, source } = handler.definition;
  const first = fields.find(({ slot }) => defaulted.has(slot))?.slot;
  const required = fields.find(
    ({ slot, required: isRequired }) =>
      first && slot.span.start > first.span.start && isRequired && !defaulted.has(slot),
  )?.slot;
  const at = parameters.findIndex(({ start }) => start === required?.span.start);
  const parameter = parameters[at];
  if (!first || parameter?.mode !== 'positional') return undefined;

  const caller = positionalCaller(project, handler, at);
  if (caller) {
    throw new RefusalError(
      `${first.name} needs the default None, and the server would not start with the required ${parameter.name} after it. ${cite(project.workspace, caller)} may pass that one by position.`,
      `Move ${first.name} behind the required parameters, or put "*," before ${parameter.name}, and change that line to match.`,
      first.span,
    );
  }
  const indentation = indentationOf(parameter);
  const star = `*,${indentation === undefined ? ' ' : newlineOf(source) + indentation}`;
  const old = starOf(handler.definition);
  const edits = [insert(source, parameter.start, star), ...(old ? [removeItem(old)] : [])];
  return { edits, star: parameter.start };
}

/** A call, a wrapper or an overridden method that may pass the parameter `at` by position. */
function positionalCaller(project: Project, handler: UserFunction, at: number): Span | undefined {
  const { definition, owner } = handler;
  const overridden = owner?.lineage
    .filter((each) => each !== owner)
    .flatMap((each) => each.definition?.body ?? [])
    .find((each) => each.kind === 'function' && each.name === definition.name);
  if (overridden) return overridden;

  const settings = project.references.to(definition.name, definition.source.file);
  const handedOn = settings.filter((each) => !callAt(each));
  // A function with no decorator is a tool because it is handed on: its one such use is that.
  const isOnlyUse = definition.decorators.length === 0 && handedOn.length === 1;
  const isRegistration = (setting: Setting): boolean =>
    isOnlyUse || takersAt(setting).some((callee) => /tool\b/i.test(textOf(callee)));
  const reaches = (setting: Setting): boolean => {
    const items = callAt(setting)?.items.filter(
      ({ keyword, spread }) => !keyword && spread !== '**',
    );
    return (items?.length ?? 0) > at - Number(owner !== undefined);
  };
  const spreads = (setting: Setting): boolean =>
    callAt(setting)?.items.some(({ spread }) => spread === '*') ?? false;
  const found =
    handedOn.find((each) => !isRegistration(each)) ??
    settings.find((each) => reaches(each) || spreads(each)) ??
    // A wrapper's `*args` is empty when a server calls it.
    wrappersOf(project.references, definition)
      .flatMap((each) => usesOfWrapped(project, handler, each))
      .find(reaches);
  return found?.span;
}

/** Where a decorator of the project's uses a parameter, its own or that of a function in it. */
function usesOfWrapped(
  { machine, references }: Project,
  { scope }: UserFunction,
  decorator: Expression,
): Setting[] {
  const value = machine.evaluate(decorator.kind === 'call' ? decorator.callee : decorator, scope);
  if (!is(value, 'function')) return [];
  const { definition } = value;
  return [definition, ...definition.body()]
    .flatMap((each) => (each.kind === 'function' ? each.parameters : []))
    .flatMap(({ name }) => references.within(name, definition));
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
