import { classAttribute, classOf, isModel, outsideBases } from '../evaluate/classes.js';
import { onTrial } from '../evaluate/doubt.js';
import type { Interpreter } from '../evaluate/interpreter.js';
import type { Escape } from '../evaluate/machine.js';
import { tryOut } from '../evaluate/statements.js';
import {
  given,
  is,
  isForeign,
  itemsOf,
  nameOf,
  unknown,
  type Arguments,
  type Class,
  type Slot,
  type UserFunction,
  type Value,
} from '../evaluate/values.js';
import { LIMITS } from '../limits.js';
import { textOf, type Span } from '../python/ast.js';
import { unwrap } from '../schema/hint.js';
import { customize } from '../schema/metadata.js';
import { node } from '../schema/node.js';
import { createGenerator } from '../schema/types.js';
import { passesOn } from './escapes.js';
import { ownWrites } from './holdings.js';
import type { Reach } from './reach.js';
import type { Observations } from './registration.js';

/** What a function that was run without its caller gave. */
export interface Orphan {
  readonly callee: UserFunction;
  readonly result: Value;
  /** Whether code that is not followed gets that result. */
  readonly isCallback: boolean;
}

/** A function that may have to be run without its caller. */
interface Job {
  readonly callee: UserFunction;
  /** The call that gave it to a library, which will call it whoever else does. */
  readonly handed?: Escape;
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
  const pending = new Set<Job>();
  const receivers = new Map<Class, Value>();
  /** The runs that registered tools, which a later run may give more to register. */
  const listers: { readonly began: number; readonly again: () => void }[] = [];
  const stale = new Set<() => void>();
  const cursors = { functions: 0, signatures: 0, classes: 0, escapes: 0, plugins: 0 };

  function fresh<Item>(name: keyof typeof cursors, items: readonly Item[]): Item[] {
    const start = cursors[name];
    cursors[name] = items.length;
    return items.slice(start);
  }

  const bears = ({ definition }: UserFunction): boolean =>
    reach.bears({ ...definition, start: definition.bodyStart });

  function catchUp(running?: UserFunction): void {
    for (const callee of fresh('functions', machine.functions))
      if (bears(callee)) pending.add({ callee });
    for (const handed of fresh('escapes', seen.escapes)) {
      const values =
        handed.kind === 'limit' ? [] : handed.values.flatMap((each) => [each, ...itemsOf(each)]);
      for (const value of values) {
        if (is(value, 'object') && !isModel(value.of)) receivers.set(value.of, value);
        // A callback that hands itself over again would never end.
        if (is(value, 'function') && bears(value) && value.definition !== running?.definition) {
          pending.add({ callee: value, handed });
        }
      }
    }
    for (const plugin of fresh('plugins', seen.plugins)) {
      for (const each of plugin.of.lineage) receivers.set(each, plugin);
    }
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

  function receiverOf(callee: UserFunction): Value[] {
    const { owner, bound, span } = callee;
    const binding = decoratorOf(callee);
    if (!owner || bound || binding === 'staticmethod') return [];
    if (binding === 'classmethod') return [owner];
    if (!receivers.has(owner)) {
      const init = classAttribute(owner.lineage, '__init__');
      const slots = is(init, 'function') ? init.slots.slice(1) : [];
      receivers.set(owner, machine.call(owner, unseen(machine, slots, span)));
    }
    return [receivers.get(owner)!];
  }

  function run(job: Job): void {
    const { callee, handed } = job;
    const { owner, definition, span, slots, bound } = callee;
    if (owner && definition.name === '__get_pydantic_json_schema__') {
      return void customize(createGenerator(machine), owner, node(machine, span));
    }
    const positional = [...receiverOf(callee), ...passedOn(job)];
    // Making the receiver may have run it.
    if (!isDue(job)) return;
    const rest = slots
      .slice(positional.length + (bound?.positional.length ?? 0))
      .filter(({ name }) => !bound?.keywords.has(name));
    const call = (): Value => machine.call(callee, { ...unseen(machine, rest, span), positional });
    const isPlugin =
      owner &&
      (outsideBases(owner).some(isForeign) ||
        seen.plugins.some(({ of }) => of.lineage.includes(owner)));
    const isCallback = isPlugin || (handed !== undefined && isForeign(handed.into));
    orphans.push({ callee, result: call(), isCallback });
    listers.push({ began: machine.clock, again: () => onTrial(machine, span, call) });
  }

  function isDue({ callee, handed }: Job): boolean {
    const { definition, slots, owner, span } = callee;
    if (seen.hooks.has(definition)) return false;
    if (handed && !definition.decorators.some(({ start }) => start === handed.span.start))
      return true;
    return (
      !machine.called.has(slots) &&
      (handed !== undefined || own.has(span.source.file) || receivers.has(owner!))
    );
  }

  /** What nothing names tends to call the rest, and so does what takes the fewest arguments. */
  const rank = ({ callee: { definition, slots }, handed }: Job): number =>
    (handed ? 100 : reach.used.has(definition.name) ? 200 : 0) + slots.length;

  function runBatch(batch: readonly Job[]): void {
    for (const job of batch) {
      pending.delete(job);
      if (reach.carries(job.callee.span)) runHooks();
      if (!isDue(job)) continue;
      const [before, earlier] = [
        seen.registrations.length + seen.made.size + seen.lookalikes.size,
        listers.length,
      ];
      machine.oldestChanged = Infinity;
      machine.ration(() => run(job));
      for (const { began, again } of listers.slice(0, earlier))
        if (machine.oldestChanged < began) stale.add(again);
      if (before === seen.registrations.length + seen.made.size + seen.lookalikes.size)
        listers.length = earlier;
      catchUp(job.callee);
    }
  }

  do {
    catchUp();
    for (let round = 0; round < LIMITS.nesting; round++) {
      const batch = [...pending].filter(isDue);
      if (batch.length === 0) break;
      runBatch(batch.sort((a, b) => rank(a) - rank(b)));
    }
  } while (trySkipped(machine, seen, reach, own));
  for (const again of stale) machine.ration(again);
  return orphans;
}

/** Tries out the blocks that bear on a tool and never ran. Gives whether there were any. */
function trySkipped(
  machine: Interpreter,
  seen: Observations,
  reach: Reach,
  own: ReadonlySet<string>,
): boolean {
  const blocks = [...machine.skipped].filter(([first, { statements }]) => {
    const span = { ...first, end: statements.at(-1)!.end };
    return !machine.ran.has(first) && own.has(first.source.file) && reach.bears(span);
  });
  machine.skipped.clear();
  const before = new Set([...seen.registrations, ...seen.made.values()]);
  for (const [, block] of blocks) machine.ration(() => tryOut(machine, block));
  // In a block that never runs, what cannot be read may well make no sense.
  for (const tool of [...seen.registrations, ...seen.made.values()]) {
    if (tool.kind === 'unknown' && !before.has(tool)) seen.taken.add(tool);
  }
  return blocks.length > 0;
}

function passedOn({ callee, handed }: Job): readonly Value[] {
  if (!handed || !passesOn(handed)) return [];
  return handed.values.slice(handed.values.indexOf(callee) + 1);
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
