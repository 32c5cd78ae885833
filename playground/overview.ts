import type { Verdict } from '../src/analyze/finding.js';
import { plural } from '../src/report/printable.js';
import type { ToolResult } from '../src/run/results.js';
import { byId, fill, h, paged } from './dom.js';
import { badge } from './views/badge.js';

/** A tool's verdict or, for one that conforms, the gravest of its findings. */
export type Standing = Verdict | 'error' | 'warning';

const GRAVEST_FIRST: readonly Standing[] = [
  'dropped',
  'ambiguous',
  'unknown',
  'error',
  'warning',
  'conforms',
];

export function standingOf({ verdict, findings }: ToolResult): Standing {
  if (verdict !== 'conforms' || findings.length === 0) return verdict;
  return findings.some(({ severity }) => severity === 'error') ? 'error' : 'warning';
}

/** The indexes of the tools, with those that need attention first. */
export function byGravity(tools: readonly ToolResult[]): number[] {
  const standings = tools.map(standingOf);
  return GRAVEST_FIRST.flatMap((wanted) =>
    standings.flatMap((standing, index) => (standing === wanted ? index : [])),
  );
}

export interface Overview {
  show(tools: readonly ToolResult[], chosen: number): void;
  /** Forgets the filter and the search. */
  reset(): void;
}

/** The list of tools, which can be narrowed by verdict and by name. */
export function createOverview(onChoose: (index: number) => void): Overview {
  const search = byId<HTMLInputElement>('search');
  let tools: readonly ToolResult[] = [];
  let chosen = 0;
  let filter: Standing | undefined;

  const matching = (): number[] => {
    const words = search.value.trim().toLowerCase();
    return byGravity(tools).filter((index) => {
      const result = tools[index] as ToolResult;
      const isOfGroup = filter === undefined || standingOf(result) === filter;
      return isOfGroup && result.tool.name.toLowerCase().includes(words);
    });
  };
  const drawList = (): void => {
    const indexes = matching();
    const list = h('div', { role: 'radiogroup', ariaLabel: 'Tools' });
    const row = (index: number): HTMLElement =>
      toolRow(tools[index] as ToolResult, index === chosen, () => onChoose((chosen = index)));
    fill(byId('tools'), [
      indexes.length === 0 && h('p', 'note', 'No tool matches.'),
      ...paged(list, indexes, row, list, indexes.indexOf(chosen)),
    ]);
    byId('tools').scrollTop = (list.querySelector<HTMLElement>(':checked')?.offsetTop ?? 0) - 80;
    for (const button of byId('groups').children)
      button.ariaPressed = String((button as HTMLButtonElement).value === (filter ?? ''));
  };
  const narrow = (): void => {
    const indexes = matching();
    if (indexes[0] !== undefined && !indexes.includes(chosen)) onChoose((chosen = indexes[0]));
    drawList();
  };
  const groupButton = (standing: Standing | undefined, count: number): HTMLElement => {
    const onclick = (): void => {
      filter = standing;
      narrow();
    };
    return h(
      'button',
      { type: 'button', value: standing ?? '', onclick },
      `${standing ?? 'all'} ${count}`,
    );
  };
  search.addEventListener('input', narrow);

  return {
    show(next, index) {
      [tools, chosen] = [next, index];
      byId('overview').hidden = tools.length < 2;
      if (tools.length < 2) return;
      const standings = tools.map(standingOf);
      if (filter !== standings[chosen]) filter = undefined;
      const groups = GRAVEST_FIRST.filter((standing) => standings.includes(standing)).map(
        (standing) => groupButton(standing, standings.filter((each) => each === standing).length),
      );
      byId('count').textContent = plural(tools.length, 'tool');
      fill(byId('groups'), [groupButton(undefined, tools.length), ...groups]);
      drawList();
    },
    reset() {
      filter = undefined;
      search.value = '';
    },
  };
}

/** Radio buttons make the list one stop for Tab, with the arrow keys inside it. */
function toolRow(result: ToolResult, checked: boolean, onchange: () => void): HTMLElement {
  const { tool, outcome } = result;
  return h(
    'label',
    {},
    h('input', { type: 'radio', name: 'tool', checked, onchange }),
    h('code', {}, tool.name),
    outcome && h('span', 'muted', outcome.kind === 'refused' ? 'needs a decision' : 'has a fix'),
    badge(standingOf(result)),
  );
}
