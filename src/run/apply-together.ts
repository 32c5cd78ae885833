import type { Edit, Tool } from '../languages/language.js';
import {
  disproved,
  fixed,
  forbidden,
  refused,
  type Applied,
  type Applier,
  type Batch,
  type Job,
} from './jobs.js';
import { mergeEdits } from './merge-edits.js';
import type { Outcome } from './results.js';
import { tryEdits, type State } from './trial.js';

/**
 * Fixes tools that may share source, where an edit for one can change another. All are tried at
 * once, since a trial reads every file again. A group that fails is split until the cause is alone.
 */
export function applyTogether(batch: Batch): Applier {
  const jobs: Job[] = [];
  return { add: (more) => void jobs.push(...more), finish: () => settle({ ...batch, jobs }) };
}

async function settle(batch: Batch & { readonly jobs: readonly Job[] }): Promise<Applied> {
  const outcomes = new Map<Tool, Outcome>();
  /** For each job, why each candidate so far has failed. */
  const failures = new Map<Job, Outcome[]>();
  const fail = (job: Job, outcome: Outcome): void => {
    failures.set(job, [...(failures.get(job) ?? []), outcome]);
  };
  let state: State = { texts: new Map(), tools: new Map() };

  const nextCandidate = async (job: Job): Promise<readonly Edit[] | Outcome> => {
    const tool = state.tools.get(job.tool);
    const spelling = await (tool?.kind === 'read' ? tool : job.tool).spell(job.fix, batch);
    if (spelling.kind === 'declined') {
      // Places are reported in the text as first read.
      const place =
        spelling.place && !state.texts.has(spelling.place.file) ? spelling.place : undefined;
      return refused(job, spelling.reason, spelling.remedy, place);
    }
    for (const edits of spelling.candidates.slice(failures.get(job)?.length)) {
      const refusal = forbidden(batch, job, edits);
      if (!refusal) return edits;
      fail(job, refusal);
    }
    // The first candidate is the natural edit, so its failure says most.
    return failures.get(job)?.[0] ?? disproved(job, 'no edit was found');
  };

  const groups: (readonly Job[])[] = [batch.jobs];
  for (let group = groups.pop(); group; group = groups.pop()) {
    const wanted = new Map<Job, readonly Edit[]>();
    for (const job of group) {
      if (outcomes.has(job.tool)) continue;
      const candidate = await nextCandidate(job);
      if ('kind' in candidate) outcomes.set(job.tool, candidate);
      else wanted.set(job, candidate);
    }
    if (wanted.size === 0) continue;

    const { edits, clusters, waiting } = mergeEdits(wanted);
    const tried = clusters.flat();
    const trial = await tryEdits(batch, state, tried, edits);
    groups.push(waiting);
    if (trial.kind === 'proved') {
      state = trial.state;
      for (const job of trial.fixed) outcomes.set(job.tool, fixed(job));
      continue;
    }

    const isSuspect = (cluster: readonly Job[], index: number): boolean =>
      trial.kind === 'wrong'
        ? cluster.some((job) => trial.problems.has(job))
        : index >= Math.floor(clusters.length / 2);
    const others = clusters.filter((cluster, index) => !isSuspect(cluster, index));
    if (others.length > 0) groups.push(clusters.filter(isSuspect).flat(), others.flat());
    else {
      for (const job of tried) {
        const problem = trial.kind === 'wrong' ? trial.problems.get(job) : trial.problem;
        if (problem !== undefined) fail(job, disproved(job, problem));
      }
      groups.push(tried);
    }
  }

  const changes = [...state.texts].flatMap(([file, after]) => {
    const before = batch.workspace.read(file);
    const edits = [{ start: 0, end: before?.length ?? 0, text: after }];
    return before === after ? [] : { file, before, after, edits };
  });
  const tools = [...outcomes].flatMap(([tool, { kind }]) => (kind === 'fixed' ? tool : []));
  return { outcomes, patches: changes.length > 0 ? [{ changes, tools }] : [] };
}
