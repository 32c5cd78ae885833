import type { Machine } from '../evaluate/machine.js';
import { membersOf, toParameter, type StatedParameter } from '../evaluate/signatures.js';
import {
  derived,
  is,
  isCompound,
  isForeign,
  itemsOf,
  nameOf,
  opened,
  optionsOf,
  plain,
  unwrapped,
  type Arguments,
  type Entry,
  type UserFunction,
  type Value,
} from '../evaluate/values.js';
import { textOf, type Span } from '../python/ast.js';
import { entriesOf } from '../schema/node.js';
import type { Observations, Registration } from './registration.js';

/** What a tool is known by from when it is made until it is added: a bound method shares it. */
export function identityOfTool(value: Value): object | undefined {
  if (is(value, 'function')) return value.attributes;
  return isCompound(value) ? value : undefined;
}

/** Adds a function, a tool that was made before, or each one that it may be, to a server. */
export function addTool(
  machine: Machine,
  seen: Observations,
  server: Value | undefined,
  target: Value,
  options: Arguments,
): void {
  const tools = optionsOf(target).flatMap((option) => {
    const made = seen.made.get(identityOfTool(option) ?? {});
    const tool =
      made && !is(option, 'function') ? made : functionTool(machine, server, option, options);
    if (made) seen.taken.add(made);
    const name = nameIn(options) ?? made?.name ?? tool?.name;
    return tool && name ? { ...tool, name, server, registeredIn: options.span.source.file } : [];
  });
  // A choice among things that are not all tools, as in `globals()[name]`, says nothing.
  const isVague = tools.length > 1 && tools.some(({ kind }) => kind === 'unknown');
  seen.registrations.push(...(isVague ? [functionTool(machine, server, target, options)!] : tools));
}

function nameIn(options: Arguments): string | undefined {
  const entry = options.keywords.get('name');
  const stated = plain(entry?.value ?? options.positional[0] ?? null);
  if (typeof stated === 'string') return stated;
  return entry && is(stated, 'unknown') && stated.from !== 'argument'
    ? label(entry.span)
    : undefined;
}

/** The tool that a framework makes of a function. Undefined where there is nothing to say of it. */
export function functionTool(
  machine: Machine,
  server: Value | undefined,
  target: Value,
  options: Arguments,
): Registration | undefined {
  const { span } = options;
  const name = nameIn(options);
  const common = { server, registeredIn: span.source.file };
  const wrappedByObject = is(target, 'object')
    ? target.scope.names.get('__wrapped__')?.get()
    : undefined;
  const callable =
    wrappedByObject ??
    (is(target, 'object') ? machine.attribute(target, '__call__', target.span) : target);
  const stated = is(callable, 'function') ? statedBy(callable) : undefined;
  const handler =
    stated?.find((each) => each.declaredBy)?.declaredBy ??
    (is(callable, 'function') ? signatureOwner(callable) : callable);
  if (handler === null || nameOf(handler).startsWith('unittest.mock.')) return undefined;
  if (!is(handler, 'function') || !is(callable, 'function')) {
    return {
      ...common,
      kind: 'unknown',
      name: name ?? label(span),
      span,
      cause: derived(handler, span),
    };
  }

  const own = machine.attribute(
    is(target, 'object') && !wrappedByObject ? target.of : callable,
    '__name__',
    span,
  );
  const bound = callable.bound ?? handler.bound;
  const { definition } = handler;
  const nameless =
    is(own, 'unknown') && own.from === 'data' && callable.attributes.has('__name__')
      ? label(own.span)
      : definition.name;
  return {
    ...common,
    kind: 'function',
    name: name ?? (typeof own === 'string' ? own : nameless),
    span: headOf(definition),
    handler: bound ? { ...handler, bound } : handler,
    stated,
    annotations: callable.attributes.get('__annotations__'),
    excluded: itemsOf(options.keywords.get('exclude_args')?.value),
    output: options.keywords.get('output_schema')?.value,
    options: ['meta', 'annotations'].flatMap((key) => options.keywords.get(key)?.value ?? []),
    replacements: replacementsOf(callable, handler, stated),
  };
}

/** The parameters that a wrapper's `__signature__` lists, if each of them is known. */
function statedBy({ attributes, scope }: UserFunction): StatedParameter[] | undefined {
  const signature = attributes.get('__signature__');
  if (nameOf(signature) !== 'inspect.Signature') return undefined;
  const parameters = membersOf(signature)?.map((member) => toParameter(member, scope));
  if (!parameters?.every((each) => each !== undefined)) return undefined;
  // Both ways of a condition may have added the one parameter.
  const byName = new Map(parameters.map((each) => [each.slot.name, each]));
  const agree = parameters.every(
    ({ slot }) => slot.type?.() === byName.get(slot.name)!.slot.type?.(),
  );
  return agree ? [...byName.values()] : undefined;
}

/** The function whose parameters `inspect.signature` gives for this one. */
function signatureOwner(callable: UserFunction): Value {
  const stated = callable.attributes.get('__signature__');
  const [copied] =
    is(stated, 'instance') && nameOf(stated) === 'inspect.signature' ? stated.positional : [];
  return unwrapped(is(copied, 'function') ? copied : callable);
}

/** What a wrapper's own signature or annotations have, beyond what its handler's do. */
function replacementsOf(
  { attributes }: UserFunction,
  handler: UserFunction,
  stated: readonly StatedParameter[] | undefined,
): Value[] {
  const signature = attributes.get('__signature__');
  const annotations = attributes.get('__annotations__');
  const own = new Set([
    ...[...handler.slots, ...(stated ?? []).map(({ slot }) => slot)].map(
      ({ type }) => annotations && type?.(),
    ),
    ...[...entriesOf(handler.attributes.get('__annotations__')).values()].map(({ value }) => value),
  ]);
  const types = is(annotations, 'dict')
    ? [
        annotations.open,
        ...[...annotations.entries].flatMap(([name, { value }]) =>
          name === 'return' || own.has(value) ? [] : value,
        ),
      ]
    : [annotations];
  const members = stated ? [] : (membersOf(signature) ?? [signature]);
  const isOwn = (member: Value | undefined): boolean =>
    member === undefined || toParameter(member, handler.scope)?.declaredBy !== undefined;
  return [...members.filter((each) => !isOwn(each)), ...types].filter((each) => each !== undefined);
}

/** `def name` or `class Name`, without the decorators before it and the rest after it. */
export function headOf(
  definition: Span & { readonly keywordStart: number; readonly name: string },
): Span {
  const { source, keywordStart: start, name } = definition;
  const length = /^(?:async\s+)?(?:def|class)\s+/.exec(source.text.slice(start, start + 40))?.[0]
    .length;
  return {
    source,
    start,
    end: length === undefined ? definition.end : start + length + name.length,
  };
}

/** The tools that a call's keywords or a dict's entries describe: one for each schema that it may have. */
export function schemaTools(
  members: ReadonlyMap<Value, Entry>,
  span: Span,
  isLookalike: boolean,
): Registration[] {
  const input =
    members.get('inputSchema') ??
    members.get('input_schema') ??
    (isLookalike ? undefined : members.get('parameters'));
  const stated = members.get('name');
  if (!input || (!stated && isLookalike)) return [];
  const known = plain(stated?.value ?? null);
  const name = typeof known === 'string' ? known : label(stated?.span ?? span);
  const output = (members.get('outputSchema') ?? members.get('output_schema'))?.value;
  const common = { name, span, isLookalike, server: undefined, registeredIn: span.source.file };
  return optionsOf(opened(input.value)).flatMap((schema): Registration | [] => {
    if (is(schema, 'dict')) return { ...common, kind: 'schema', schema, given: input.span, output };
    const mayBeSchema = isForeign(schema) || (is(schema, 'unknown') && schema.from === 'file');
    if (schema === null || (isLookalike && !(mayBeSchema && typeof known === 'string'))) return [];
    return { ...common, kind: 'unknown', cause: derived(schema, input.span) };
  });
}

/** For a tool whose name is only known at run time: the source that gives it. */
function label(span: Span): string {
  return `<${textOf(span)
    .replace(/^["']?name["']?\s*[=:]\s*/, '')
    .replace(/\s+/g, ' ')
    .slice(0, 60)}>`;
}
