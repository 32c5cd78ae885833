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
    async add(job, chosen) {
      if (!chosen) return;
      const { tool, fix } = job;
      const proved = prove(batch, job, await tool.spell(fix, batch));
      if ('kind' in proved) {
        outcomes.set(tool, proved);
        return;
      }
      outcomes.set(tool, fixed(job, proved));
      append(tools, tool.place.file, tool);
      for (const edit of proved) append(edits, edit.file, edit);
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
    return refused(job, 'source', spelling.reason, spelling.remedy, spelling.place);
  let problem: string | undefined;
  for (const edits of spelling.candidates) {
    problem = disprove(tool.schema, fix, tool.reread?.(edits), tool.host);
    if (problem === undefined) return forbidden(batch, job, edits) ?? edits;
  }
  return disproved(job, problem ?? 'no edit was found');
}
