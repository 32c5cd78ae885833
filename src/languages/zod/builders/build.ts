import { adopt } from '../evaluate/containers.js';
import { isExhaustion, spend } from '../evaluate/limits.js';
import { type Machine } from '../evaluate/machine.js';
import {
  computed,
  either,
  force,
  isRecord,
  Unknown,
  type Call,
  type Value,
} from '../evaluate/values.js';
import { bare, ts, type TS } from '../syntax.js';
import { toArgument, type Building } from './arguments.js';
import { argumentForms } from './choices.js';
import { fromZod, inert } from './exchange.js';
import {
  describedJson,
  factsOf,
  isZod,
  kindOf,
  type Attachment,
  type Library,
  type Made,
  type Zod,
} from './model.js';
import { SUBJECT_FIRST, type Role } from './signatures.js';
import { expandedSize } from './survey.js';
import { traceOf } from './trace.js';

export interface Builder {
  readonly library: Library;
  /** `z`, `z.coerce`, or the schema whose method this is. */
  readonly owner: object;
  readonly name: string;
  readonly roles: readonly Role[];
}

/** What a schema costs in memory and time, against a step of the evaluator. */
const STEPS_PER_SCHEMA = 80;

const MAX_CHAIN = 500;

type Callable = (...args: unknown[]) => unknown;

export function startBuilding(
  machine: Machine,
  library: Library,
  name: string,
  call: Call,
  receiver?: Zod,
): Building {
  const callee = ts.isCallExpression(call.node) ? bare(call.node.expression) : undefined;
  const written =
    callee && ts.isPropertyAccessExpression(callee) && callee.name.text === name
      ? callee.expression
      : undefined;
  const [schema, node] = receiver
    ? [receiver, written]
    : [SUBJECT_FIRST.has(name) && force(call.args[0]), call.argNodes?.[0]];
  const subject = isZod(schema) ? { schema, ...(node && { node, spreads: [] }) } : undefined;
  const before = subject && factsOf(subject.schema).made;
  const made: Made = {
    name,
    call,
    probe: machine.probe,
    subject,
    ingredients: receiver ? [subject!] : [],
    shapes: [],
    depth: (before?.depth ?? 0) + 1,
    width: before?.width ?? 0,
  };
  return { machine, library, node: call.node, made, doubts: [] };
}

/** Makes the call on the real zod, and remembers the syntax that it stands for. */
export function build(machine: Machine, builder: Builder, call: Call): Value {
  const forms = argumentForms(machine, builder.roles, call.args);
  if (!forms) return buildOne(machine, builder, call);
  const { node, self } = call;
  return either(
    node,
    forms.map((args) => buildOne(machine, builder, { node, self, args })),
  );
}

function buildOne(machine: Machine, { library, owner, name, roles }: Builder, call: Call): Value {
  spend(machine, STEPS_PER_SCHEMA);
  const receiver = isZod(owner) ? owner : undefined;
  const building = startBuilding(machine, library, name, call, receiver);
  const args = call.args.map((value, index) =>
    toArgument(
      building,
      roles[0] === 'checks' ? 'checks' : (roles[index] ?? 'other'),
      value,
      call.argNodes?.[index],
    ),
  );
  const { lacks, made, doubts } = building;
  if (made.depth > MAX_CHAIN)
    return computed(
      call.node,
      [made.subject!.schema],
      `ends a chain of more than ${MAX_CHAIN} calls`,
    );
  spend(machine, extraCost(building, args));
  if (lacks?.role === 'data') {
    return new Unknown({ ...lacks.cause.cause, isBlind: false }, [
      receiver,
      ...call.args.map(force).filter(isZod),
    ]);
  }

  // Older versions throw on an id that they have seen, as each new reading of a file makes them.
  library.registry?._idmap.clear();
  const result = attempt(call.node, [receiver, ...call.args], library, () => {
    if (lacks && library.style === 'v3') return receiver;
    // An unknown constraint still makes a variant of the schema, as a refinement does.
    const raw = (Reflect.get(owner, lacks ? 'refine' : name) as Callable).apply(
      owner,
      lacks ? [inert] : args,
    );
    const isNew = !isZod(raw);
    const value = fromZod(machine, raw, library, call.node);
    if (isNew && isZod(value)) {
      factsOf(value).made = made;
      // A bare clone, as in `Site.clone().meta()`, is neither a tool's input nor another user.
      if (name !== 'clone' || args.length > 0) traceOf(machine).schemas.push(value);
    }
    return value;
  });
  if (!isZod(result)) return result;

  const facts = factsOf(result);
  const merged = roles.includes('shape') || roles.includes('checks') ? made.ingredients : [];
  const absorbed = merged
    .filter((one) => one.key === undefined && one.schema !== made.subject?.schema)
    .map(({ schema }) => factsOf(schema));
  facts.doubts.push(...doubts, ...absorbed.flatMap((one) => one.doubts));
  if (roles.includes('checks'))
    facts.attachments.push(...absorbed.flatMap((one) => one.attachments));
  facts.attachments.push(...attachmentsOf(machine, roles, call));
  return result;
}

/** What zod does for a call beyond making one schema. */
function extraCost({ made }: Building, args: readonly unknown[]): number {
  const { name, subject, shapes, ingredients } = made;
  if (['templateLiteral', 'isOptional', 'isNullable'].includes(name)) {
    const parts = [subject?.schema, ...args.flat()].filter(isZod);
    const patternOf = (part: Zod): number =>
      kindOf(part) === 'template_literal'
        ? (Reflect.get(part._zod!, 'pattern') as RegExp).source.length
        : 0;
    return parts.reduce((steps, part) => steps + expandedSize(part) * 10 + patternOf(part), 0);
  }
  for (const shape of shapes) made.width += Object.keys(shape).length;
  if (name === 'merge') made.width += factsOf(ingredients.at(-1)!.schema).made?.width ?? 0;
  if (!/extend|augment|merge|pick|omit|partial|required/i.test(name)) return 0;
  return made.width * (/partial|required/i.test(name) ? STEPS_PER_SCHEMA / 4 : 2);
}

function attachmentsOf(
  machine: Machine,
  roles: readonly Role[],
  { node, args }: Call,
): Attachment[] {
  const first = force(args[0]);
  if (roles[0] === 'meta' && isRecord(first)) return [{ node, meta: first, via: 'meta' }];
  const json = roles[0] === 'description' ? describedJson(first) : undefined;
  const meta = json && (machine.stringified.get(first as string) ?? adopt(machine, json, node));
  return isRecord(meta) ? [{ node, meta, via: 'describe' }] : [];
}

/** Runs zod. What makes it throw would stop the program too, unless a stand-in is the cause. */
export function attempt(
  node: TS.Node,
  holds: readonly Value[],
  library: Library,
  run: () => Value,
): Value {
  try {
    return run();
  } catch (error) {
    if (isExhaustion(error)) throw error;
    const [message] = (error as Error).message.split('\n');
    return computed(node, holds, `makes zod ${library.version} throw "${message}"`);
  }
}
