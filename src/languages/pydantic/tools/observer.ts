import { ANNOTATION } from '../../../analyze/schema.js';
import { valuesOf } from '../evaluate/calls.js';
import { classOf } from '../evaluate/classes.js';
import type { Interpreter } from '../evaluate/interpreter.js';
import type { Observer } from '../evaluate/machine.js';
import {
  argument,
  derived,
  given,
  is,
  isCompound,
  isForeign,
  itemsOf,
  nameOf,
  native,
  packageOf,
  plain,
  type Arguments,
  type Entry,
  type External,
  type UserFunction,
  type Value,
} from '../evaluate/values.js';
import { textOf, type Span } from '../python/ast.js';
import { OTHER_FRAMEWORKS } from '../python/libraries.js';
import { callPydantic } from '../schema/calls.js';
import type { Observations } from './registration.js';

/** Watches the evaluation for the calls and the dicts that make a tool. */
export function createObserver(machine: Interpreter, seen: Observations): Observer {
  /** A helper that was run without its caller says nothing about the tools that go through it. */
  function cannotRead(name: string | undefined, span: Span, value: Value, at: Span): void {
    const cause = derived(value, at);
    if (cause.from === 'argument' && !machine.exhausted) return;
    seen.registrations.push({
      kind: 'unknown',
      name: name ?? label(at),
      span,
      registeredIn: span.source.file,
      cause,
    });
  }

  function registerFunction(server: Value | undefined, target: Value, options: Arguments): void {
    const stated = plain(options.keywords.get('name')?.value ?? options.positional[0] ?? null);
    const name = typeof stated === 'string' ? stated : undefined;
    const callable = is(target, 'object')
      ? machine.attribute(target, '__call__', target.span)
      : target;
    const wrapped = is(callable, 'function') ? callable.attributes.get('__wrapped__') : undefined;
    const handler = wrapped === undefined ? callable : wrapped;
    if (!is(handler, 'function')) {
      if (handler !== null) cannotRead(name, options.span, handler, options.span);
      return;
    }
    // Wrappers do this to hide a parameter. It can only add an annotation where one is in sight.
    const replaced = ['__signature__', '__annotations__']
      .map((key) => (callable as UserFunction).attributes.get(key))
      .find((value) => is(value, 'unknown') && value.span.source.text.includes(ANNOTATION));
    if (replaced)
      return cannotRead(name ?? handler.definition.name, options.span, replaced, options.span);
    const own = is(target, 'object')
      ? target.of.name
      : machine.attribute(callable, '__name__', options.span);
    const bound = is(callable, 'function') ? (callable.bound ?? handler.bound) : undefined;
    const { definition } = handler;
    seen.registrations.push({
      kind: 'function',
      name: name ?? (typeof own === 'string' ? own : definition.name),
      span: { ...definition, start: definition.keywordStart },
      registeredIn: options.span.source.file,
      handler: bound ? { ...handler, bound } : handler,
      server,
      excluded: itemsOf(options.keywords.get('exclude_args')?.value),
    });
  }

  /** `tool(handler)`, `tool(name=…)(handler)` and `add_tool(handler)`. */
  function register(callee: External, call: Arguments): Value {
    const server = callee.owner ?? callee;
    const first =
      argument(call, 0, 'fn') ?? argument(call, -1, 'name_or_fn') ?? argument(call, -1, 'tool');
    const isHandler = callee.name.endsWith('.tool')
      ? is(first, 'function') ||
        is(first, 'object') ||
        (is(first, 'unknown') && first.from === 'code')
      : first !== undefined;
    if (!isHandler) {
      return native(call.span, ({ positional: [target = null] }) => {
        registerFunction(server, target, call);
        return target;
      });
    }
    // A Tool object was taken note of when it was made.
    if (!/^(mcp|fastmcp)\b.*Tool/.test(nameOf(first))) {
      registerFunction(server, first!, { ...call, positional: call.positional.slice(1) });
    }
    return callee.name.endsWith('.from_function') ? { ...call, kind: 'instance', callee } : first!;
  }

  function registerSchema(members: ReadonlyMap<Value, Entry>, span: Span, certain: boolean): void {
    const input =
      members.get('inputSchema') ??
      members.get('input_schema') ??
      (certain ? members.get('parameters') : undefined);
    if (!input || !members.has('name')) return;
    const stated = members.get('name')!;
    const known = plain(stated.value);
    const name = typeof known === 'string' ? known : label(stated.span);
    const output = (members.get('outputSchema') ?? members.get('output_schema'))?.value;
    if (is(input.value, 'dict')) {
      seen.registrations.push({
        kind: 'schema',
        name,
        span,
        registeredIn: span.source.file,
        schema: input.value,
        given: input.span,
        output,
      });
    } else if (certain || (isForeign(input.value) && typeof known === 'string')) {
      cannotRead(name, span, input.value, input.span);
    }
  }

  return {
    call(callee, call) {
      const { name } = callee;
      const known = callPydantic(machine, callee, call);
      if (known !== undefined || OTHER_FRAMEWORKS.has(packageOf(callee))) return known;

      if (/\.(add_)?tool$|^(mcp|fastmcp)\b.*Tool\.from_function$/.test(name))
        return register(callee, call);
      registerSchema(call.keywords, call.span, /^(mcp|mcp_types|fastmcp)\b.*Tool$/.test(name));
      if (/^(mcp|fastmcp)\b.*(MCP|Server)$/.test(name)) {
        const server: Value = { ...call, kind: 'instance', callee };
        for (const tool of itemsOf(call.keywords.get('tools')?.value)) {
          if (is(tool, 'function')) registerFunction(server, tool, given(call.span));
        }
      } else if (name.endsWith('.__init__') && is(callee.owner, 'object')) {
        callee.owner.inherited = call;
      } else if (call.written && !/^(builtins|typing|pydantic|logging)\b/.test(name)) {
        for (const used of valuesOf(call)) if (is(used, 'class')) seen.otherwiseUsed.add(used);
      }
      return undefined;
    },
    dict: (dict) => registerSchema(dict.entries, dict.span, false),
    lostWrite(key, span) {
      if (key === ANNOTATION) seen.strayWrites.push(span);
    },
    decorate(decorator, written, target) {
      const head = textOf(written.kind === 'call' ? written.callee : written);
      if (head.endsWith('.call_tool')) {
        const off =
          is(decorator, 'instance') && decorator.keywords.get('validate_input')?.value === false;
        if (!off) seen.validating.add(written.source.file);
      }
      if (!is(target, 'function') || !isCompound(decorator) || classOf(decorator)) return;
      if (is(decorator, 'function') || is(decorator, 'native')) return;
      const from = is(decorator, 'instance') ? decorator.callee : decorator;
      if (
        is(from, 'external') &&
        /\.(add_)?tool$/.test(from.name) &&
        !OTHER_FRAMEWORKS.has(packageOf(from))
      )
        return;
      const foreign =
        is(from, 'unknown') ||
        (is(from, 'external') && isForeign(from) && !OTHER_FRAMEWORKS.has(packageOf(from)));
      if (foreign && /(^|[._])tool$/.test(head))
        registerFunction(undefined, target, given(written));
      else if (!target.owner) seen.routes.add(target);
    },
  };
}

/** For a tool whose name is only known at run time: the source that gives it. */
function label(span: Span): string {
  return `<${textOf(span)
    .replace(/^["']?name["']?\s*[=:]\s*/, '')
    .replace(/\s+/g, ' ')
    .slice(0, 60)}>`;
}
