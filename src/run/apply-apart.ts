import { append } from '../collections.js';
import { applyEdits } from '../languages/edits.js';
import type { Edit, Spelling, Tool } from '../languages/language.js';
import { disprove } from '../rewrite/proof.js';
import {
  disproved,
  fixed,
  forbidden,
  refused,
  type Applier,
  type Batch,
  type Job,
} from './jobs.js';
import type { Outcome } from './results.js';

/** Fixes tools that share no text, so that each one's proof reads only its own schema again. */
export function applyApart(batch: Batch): Applier {
  const outcomes = new Map<Tool, Outcome>();
  const edits = new Map<string, Edit[]>();
  const tools = new Map<string, Tool[]>();

  return {
    async add(jobs) {
      const spellings = await Promise.all(
        jobs.map(async ({ tool, fix }) => tool.spell(fix, batch)),
      );
      jobs.forEach((job, index) => {
        const proved = prove(batch, job, spellings[index] as Spelling);
        outcomes.set(job.tool, 'kind' in proved ? proved : fixed(job));
        if ('kind' in proved) return;
        append(tools, job.tool.place.file, job.tool);
        proved.forEach((edit) => append(edits, edit.file, edit));
      });
    },
    finish() {
      const patches = [...edits].map(([file, ofFile]) => {
        const before = batch.workspace.read(file);
        const change = { file, before, after: applyEdits(before ?? '', ofFile), edits: ofFile };
        return { changes: [change], tools: tools.get(file) ?? [] };
      });
      return { outcomes, patches };
    },
  };
}

function prove(batch: Batch, job: Job, spelling: Spelling): readonly Edit[] | Outcome {
  const { tool, fix } = job;
  if (spelling.kind === 'declined')
    return refused(job, spelling.reason, spelling.remedy, spelling.place);
  let problem: string | undefined;
  for (const edits of spelling.candidates) {
    problem = disprove(tool.schema, fix, tool.reread?.(edits), tool.host);
    if (problem === undefined) return forbidden(batch, job, edits) ?? edits;
  }
  return disproved(job, problem ?? 'no edit was found');
}
