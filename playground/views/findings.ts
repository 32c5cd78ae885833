import type { Finding, Verdict } from '../../src/analyze/finding.js';
import { VERDICT_MEANINGS } from '../../src/explain/explain.js';
import { fieldName } from '../../src/explain/headers.js';
import type { Place } from '../../src/languages/language.js';
import { plural } from '../../src/report/printable.js';
import type { Placed, ToolResult } from '../../src/run/results.js';
import { h, paged, type Child } from '../dom.js';
import type { NotJson } from '../not-json.js';
import { standingOf } from '../overview.js';
import { badge, TONES } from './badge.js';

/** Makes a button that takes the caret to a place in the editor. */
export type Link = (place: Place) => HTMLElement;

const HEADLINES: Readonly<Record<Verdict, string>> = {
  conforms: 'conforms',
  dropped: 'is dropped',
  ambiguous: 'is ambiguous',
  unknown: 'is unknown',
};
const SIGNS = { good: '✓', bad: '✕', warn: '!', quiet: '{}' } as const;
const SHOWN = 4;

export function banner(tone: keyof typeof SIGNS, title: Child[], ...lines: Child[]): HTMLElement {
  const sign = h('span', { className: 'sign', ariaHidden: 'true' }, SIGNS[tone]);
  return h(
    'div',
    `banner ${tone}`,
    sign,
    h('div', {}, h('h2', {}, ...title), h('p', {}, ...lines)),
  );
}

export function verdictView(result: ToolResult): HTMLElement {
  const { tool, verdict, outcome, findings } = result;
  const standing = standingOf(result);
  const next = outcome?.kind === 'fixed' ? 'See the fix below.' : 'It needs your decision.';
  const notable = findings.filter(({ severity }) => severity === standing);
  const but = notable.length > 0 ? `, with ${plural(notable.length, standing)}` : '';
  return banner(
    TONES[standing],
    [h('code', {}, tool.name), ` ${HEADLINES[verdict]}${but}`],
    notable[0]?.message ?? VERDICT_MEANINGS[verdict],
    ` ${outcome ? next : whatIsSent(result)}`,
  );
}

export function notJsonView({ what, advice, command }: NotJson): HTMLElement {
  return banner('warn', [`This is ${what}`], advice, h('code', 'command', command));
}

export function whatIsSent({ headers }: ToolResult): string {
  if (headers.length > SHOWN) return `It has ${plural(headers.length, 'header')}.`;
  return `It sends ${headers.map(fieldName).join(', ') || 'no header'}.`;
}

export function findingsView(findings: readonly Placed<Finding>[], link: Link): Child[] {
  if (findings.length === 0) return [h('p', 'note', 'Nothing to report.')];
  return paged(h('ul', 'rows'), findings, ({ severity, rule, message, place }) =>
    h(
      'li',
      {},
      h('p', 'spread', h('span', {}, badge(severity), ' ', h('code', {}, rule)), link(place)),
      h('p', {}, message),
    ),
  );
}
