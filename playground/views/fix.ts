import { plural } from '../../src/report/printable.js';
import { wordRemedy, type Controls } from '../../src/rewrite/remedy.js';
import type { Step } from '../../src/rewrite/types.js';
import type { ToolResult } from '../../src/run/results.js';
import { h, paged, type Child } from '../dom.js';
import type { Model } from '../model.js';
import { badge } from './badge.js';
import { whatIsSent, type Link } from './findings.js';

const CONTROLS: Controls = {
  allow: ({ unsafe }) => `Set Steps to “${unsafe ? 'Unsafe too' : 'Default'}”`,
  keep: (header, path) => `“Keep ${header} on ${path}” above`,
  strip: '“Give up unfixable headers” above',
};

/** `isApplied` says that the text is what Apply made it. */
export function outcomeView({ outcome }: ToolResult, isApplied: boolean, link: Link): Child[] {
  if (!outcome) {
    const note = isApplied
      ? 'The editor has the fixed text. Undo takes the fix back.'
      : 'There is nothing to fix in this tool.';
    return [h('p', 'note', note)];
  }
  if (outcome.kind !== 'refused') return paged(h('ul', 'rows steps'), outcome.fix.steps, stepRow);
  return paged(h('ul', 'rows'), outcome.refusals, (refusal) =>
    h(
      'li',
      {},
      h('p', 'spread', badge('no fix'), link(refusal.place)),
      h('p', {}, refusal.reason),
      h('p', 'muted', wordRemedy(refusal, CONTROLS)),
    ),
  );
}

function stepRow({ level, message, cost }: Step): HTMLElement {
  return h(
    'li',
    {},
    h('p', 'spread', h('span', {}, message), badge(level === 'default' ? 'not exact' : level)),
    cost && h('p', 'muted', cost),
  );
}

/** The verdict on the fixed tool, and what else Apply and Copy would bring with it. */
export function proofView({ tools, after }: Model, index: number): Child[] {
  const again = tools[index]?.outcome?.kind === 'fixed' && after?.tools[index];
  const others = tools.flatMap(({ outcome }, at) =>
    at !== index && outcome?.kind === 'fixed' ? outcome.fix : [],
  );
  const unsafe = others.filter(({ steps }) => steps.some(({ level }) => level === 'unsafe')).length;
  const risk = unsafe > 0 ? `, ${unsafe} with unsafe steps` : '';
  return [
    again &&
      h(
        'p',
        'proof',
        'Checked again after the fix: ',
        badge(again.verdict),
        ` ${whatIsSent(again)}`,
      ),
    others.length > 0 &&
      h(
        'p',
        'note',
        `The result is the whole text, with the fixes of ${plural(others.length, 'other tool')}${risk}.`,
      ),
  ];
}
