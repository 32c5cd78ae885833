import type picocolors from 'picocolors';
import type { RunResult } from '../run/results.js';
import type { Sources } from './sources.js';

/** All that a format is given. */
export interface Report extends RunResult {
  readonly mode: 'check' | 'fix' | 'dry-run';
  readonly sources: Sources;
  readonly colour: boolean;
}

export type Colours = ReturnType<typeof picocolors.createColors>;
