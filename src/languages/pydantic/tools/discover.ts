import { append } from '../../../collections.js';
import { classOf } from '../evaluate/classes.js';
import type { Interpreter } from '../evaluate/interpreter.js';
import {
  given,
  is,
  nameOf,
  unknown,
  type Arguments,
  type Class,
  type Slot,
  type UserFunction,
  type Value,
} from '../evaluate/values.js';
import type { Span } from '../python/ast.js';
import { REGISTERS } from '../python/libraries.js';
import { unwrap } from '../schema/hint.js';

/** Code that may lead to a tool: it makes a server, or defines something with a decorator or an annotation. */
const SETS_UP = /MCP(Server)?\(|\bregister\w*\(|^[ \t]*@\w|^[ \t]*class [^]*x-mcp-header/m;

/**
 * Runs the files, then the functions in them that nothing was seen to call: servers are also set up
 * by entry points, factories and request handlers.
 */
export function runFiles(machine: Interpreter, files: ReadonlySet<string>): void {
  for (const file of files) machine.load(file);

  const receivers = new Map<Class, Value>();
  const run = (callee: UserFunction): void => {
    const { owner, binding, span, slots } = callee;
    const isMethod =
      owner && binding !== 'staticmethod' && !/^(static|class)method$/.test(decoratorOf(callee));
    if (isMethod && !receivers.has(owner)) {
      const init = owner.lineage
        .map(({ scope }) => scope.names.get('__init__')?.get())
        .find(Boolean);
      receivers.set(
        owner,
        machine.call(owner, unseen(machine, is(init, 'function') ? init.slots.slice(1) : [], span)),
      );
    }
    if (machine.called.has(callee.definition)) return;
    const receiver = isMethod
      ? [receivers.get(owner)!]
      : owner && decoratorOf(callee) === 'classmethod'
        ? [owner]
        : [];
    machine.call(callee, {
      ...unseen(machine, slots.slice(receiver.length), span),
      positional: receiver,
    });
  };

  const registrars = new Set<string>();
  // Running one function defines more. Those with no parameters tend to call the others.
  for (let done = 0; done < machine.functions.length;) {
    const fresh = machine.functions.slice(done).filter(({ span }) => files.has(span.source.file));
    const batch = worthRunning(fresh, registrars).filter(({ span }) => !machine.called.has(span));
    done = machine.functions.length;
    for (const callee of batch.sort((a, b) => a.slots.length - b.slots.length)) {
      machine.ration(() => run(callee));
    }
  }
}

/** Adds the names of those that register tools to `registrars`, since their callers may too. */
function worthRunning(functions: readonly UserFunction[], registrars: Set<string>): UserFunction[] {
  const chosen = new Set<UserFunction>();
  const callers = new Map<string, UserFunction[]>();
  const take = (callee: UserFunction): void => {
    const { name } = callee.definition;
    chosen.add(callee);
    registrars.add(name === '__init__' && callee.owner ? callee.owner.name : name);
  };
  for (const callee of functions) {
    const { source, bodyStart, end } = callee.definition;
    const body = source.text.slice(bodyStart, end);
    if (REGISTERS.test(body)) take(callee);
    else {
      if (SETS_UP.test(body)) chosen.add(callee);
      for (const [called] of body.matchAll(/\b\w+(?=\()/g)) append(callers, called, callee);
    }
  }
  for (const name of registrars) callers.get(name)?.forEach(take);
  return functions.filter((callee) => chosen.has(callee));
}

function decoratorOf({ definition }: UserFunction): string {
  const last = definition.decorators.at(-1);
  return last?.kind === 'name' ? last.name : '';
}

/** Arguments from a caller that was not seen. A server's declared type says which kind it is. */
function unseen(machine: Interpreter, slots: readonly Slot[], span: Span): Arguments {
  const keywords = slots.map((slot) => {
    const { scope } = slot;
    const hint = { value: slot.type?.() ?? null, span: slot.span, scope, variables: new Map() };
    const { value: type } = unwrap(machine, hint);
    const isServer = /^(mcp|fastmcp)\b.*(MCP|Server)$/.test(
      nameOf(classOf(type)?.bases[0] ?? type),
    );
    const value = isServer ? machine.call(type, given(slot.span)) : unknown(slot.span, 'argument');
    return [slot.name, { value, span: slot.span }] as const;
  });
  return { positional: [], keywords: new Map(keywords), span };
}
