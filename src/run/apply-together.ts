import { spliceBetween } from '../languages/edits.js';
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
import type { Outcome, Patch } from './results.js';
import { compile, editedTexts, tryTexts, type Planned, type State } from './trial.js';

/**
 * Fixes tools that may share source, where an edit for one can change another. All are tried at
 * once, since a trial reads every file again. A group that fails is split until the cause is alone.
 */
export function applyTogether(batch: Batch): Applier {
  const jobs: Job[] = [];
  const chosen: Job[] = [];
  return {
    add(job, isChosen) {
      jobs.push(job);
      if (isChosen) chosen.push(job);
    },
    async finish() {
      const all = { ...batch, jobs };
      let { outcomes, state } = await applyInGroups(all, chosen, false);
      if (!batch.writes) return { outcomes, patches: patchesOf(batch, outcomes, state) };
      // The compiler costs more than all the rest, so each trial asks it only once it has objected.
      if ((await compile(batch, state.texts)) !== undefined)
        ({ outcomes, state } = await applyInGroups(all, chosen, true));
      return { outcomes, patches: patchesOf(batch, outcomes, await polished(all, state)) };
    },
  };
}

function patchesOf({ workspace }: Batch, outcomes: Applied['outcomes'], { texts }: State): Patch[] {
  const changes = [...texts].flatMap(([file, after]) => {
    const before = workspace.read(file);
    return before === after
      ? []
      : { file, before, after, edits: [spliceBetween(before ?? '', after)] };
  });
  const tools = [...outcomes].flatMap(([tool, { kind }]) => (kind === 'fixed' ? tool : []));
  return changes.length > 0 ? [{ changes, tools }] : [];
}

/** Formatting changes no schema. If it somehow does, the proved text stays as it is. */
async function polished(batch: Planned, state: State): Promise<State> {
  const { language, workspace } = batch;
  const texts = new Map<string, string>();
  for (const [file, after] of state.texts)
    texts.set(
      file,
      (await language.polish?.(file, workspace.read(file), after, workspace)) ?? after,
    );
  if ([...texts].every(([file, text]) => text === state.texts.get(file))) return state;
  const trial = await tryTexts(batch, state, [], texts);
  return trial.kind === 'proved' ? trial.state : state;
}

async function applyInGroups(
  batch: Planned,
  chosen: readonly Job[],
  compiles: boolean,
): Promise<{ outcomes: Applied['outcomes']; state: State }> {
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
      return refused(job, 'source', spelling.reason, spelling.remedy, place);
    }
    for (const edits of spelling.candidates.slice(failures.get(job)?.length)) {
      const refusal = forbidden(batch, job, edits);
      if (!refusal) return edits;
      fail(job, refusal);
    }
    // The first candidate is the natural edit, so its failure says most.
    return failures.get(job)?.[0] ?? disproved(job, 'no edit was found');
  };

  /** Jobs that came out wrong beside the edits of others, which may have been the cause. */
  const crowded = new Set<Job>();
  const settle = async (jobs: readonly Job[]): Promise<void> => {
    const groups: (readonly Job[])[] = [jobs];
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
      let trial = await tryTexts(batch, state, tried, editedTexts(batch, state, edits));
      const problem =
        compiles && trial.kind === 'proved' && (await compile(batch, trial.state.texts));
      if (problem) trial = { kind: 'harmful', problem };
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
          const own = trial.kind === 'wrong' ? trial.problems.get(job) : trial.problem;
          if (own !== undefined) fail(job, disproved(job, own));
          if (clusters.length > 1) crowded.add(job);
        }
        groups.push(tried);
      }
    }
  };

  await settle(chosen);
  const again = [...crowded].filter(({ tool }) => outcomes.get(tool)?.kind === 'refused');
  if (state.texts.size === 0) return { outcomes, state };
  for (const job of again) {
    outcomes.delete(job.tool);
    failures.delete(job);
  }
  await settle(again);
  return { outcomes, state };
}
