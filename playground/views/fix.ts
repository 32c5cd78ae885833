import { unifiedDiff } from '../../src/report/diff.js';
import { plural } from '../../src/report/printable.js';
import type { Step } from '../../src/rewrite/types.js';
import type { FileChange, ToolResult } from '../../src/run/results.js';
import { h, paged, type Child } from '../dom.js';
import type { Model } from '../model.js';
import { badge } from './badge.js';
import { whatIsSent, type Link } from './findings.js';

const LINE_KINDS: Readonly<Record<string, string>> = { '+': 'added', '-': 'removed', '@': 'hunk' };
/** A minified catalogue is one line. */
const LONGEST_LINE = 2000;

export function fixView(model: Model, index: number, link: Link): Child[] {
  const { tools, change, after } = model;
  const outcome = tools[index]?.outcome;
  const again = after?.tools[index];
  const fixed = tools.filter((each) => each.outcome?.kind === 'fixed').length;
  return [
    ...outcomeView(outcome, link),
    change &&
      tools.length > 1 &&
      h('p', 'note', `The diff is of the whole text, and fixes ${plural(fixed, 'tool')}.`),
    ...(change ? diffView(change) : []),
    outcome?.kind === 'fixed' &&
      again &&
      h(
        'p',
        'proof',
        'Checked again after the fix: ',
        badge(again.verdict),
        ` ${whatIsSent(again)}`,
      ),
  ];
}

function outcomeView(outcome: ToolResult['outcome'], link: Link): Child[] {
  if (!outcome) return [h('p', 'note', 'A conforming tool is never changed.')];
  if (outcome.kind !== 'refused') return paged(h('ul', 'rows steps'), outcome.fix.steps, stepRow);
  return paged(h('ul', 'rows'), outcome.refusals, ({ reason, remedy, place }) =>
    h(
      'li',
      {},
      h('p', 'spread', badge('no fix'), link(place)),
      h('p', {}, reason),
      h('p', 'muted', remedy),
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

function diffView({ file, before, edits }: FileChange): Child[] {
  const lines = unifiedDiff(file, before, edits).split(/\r?\n/).slice(2, -1);
  const body = h('div');
  const frame = h(
    'div',
    { className: 'diff', tabIndex: 0, role: 'group', ariaLabel: 'The fix as a diff' },
    body,
  );
  const render = (line: string): HTMLElement =>
    h(
      'div',
      LINE_KINDS[line.charAt(0)] ?? '',
      line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line,
    );
  return paged(body, lines, render, frame);
}
