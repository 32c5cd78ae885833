import type { Pointer } from './schema.js';

export type Verdict = 'conforms' | 'dropped' | 'ambiguous' | 'unknown';
export type Severity = 'error' | 'warning';
/** The clauses of the specification, in the order of docs/rules.md. */
export type Clause = 1 | 2 | 3 | 4 | 5 | 6 | 7;

export interface RuleInfo {
  /** What a finding of this rule makes of its tool, whose verdict is about the seven clauses. */
  readonly verdict: Verdict;
  /** Without this, a finding of the rule is an error. */
  readonly warns?: boolean;
  readonly clause?: Clause;
  readonly summary: string;
}

const rules = {
  'empty-name': { verdict: 'dropped', clause: 1, summary: 'The header name is empty.' },
  'invalid-name': {
    verdict: 'dropped',
    clause: 2,
    summary: 'The header name is not an HTTP token.',
  },
  'control-character': {
    verdict: 'dropped',
    clause: 3,
    summary: 'The header name has a control character.',
  },
  'duplicate-name': {
    verdict: 'dropped',
    clause: 4,
    summary: 'The header name is used more than once in the input schema.',
  },
  'invalid-type': {
    verdict: 'dropped',
    clause: 5,
    summary: 'The annotated property is not a string, an integer or a boolean.',
  },
  'ambiguous-type': {
    verdict: 'ambiguous',
    clause: 5,
    summary: 'The annotated property has a type array, or no type.',
  },
  'unsafe-integer': {
    verdict: 'dropped',
    clause: 6,
    summary: 'The annotated integer can lie beyond ±(2^53−1).',
  },
  unreachable: {
    verdict: 'dropped',
    clause: 7,
    summary: 'Something other than a chain of properties leads to the annotation.',
  },
  'unreadable-source': {
    verdict: 'unknown',
    summary: 'Source that could affect an annotation cannot be read without running it.',
  },
  unaccounted: {
    verdict: 'conforms',
    summary: 'An annotation is written, and no tool that was read accounts for it.',
  },
  'lost-annotation': {
    verdict: 'conforms',
    summary: 'An annotation in the source never reaches the advertised schema.',
  },
  'list-rejected': {
    verdict: 'conforms',
    summary: 'Clients get no tool list at all, so they lose the annotated tools too.',
  },
  'old-revision': {
    verdict: 'conforms',
    summary: 'The server speaks a revision before 2026-07-28, so no client sends it a header.',
  },
  'missing-header': {
    verdict: 'conforms',
    summary: 'An argument that the contract lists sends no header.',
  },
  'wrong-header': {
    verdict: 'conforms',
    summary: 'An argument that the contract lists sends another header.',
  },
  'unused-header': {
    verdict: 'conforms',
    summary: 'No tool sends a header that the contract lists.',
  },
  'changed-header': {
    verdict: 'conforms',
    summary: 'A header of the earlier list is gone, or has another name, argument or type.',
  },
  'new-header': {
    verdict: 'conforms',
    warns: true,
    summary: 'A tool sends a header that it did not send in the earlier list.',
  },
  'sensitive-value': {
    verdict: 'conforms',
    warns: true,
    summary: 'A secret or a personal datum is copied into a header.',
  },
  'risky-name': {
    verdict: 'conforms',
    warns: true,
    summary: 'The header name is one that proxies remove, or repeats the prefix.',
  },
  portability: {
    verdict: 'conforms',
    warns: true,
    summary: 'A released client mishandles this tool, although it conforms.',
  },
  'untested-version': {
    verdict: 'conforms',
    warns: true,
    summary: 'The project uses a schema library that is newer than any that is known here.',
  },
  'unused-ignore': {
    verdict: 'conforms',
    warns: true,
    summary: 'An ignore excuses no finding.',
  },
} satisfies Record<string, RuleInfo>;

export type Rule = keyof typeof rules;
export const RULES: Readonly<Record<Rule, RuleInfo>> = rules;

export interface Finding {
  readonly rule: Rule;
  readonly severity: Severity;
  readonly message: string;
  /** The position in the input schema. For a finding about an annotation, the annotated schema. */
  readonly pointer: Pointer;
  /** The keyword there that is at fault. */
  readonly keyword?: string;
  /** The header that the contract asks for, in a finding about that. */
  readonly header?: string;
}

export function finding(rule: Rule, message: string, pointer: Pointer, keyword?: string): Finding {
  const severity = RULES[rule].warns ? 'warning' : 'error';
  return keyword === undefined
    ? { rule, severity, message, pointer }
    : { rule, severity, message, pointer, keyword };
}

export function isError({ severity }: Pick<Finding, 'severity'>): boolean {
  return severity === 'error';
}

const WORST_FIRST = ['dropped', 'ambiguous', 'unknown'] as const;

export function verdictOf(findings: readonly Pick<Finding, 'rule'>[]): Verdict {
  if (findings.length === 0) return 'conforms';
  const has = (verdict: Verdict): boolean =>
    findings.some(({ rule }) => RULES[rule].verdict === verdict);
  return WORST_FIRST.find(has) ?? 'conforms';
}

/** Users' data as it appears in a message. */
export function quote(value: unknown): string {
  const text = JSON.stringify(value) ?? String(value);
  return text.length > 80 ? `${text.slice(0, 79)}…` : text;
}
