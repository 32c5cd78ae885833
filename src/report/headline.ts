import { RULES, type Finding, type Rule, type Verdict } from '../analyze/finding.js';
import type { Stack } from '../languages/language.js';
import { sendsHeaders } from '../live/revision.js';
import type { RunResult } from '../run/results.js';

/** What is said of one tool, and of several. */
type Predicate = readonly [string, string];

const BY_VERDICT: Record<Verdict, Predicate> = {
  dropped: ['is dropped by clients', 'are dropped by clients'],
  ambiguous: ['is dropped by the official clients', 'are dropped by the official clients'],
  unknown: ['could not be decided', 'could not be decided'],
  conforms: ['has a warning', 'have a warning'],
};

const BY_RULE: Partial<Record<Rule, Predicate>> = {
  'lost-annotation': ['loses an annotation', 'lose an annotation'],
  'list-rejected': ['costs clients the whole list', 'cost clients the whole list'],
  'old-revision': ['gets no header', 'get no header'],
  'missing-header': ['lacks a header', 'lack a header'],
  'wrong-header': ['sends the wrong header', 'send the wrong header'],
  'changed-header': ['has changed a header', 'have changed a header'],
};

const STOPS: Predicate = ['stops its server from starting', 'stop their server from starting'];
const LATER: Predicate = [
  'will be dropped once its server speaks 2026-07-28',
  'will be dropped once their server speaks 2026-07-28',
];

const OF_NO_TOOL: Partial<Record<Rule, string>> = {
  unaccounted: 'An annotation could not be decided',
  'lost-annotation': 'An annotation is lost',
  'list-rejected': 'Clients reject the whole list',
  'old-revision': 'No client sends this server a header',
  'unused-header': 'The contract is not met',
  'changed-header': 'A header is gone',
  'untested-version': 'A library is newer than is known',
  'unused-ignore': 'An ignore is idle',
};

/** What a finding means for the tools that have it: "find is dropped by clients". */
export function headlineOf({ rule }: Finding, names: readonly string[], fate?: Predicate): string {
  const [name, other] = names;
  if (name === undefined) return OF_NO_TOOL[rule] ?? RULES[rule].summary;
  const { clause, verdict } = RULES[rule];
  const [one, several] = (clause && fate) ?? BY_RULE[rule] ?? BY_VERDICT[verdict];
  return other === undefined ? `${name} ${one}` : `${names.length} tools ${several}`;
}

/** What becomes of a tool that breaks a clause, where that is not that clients drop it. */
export function fateOf({ server }: RunResult, stack: Stack | undefined): Predicate | undefined {
  if (server) return sendsHeaders(server.revision) ? undefined : LATER;
  if (stack?.refusesInvalid) return STOPS;
  return stack?.sendsNoHeaders ? LATER : undefined;
}
