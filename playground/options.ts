import { append } from '../src/collections.js';
import type { Explanation } from '../src/explain/explain.js';
import type { FixOptions } from '../src/rewrite/types.js';
import { byId, fill, h } from './dom.js';

/** The controls that stand for the flags of `fix`. */
export interface Options {
  read(): FixOptions;
  reset(): void;
  /** Offers a choice for each header that several arguments claim. */
  offer(explanation: Explanation): void;
}

export function createOptions(onChange: () => void): Options {
  const level = byId<HTMLSelectElement>('level');
  const strip = byId<HTMLInputElement>('strip');
  const kept = new Map<string, string>();
  let offered = '';
  byId('options').addEventListener('change', onChange);

  const chooser = ([key, { name, paths }]: [string, Rivals]): HTMLElement => {
    const select = h(
      'select',
      { onchange: () => (select.value ? kept.set(key, select.value) : kept.delete(key)) },
      h('option', { value: '' }, 'Choose…'),
      ...paths.map((path) => h('option', { value: path, selected: kept.get(key) === path }, path)),
    );
    return h('label', 'field', `Keep ${name} on`, select);
  };

  return {
    read: () => ({
      exact: level.value === 'exact',
      unsafe: level.value === 'unsafe',
      stripUnfixable: strip.checked,
      keep: Object.fromEntries(kept),
    }),
    reset() {
      level.value = 'default';
      strip.checked = false;
      kept.clear();
      offered = '';
    },
    offer(explanation) {
      const rivals = findRivals(explanation);
      // Drawing the same controls again would take the focus from the one in use.
      if (offered === JSON.stringify(rivals)) return;
      offered = JSON.stringify(rivals);
      fill(byId('keep'), rivals.map(chooser));
    },
  };
}

interface Rivals {
  readonly name: string;
  readonly paths: readonly string[];
}

const MOST_CHOOSERS = 20;

function findRivals({ annotations, eligibility }: Explanation): [key: string, Rivals][] {
  const names = new Map(annotations.map(({ pointer, name }) => [pointer, name]));
  const claims = new Map<string, { name: string; path: string }[]>();
  for (const row of eligibility) {
    const name = names.get(row.pointer);
    if (typeof name !== 'string' || name === '') continue;
    const fixable =
      row.status !== 'legal' && row.fix.status === 'possible' ? row.fix.arguments : [];
    for (const path of row.status === 'legal' ? [row.argument] : fixable)
      append(claims, name.toLowerCase(), { name, path });
  }
  return [...claims]
    .map(([key, list]): [string, Rivals] => [
      key,
      { name: list[0]?.name ?? key, paths: [...new Set(list.map(({ path }) => path))] },
    ])
    .filter(([, { paths }]) => paths.length > 1)
    .slice(0, MOST_CHOOSERS);
}
