import type { Graph } from '../analyze/graph.js';
import type { Position } from '../analyze/positions.js';
import type { Routes } from '../analyze/routes.js';
import type { Path } from '../analyze/schema.js';
import type { Argument } from './arguments.js';
import type { Coverage } from './coverage.js';
import type { Search } from './search.js';
import type { FixOptions, Host, PlannedHeader, Refusal, Step, StepKind } from './types.js';

/** What every part of one plan reads. */
export interface Context {
  readonly graph: Graph;
  readonly routes: Routes;
  readonly root: Argument;
  readonly search: Search;
  readonly options: FixOptions;
  readonly host: Host;
  /** The tool conforms as it is, so clients already send the headers that it has. */
  readonly conforms: boolean;
}

/** A header that can be made to work, and what that takes at its leaf. */
export interface Target {
  readonly header: PlannedHeader;
  readonly argument: Argument;
  /** The schema that has the annotation or, for one that is added, the argument's own. */
  readonly site: Position;
  readonly leads: Coverage['leads'];
  /** The site is already a direct property of a permitted type. */
  readonly settled: boolean;
  /** `keep` chose this argument over others. */
  readonly chosen: boolean;
  /** What was decided for the leaf. The exact steps that reach it show while it is rebuilt. */
  readonly steps: readonly Step[];
}

export type Decision =
  | { readonly kind: 'target'; readonly target: Target }
  /** No option gives this header: it can only be given up. */
  | { readonly kind: 'unfixable'; readonly refusal: Refusal }
  /** An option would give it, on `argument` unless that is still to be chosen. */
  | { readonly kind: 'locked'; readonly refusal: Refusal; readonly argument?: Argument };

export function unfixable({ pointer }: Position, reason: string, remedy: string): Decision {
  return { kind: 'unfixable', refusal: { kind: 'schema', pointer, reason, remedy } };
}

/** Ends a plan from deep inside the rewriting, where no step keeps the schema's meaning. */
export class Refused extends Error {
  readonly refusal: Refusal;
  /** Giving up the headers at or below this argument would lift it. */
  readonly path: Path | undefined;

  constructor(refusal: Pick<Refusal, 'pointer' | 'reason' | 'remedy'>, path?: Path) {
    super(refusal.reason);
    this.refusal = { kind: 'schema', ...refusal };
    this.path = path;
  }
}

export function hasStep({ steps }: Target, kind: StepKind): boolean {
  return steps.some((step) => step.kind === kind);
}

export function becomesOptional(target: Target): boolean {
  return hasStep(target, 'make-optional') || hasStep(target, 'default-null');
}

/** Whether the fix writes this header's name, which the argument did not have. */
export function isNew(target: Target): boolean {
  return hasStep(target, 'annotate') || hasStep(target, 'rename');
}
