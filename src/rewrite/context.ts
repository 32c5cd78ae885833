import type { Graph } from '../analyze/graph.js';
import type { Position } from '../analyze/positions.js';
import type { Routes } from '../analyze/routes.js';
import type { Path, Pointer } from '../analyze/schema.js';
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
}

/** A header that can be made to work, and what that takes at its leaf. */
export interface Target {
  readonly header: PlannedHeader;
  readonly argument: Argument;
  readonly leads: Coverage['leads'];
  /** The annotation already stands on a direct property of a permitted type. */
  readonly settled: boolean;
  /** `keep` chose this argument over others. */
  readonly chosen: boolean;
  /** The steps that are not exact. */
  readonly steps: readonly Step[];
}

export type Decision =
  | { readonly kind: 'target'; readonly target: Target }
  /** No flag gives this header: it can only be given up. */
  | { readonly kind: 'unfixable'; readonly refusal: Refusal }
  /** A flag would give it. */
  | { readonly kind: 'locked'; readonly refusal: Refusal };

export function unfixable(at: Position, reason: string, remedy: string): Decision {
  return { kind: 'unfixable', refusal: strippable(at.pointer, reason, remedy) };
}

export function strippable(pointer: Pointer, reason: string, remedy: string): Refusal {
  return { pointer, reason, remedy: `${remedy}, or give the header up with --strip-unfixable.` };
}

/** Ends a plan from deep inside the rewriting, where no step keeps the schema's meaning. */
export class Refused extends Error {
  readonly refusal: Refusal;
  /** Giving up the headers at or below this argument would lift it. */
  readonly path: Path | undefined;

  constructor(refusal: Refusal, path?: Path) {
    super(refusal.reason);
    this.refusal = refusal;
    this.path = path;
  }
}

export function hasStep({ steps }: Target, kind: StepKind): boolean {
  return steps.some((step) => step.kind === kind);
}

export function becomesOptional(target: Target): boolean {
  return hasStep(target, 'make-optional') || hasStep(target, 'default-null');
}
