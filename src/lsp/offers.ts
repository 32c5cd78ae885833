import type { Tool } from '../languages/language.js';
import { printable } from '../report/printable.js';
import type { FixOptions, Lift, Refusal } from '../rewrite/types.js';
import type { FixSummary, ToolResult } from '../run/results.js';
import type { RunOptions } from '../run/run.js';
import { nameTools } from './problems.js';
import type { Project } from './project.js';

/** A fix that can be asked for again later, by value. */
export interface Choice {
  /** See `keyOf`. */
  readonly tools: readonly string[];
  readonly options: FixOptions;
}

export type Offer =
  | { readonly kind: 'fix'; readonly title: string; readonly choice: Choice }
  | { readonly kind: 'refused'; readonly title: string; readonly reason: string };

/** Each try of other options is a run, and two headers with many arguments each would need dozens. */
const MOST_RUNS = 12;
/** How many steps a title names. */
const STEPS_NAMED = 2;

/** What stands for a tool from one run to the next, while the texts stay the same. */
export function keyOf({ name, place }: Tool): string {
  return JSON.stringify([place.file, place.offset, name]);
}

export function runOptionsFor({ tools, options }: Choice): RunOptions {
  const chosen = new Set(tools);
  return { choose: ({ tool }) => (chosen.has(keyOf(tool)) ? options : undefined) };
}

/**
 * The proved ways to fix these tools: the default one, and then one for each option that lifts a
 * refusal, such as each argument that could keep a header.
 */
export async function findOffers(project: Project, tools: readonly string[]): Promise<Offer[]> {
  const offers: Offer[] = [];
  const waiting: Choice[] = [{ tools, options: {} }];
  for (const [index, choice] of waiting.entries()) {
    if (index === MOST_RUNS) break;
    const { result } = await project.run(runOptionsFor(choice));
    const fixable = result.tools.filter(({ outcome }) => outcome?.kind === 'fixable');
    if (fixable.length > 0) offers.push(offerFix(fixable, choice.options));

    const refused = result.tools.filter((each) => refusalsOf(each).length > 0);
    const refusal = refused[0] && refusalsOf(refused[0])[0];
    if (!refusal) continue;
    const keys = refused.map(({ tool }) => keyOf(tool));
    const lifted = liftings(refusal.liftedBy, choice.options);
    for (const options of lifted) waiting.push({ tools: keys, options });
    if (lifted.length === 0 || refusal.liftedBy?.option === 'stripUnfixable') {
      const reason = printable(`${refusal.reason} ${refusal.remedy}`);
      offers.push({ kind: 'refused', title: `Fix ${nameTools(refused)}`, reason });
    }
  }
  return offers;
}

export function refusalsOf({ outcome }: ToolResult): readonly Refusal[] {
  return outcome?.kind === 'refused' ? outcome.refusals : [];
}

function liftings(lift: Lift | undefined, options: FixOptions): FixOptions[] {
  switch (lift?.option) {
    case undefined:
      return [];
    case 'level':
      return options.unsafe ? [] : [{ ...options, unsafe: true }];
    case 'stripUnfixable':
      return options.stripUnfixable ? [] : [{ ...options, stripUnfixable: true }];
    case 'keep':
      if (Object.hasOwn(options.keep ?? {}, lift.header)) return [];
      return lift.choices.map((path) => ({
        ...options,
        keep: { ...options.keep, [lift.header]: path },
      }));
  }
}

function offerFix(tools: readonly ToolResult[], options: FixOptions): Offer {
  const steps = tools.flatMap(({ outcome }) =>
    outcome?.kind === 'fixable' ? outcome.fix.steps : [],
  );
  const label = options.unsafe
    ? 'Unsafe fix for'
    : options.stripUnfixable
      ? 'Give up a header in'
      : 'Fix';
  return {
    kind: 'fix',
    title: printable(`${label} ${nameTools(tools)}: ${describe(steps, options)}`),
    choice: { tools: tools.map(({ tool }) => keyOf(tool)), options },
  };
}

/** What sets this fix apart from the others on offer comes first, and what is unsafe has its cost. */
function describe(steps: FixSummary['steps'], { keep = {} }: FixOptions): string {
  const kept = Object.entries(keep).map(([header, path]) => `keep ${header} on ${path}`);
  const unsafe = steps.filter(({ level }) => level === 'unsafe');
  const telling = steps.filter(({ level, kind }) => level === 'unsafe' || kind === 'strip');
  const named = telling.length > 0 || kept.length > 0 ? telling : steps;
  const messages = [...new Set(named.map(({ message }) => message))];
  const more = messages.length > STEPS_NAMED ? ', …' : '';
  const what = [...kept, ...messages.slice(0, STEPS_NAMED)].join(', ') + more;
  const costs = [...new Set(unsafe.flatMap(({ cost }) => cost ?? []))];
  return costs.length > 0 ? `${what}. ${costs.join(' ')}` : what;
}
