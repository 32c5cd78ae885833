import type {
  Edit,
  Input,
  Language,
  Place,
  ReadTool,
  Tool,
  Workspace,
} from '../languages/language.js';
import type { Fix } from '../rewrite/types.js';
import type { Outcome, Patch } from './results.js';

/** A tool, as first read, with the fix that is planned for it. */
export interface Job {
  readonly tool: ReadTool;
  readonly fix: Fix;
}

/** One language's part of a run. */
export interface Batch {
  readonly language: Language;
  readonly inputs: readonly Input[];
  readonly workspace: Workspace;
  readonly tools: readonly Tool[];
  /** Why a file may not be edited, if it may not. */
  readonly forbids: (file: string) => string | undefined;
}

export interface Applied {
  readonly outcomes: ReadonlyMap<Tool, Outcome>;
  readonly patches: readonly Patch[];
}

/** Takes jobs as they are planned, and has their outcomes at the end. */
export interface Applier {
  add(jobs: readonly Job[]): void | Promise<void>;
  finish(): Applied | Promise<Applied>;
}

export function fixable({ steps, headers }: Fix): Outcome {
  return { kind: 'fixable', fix: { steps, headers } };
}

export function fixed({ fix: { steps, headers } }: Job): Outcome {
  return { kind: 'fixed', fix: { steps, headers }, proof: 'static' };
}

export function refused(
  { tool }: Job,
  reason: string,
  remedy: string,
  place: Place = tool.place,
): Outcome {
  return { kind: 'refused', refusals: [{ pointer: '', reason, remedy, place }] };
}

/** `problem` completes "After the edit, …". */
export function disproved(job: Job, problem: string): Outcome {
  const reason = `The edit did not pass the proof, and was not made: ${problem}.`;
  return refused(job, reason, 'Make the change by hand, and check again.');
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
        reason,
        'Fix a copy that may be written, or the source that the file comes from.',
      );
  }
  return undefined;
}
