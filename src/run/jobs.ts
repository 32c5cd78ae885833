import type {
  Edit,
  EditScope,
  Reading,
  Language,
  Place,
  ReadTool,
  Tool,
  Workspace,
} from '../languages/language.js';
import type { Fix, RefusalKind } from '../rewrite/types.js';
import type { Outcome, Patch } from './results.js';

/** A tool, as first read, with the fix that is planned for it. */
export interface Job {
  readonly tool: ReadTool;
  readonly fix: Fix;
}

/** One language's part of a run. */
export interface Batch extends EditScope {
  readonly language: Language;
  readonly workspace: Workspace;
  /** What the language first read. */
  readonly reading: Reading;
  /** Reads the same inputs in the same way, from another workspace. */
  readonly read: (workspace: Workspace) => Promise<Reading>;
  /** The edits are to be written or shown, so they are formatted, and the compiler is asked. */
  readonly writes: boolean;
}

export interface Applied {
  readonly outcomes: ReadonlyMap<Tool, Outcome>;
  readonly patches: readonly Patch[];
}

/** Takes jobs as they are planned, and has their outcomes at the end. */
export interface Applier {
  /** A job that is not `chosen` gets no edit of its own, but another's edit may fix it. */
  add(job: Job, chosen: boolean): void | Promise<void>;
  finish(): Applied | Promise<Applied>;
}

export function fixed({ fix: { steps, headers } }: Job, edits?: readonly Edit[]): Outcome {
  return { kind: 'fixed', fix: { steps, headers, edits }, proof: 'static' };
}

export function refused(
  { tool }: Job,
  kind: RefusalKind,
  reason: string,
  remedy: string,
  place: Place = tool.place,
): Outcome {
  return { kind: 'refused', refusals: [{ kind, pointer: '', reason, remedy, place }] };
}

/** `problem` completes "After the edit, …". */
export function disproved(job: Job, problem: string): Outcome {
  const reason = `The edit did not pass the proof, and was not made: ${problem}.`;
  return refused(job, 'proof', reason, 'Make the change by hand, and check again.');
}

export function forbidden(
  { forbids }: Batch,
  job: Job,
  edits: readonly Edit[],
): Outcome | undefined {
  for (const file of new Set(edits.map((edit) => edit.file))) {
    const reason = forbids(file);
    if (reason)
      return refused(
        job,
        'forbidden',
        reason,
        'Fix that file where it is maintained, and check again.',
      );
  }
  return undefined;
}
