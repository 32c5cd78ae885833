import { memoize } from '../../../memo.js';
import { InputError } from '../../language.js';
import { holdsAnnotation, isNearAnnotation, mayAnnotate } from '../builders/contents.js';
import { factsOf, isZod } from '../builders/model.js';
import { traceOf, type Trace } from '../builders/trace.js';
import { bounded } from '../evaluate/limits.js';
import { isCurrent, type Machine } from '../evaluate/machine.js';
import { createMachine, evaluateFiles } from '../evaluate/program.js';
import { containerOf, Unknown, type Members, type Value } from '../evaluate/values.js';
import type { Project } from '../project/project.js';
import { fileOf } from '../syntax.js';
import { advertise, type Advertised } from './advertise.js';
import { findExposed, type Exposed } from './exposure.js';
import { nameOf, whereNamed, withoutEarlierForms, withoutStripped } from './identity.js';
import { inferRegistrations, otherPurposes } from './inferred.js';
import { account, type Entry } from './ledger.js';
import { newSeen, observe, type Seen, type SeenCall } from './observer.js';
import type { Registration } from './registration.js';
import { dialectAt, findRegistrations } from './registrations.js';
import { byPlace, withoutRepeats } from './repeats.js';

export interface Found {
  readonly name: string;
  readonly registration: Registration;
  readonly input: Advertised | Unknown;
  readonly output: Advertised | Unknown | undefined;
}

export interface Program {
  readonly machine: Machine;
  readonly trace: Trace & { readonly records: readonly Members[] };
  /** Whether a schema or a record was made by a run that counts, and not by a probe that a real call replaced. */
  isCurrent(value: Value): boolean;
  /** The values that are seen to describe an output, a prompt or an elicitation. */
  readonly otherPurposes: readonly Value[];
  readonly tools: readonly Found[];
  /** Every registration that was seen, those that repeat one of `tools` included. */
  readonly registrations: readonly Registration[];
  /** The calls of functions that are out of sight. */
  readonly calls: readonly SeenCall[];
  readonly ledger: readonly Entry[];
  readonly errors: readonly InputError[];
}

/** What has been evaluated, and what was seen on the way. */
export interface Evaluation {
  readonly machine: Machine;
  readonly seen: Seen;
  /** The files that were evaluated for their own sake. */
  readonly files: ReadonlySet<string>;
  readonly exposed: Exposed;
}

/** Evaluates a project, and finds its tools with what each advertises. */
export function findTools(project: Project): Program {
  const seen = newSeen();
  const machine = createMachine(project, (observed) => observe(observed, seen));
  const files = project.entries;
  evaluateFiles(machine, files);

  const forms = findRegistrations(machine, seen);
  const evaluation = { machine, seen, files, exposed: findExposed(machine, seen, files) };
  const latest = withoutStripped(evaluation, withoutEarlierForms(evaluation, forms)).map((one) =>
    whereNamed(seen, one),
  );
  const unfollowed = latest.filter(isUnfollowed);
  const known = latest.filter((one) => !isUnfollowed(one));
  const all = [...known, ...inferRegistrations(evaluation, known)].map((one) =>
    resolve(evaluation, one),
  );
  const reported = all.filter((found) => isWorthReporting(evaluation, found));
  const tools = withoutRepeats(evaluation, reported);
  const ledger = account(evaluation, { forms, unfollowed, all, reported, tools });

  return {
    machine,
    trace: { ...traceOf(machine), records: seen.records },
    isCurrent: (value) =>
      isCurrent((isZod(value) ? factsOf(value).made : containerOf(value))?.probe),
    otherPurposes: otherPurposes(seen),
    tools: tools.toSorted(byPlace),
    registrations: all.map(({ registration }) => registration),
    calls: [...seen.calls.values()],
    ledger,
    errors: [...machine.modules.values()].flatMap((module) =>
      module instanceof InputError && project.entries.has(module.file) ? module : [],
    ),
  };
}

/** Code that passes on whatever tools it is given, from a caller or a list that is out of sight. */
function isUnfollowed({ name, input }: Registration): boolean {
  return name === undefined && input instanceof Unknown && input.cause.kind === 'parameter';
}

function resolve({ machine, seen }: Evaluation, registration: Registration): Found {
  const { node, inputNodes, input, output } = registration;
  const dialect = registration.dialect ?? dialectAt(machine, node) ?? 'sdk2';
  const advertised = (io: 'input' | 'output', value: Value, at = node): Advertised | Unknown =>
    bounded(machine, at, () => advertise({ machine, seen, dialect, io, node: at }, value));
  const outputOf = memoize(() => (output === undefined ? undefined : advertised('output', output)));
  return {
    name: nameOf(seen, registration),
    registration,
    input: advertised('input', input, inputNodes.at(-1)),
    // Most of these turn out to be repeats, whose output is never asked for.
    get output() {
      return outputOf(undefined);
    },
  };
}

function isWorthReporting(
  { machine, exposed }: Evaluation,
  { registration, input }: Found,
): boolean {
  const { project } = machine;
  const { node, kind, name, probe } = registration;
  const isUnknown = input instanceof Unknown;
  // A generic factory of schemas or tools has nothing to check until something calls it.
  if (isUnknown && input.cause.kind === 'parameter' && (kind === 'inferred' || name === undefined))
    return false;
  // A package may describe more tools than this project takes.
  if (kind === 'described' && project.isInstalled(fileOf(node)) && !exposed.of(registration.record))
    return false;
  if (holdsAnnotation(machine, registration.input)) return true;
  // A model's API takes tools too, as in `messages.create({ tools })`.
  const taker = kind === 'described' ? exposed.of(registration.record)?.exit.call?.callee.name : '';
  if (/^(?:create|stream|(?:generate|stream)Text)$/.test(taker ?? '')) return false;
  if (name === undefined && (kind !== 'registered' || (probe && !isUnknown))) return false;
  if (!isUnknown)
    return project.every || project.entries.has(fileOf(node)) || input.unlistable !== undefined;
  if (project.every) return kind === 'registered' || input.cause.kind !== 'parameter';
  return (
    project.isRelevant(fileOf(node)) &&
    isNearAnnotation(machine, input) &&
    mayAnnotate(machine, input)
  );
}
