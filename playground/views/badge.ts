import type { Severity, Verdict } from '../../src/analyze/finding.js';
import type { ClauseStatus } from '../../src/explain/clauses.js';
import type { Eligibility } from '../../src/explain/eligibility.js';
import { h } from '../dom.js';

type Status = Verdict | Severity | ClauseStatus | Eligibility['status'] | Step;
type Step = 'exact' | 'not exact' | 'unsafe' | 'no fix';

export const TONES: Readonly<Record<Status, 'good' | 'bad' | 'warn' | 'quiet'>> = {
  conforms: 'good',
  pass: 'good',
  legal: 'good',
  exact: 'good',
  dropped: 'bad',
  violated: 'bad',
  error: 'bad',
  unsafe: 'bad',
  'no fix': 'bad',
  ambiguous: 'warn',
  unknown: 'warn',
  warning: 'warn',
  'not exact': 'warn',
  'not determinable': 'warn',
  illegal: 'quiet',
  'not applicable': 'quiet',
};

export function badge(status: Status): HTMLElement {
  return h('span', `badge ${TONES[status]}`, status);
}
