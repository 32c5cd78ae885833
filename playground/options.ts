import { memoize } from '../src/memo.js';
import type { FixOptions } from '../src/rewrite/types.js';
import type { ToolResult } from '../src/run/results.js';
import { byId, fill, h } from './dom.js';

/** The controls of the fix. The level of the steps holds for all tools, and the rest for one. */
export interface Options {
  /** What is set for the tool with this key. */
  readonly of: (key: string) => FixOptions;
  reset(): void;
  /** Shows the controls that this tool's refusals call for, and those that have been used on it. */
  offer(key: string, result: ToolResult): void;
}

interface Keeper {
  readonly choices: readonly string[];
  /** Empty until the user chooses. */
  chosen: string;
}

interface Decisions {
  strip: boolean;
  /** By header. */
  readonly keepers: Map<string, Keeper>;
}

export function createOptions(onChange: () => void): Options {
  const level = byId<HTMLSelectElement>('level');
  const strip = byId<HTMLInputElement>('strip');
  const decided = new Map<string, Decisions>();
  const decisionsOf = memoize(
    (_key: string): Decisions => ({ strip: false, keepers: new Map() }),
    decided,
  );
  let offered = '';
  byId('options').addEventListener('change', onChange);

  return {
    of(key) {
      const keepers = [...(decided.get(key)?.keepers ?? [])].filter(([, { chosen }]) => chosen);
      return {
        exact: level.value === 'exact',
        unsafe: level.value === 'unsafe',
        stripUnfixable: decided.get(key)?.strip ?? false,
        keep: Object.fromEntries(keepers.map(([header, { chosen }]) => [header, chosen])),
      };
    },
    reset() {
      level.value = 'default';
      decided.clear();
      offered = '';
    },
    offer(key, { outcome }) {
      const decisions = decisionsOf(key);
      const { keepers } = decisions;
      const lifts =
        outcome?.kind === 'refused' ? outcome.refusals.map((each) => each.liftedBy) : [];
      strip.checked = decisions.strip;
      strip.onchange = () => (decisions.strip = strip.checked);
      byId('strip-field').hidden =
        !decisions.strip && !lifts.some((lift) => lift?.option === 'stripUnfixable');

      const open = lifts.filter((lift) => lift?.option === 'keep');
      for (const [header, { chosen }] of keepers)
        if (!chosen && !open.some((lift) => lift.header === header)) keepers.delete(header);
      // A choice that is refused names an argument that has been edited away.
      for (const { header, choices } of open)
        if (String(keepers.get(header)?.choices) !== String(choices))
          keepers.set(header, { choices, chosen: '' });

      // Drawing the same controls again would take the focus from the one in use.
      const controls = JSON.stringify([key, [...keepers].map(([name, it]) => [name, it.choices])]);
      if (offered === controls) return;
      offered = controls;
      fill(byId('keep'), [...keepers].map(chooser));
    },
  };
}

function chooser([header, keeper]: [string, Keeper]): HTMLElement {
  const select = h(
    'select',
    { onchange: () => (keeper.chosen = select.value) },
    h('option', { value: '' }, 'Choose…'),
    ...keeper.choices.map((path) =>
      h('option', { value: path, selected: keeper.chosen === path }, path),
    ),
  );
  return h('label', 'field', `Keep ${header} on`, select);
}
