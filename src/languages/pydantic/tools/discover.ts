import { classAttribute, classOf, isModel, outsideBases } from '../evaluate/classes.js';
import type { Interpreter } from '../evaluate/interpreter.js';
import { tryOut } from '../evaluate/statements.js';
import {
  given,
  is,
  isForeign,
  nameOf,
  unknown,
  type Arguments,
  type Class,
  type Slot,
  type UserFunction,
  type Value,
} from '../evaluate/values.js';
import { textOf, type Span } from '../python/ast.js';
import { unwrap } from '../schema/hint.js';
import { customize } from '../schema/metadata.js';
import { node } from '../schema/node.js';
import { createGenerator } from '../schema/types.js';
import { ownWrites } from './holdings.js';
import type { Reach } from './reach.js';
import type { Observations } from './registration.js';

/** What a function that was run without its caller gave. */
export interface Orphan {
  readonly callee: UserFunction;
  readonly result: Value;
  /** Whether code that is not followed calls it. */
  readonly isCallback: boolean;
}

/**
 * Runs the files, then the functions that bear on a tool and that nothing was seen to call: servers
 * are also set up by entry points, factories and request handlers. Last come the blocks that a
 * decided condition left out. Outside `own`, only what a framework would call is run by itself.
 */
export function runFiles(
  machine: Interpreter,
  seen: Observations,
  reach: Reach,
  files: Iterable<string>,
  own: ReadonlySet<string>,
): Orphan[] {
  for (const file of files) machine.load(file);

  const orphans: Orphan[] = [];
  const receivers = new Map<Class, Value>();
  /** The functions that were handed to a library, and whether it is one that is not known. */
  const handed = new Map<Span, boolean>();
  const cursors = { functions: 0, signatures: 0, classes: 0, escapes: 0, plugins: 0 };
  const pending = new Set<UserFunction>();

  function fresh<Item>(name: keyof typeof cursors, items: readonly Item[]): Item[] {
    const start = cursors[name];
    cursors[name] = items.length;
    return items.slice(start);
  }

  /** Making a schema runs the hooks in it, which must not be taken for functions without a caller. */
  function runHooks(): void {
    for (const each of [
      ...fresh('classes', machine.classes),
      ...fresh('signatures', machine.functions),
    ]) {
      if (reach.carries(each.span)) machine.ration(() => ownWrites(machine, reach, each));
    }
  }

  function catchUp(): void {
    const defined = fresh('functions', machine.functions);
    for (const callee of defined) {
      const { definition } = callee;
      if (reach.bears({ ...definition, start: definition.bodyStart })) pending.add(callee);
    }
    for (const { values, into, kind } of fresh('escapes', seen.escapes)) {
      for (const value of kind === 'limit'
        ? []
        : values.flatMap((each) => (is(each, 'list') ? each.items : [each]))) {
        if (is(value, 'function')) handed.set(value.definition, isForeign(into));
        else if (is(value, 'object') && !isModel(value.of)) receivers.set(value.of, value);
      }
    }
    for (const plugin of fresh('plugins', seen.plugins)) {
      for (const each of plugin.of.lineage) receivers.set(each, plugin);
    }
  }

  function receiverOf(owner: Class, span: Span): Value {
    if (!receivers.has(owner)) {
      const init = classAttribute(owner.lineage, '__init__');
      const slots = is(init, 'function') ? init.slots.slice(1) : [];
      receivers.set(owner, machine.call(owner, unseen(machine, slots, span)));
    }
    return receivers.get(owner)!;
  }

  function run(callee: UserFunction): void {
    const { owner, definition, span, slots } = callee;
    if (owner && definition.name === '__get_pydantic_json_schema__') {
      return void customize(createGenerator(machine), owner, node(machine, span));
    }
    const binding = decoratorOf(callee);
    const isCallback = owner
      ? seen.plugins.some(({ of }) => of.lineage.includes(owner)) ||
        outsideBases(owner).some(isForeign)
      : (handed.get(definition) ?? false);
    const receiver =
      !owner || binding === 'staticmethod'
        ? []
        : [binding === 'classmethod' ? owner : receiverOf(owner, span)];
    // Making the receiver may have run it.
    if (machine.called.has(callee.slots)) return;
    const call = { ...unseen(machine, slots.slice(receiver.length), span), positional: receiver };
    orphans.push({ callee, result: machine.call(callee, call), isCallback });
  }

  /** Each closure is run, since each has its own surroundings. */
  const isDue = (callee: UserFunction): boolean =>
    !machine.called.has(callee.slots) &&
    !seen.hooks.has(callee.definition) &&
    (own.has(callee.span.source.file) ||
      handed.has(callee.definition) ||
      receivers.has(callee.owner!));
  /** What nothing names tends to call the rest, and so does what takes the fewest arguments. */
  const rank = ({ definition, slots }: UserFunction): number =>
    (reach.used.has(definition.name) ? 100 : 0) + slots.length;

  for (;;) {
    catchUp();
    const batch = [...pending].filter(isDue).sort((a, b) => rank(a) - rank(b));
    if (batch.length > 0) {
      for (const callee of batch) {
        pending.delete(callee);
        if (reach.carries(callee.span)) runHooks();
        if (isDue(callee)) machine.ration(() => run(callee));
        catchUp();
      }
      continue;
    }
    const blocks = [...machine.skipped].filter(([first, { statements }]) => {
      const span = { ...first, end: statements.at(-1)!.end };
      return !machine.ran.has(first) && own.has(first.source.file) && reach.bears(span);
    });
    machine.skipped.clear();
    if (blocks.length === 0) return orphans;
    const before = new Set([...seen.registrations, ...seen.made.values()]);
    for (const [, block] of blocks) machine.ration(() => tryOut(machine, block));
    // In a block that never runs, what cannot be read may well make no sense.
    for (const tool of [...seen.registrations, ...seen.made.values()]) {
      if (tool.kind === 'unknown' && !before.has(tool)) seen.taken.add(tool);
    }
  }
}

function decoratorOf({ definition }: UserFunction): string {
  const names = definition.decorators.map((each) => (each.kind === 'name' ? each.name : ''));
  return names.find((name) => /^(static|class)method$/.test(name)) ?? '';
}

/** Arguments from a caller that was not seen. A server's declared type says which kind it is. */
function unseen(machine: Interpreter, slots: readonly Slot[], span: Span): Arguments {
  const keywords = slots.map((slot) => {
    const { scope } = slot;
    const mayBeServer = /MCP|Server/.test(textOf(slot.span));
    const hint = {
      value: (mayBeServer && slot.type?.()) || null,
      span: slot.span,
      scope,
      variables: new Map(),
    };
    const { value: type } = unwrap(machine, hint);
    const isServer = /^(mcp|fastmcp)\b.*(MCP|Server)$/.test(
      nameOf(classOf(type)?.bases[0] ?? type),
    );
    const value = isServer ? machine.call(type, given(slot.span)) : unknown(slot.span, 'argument');
    return [slot.name, { value, span: slot.span }] as const;
  });
  return { positional: [], keywords: new Map(keywords), span };
}
