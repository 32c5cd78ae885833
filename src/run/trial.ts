import { append } from '../collections.js';
import { sameJson } from '../analyze/schema.js';
import { applyEdits } from '../languages/edits.js';
import type { Edit, Reading, Tool } from '../languages/language.js';
import { disprove, withoutAnnotations } from '../rewrite/proof.js';
import type { Batch, Job } from './jobs.js';
import { settleLedger } from './ledger.js';
import { overlay } from './workspace.js';

export type Planned = Batch & { readonly jobs: readonly Job[] };

/** The files with the edits that have been proved so far, and the tools as they read in them. */
export interface State {
  readonly texts: ReadonlyMap<string, string>;
  /** For each tool as first read, the same tool now. */
  readonly tools: ReadonlyMap<Tool, Tool>;
}

export type Trial =
  /** `fixed` may hold more jobs than were tried, where an edit of a shared schema did theirs. */
  | { readonly kind: 'proved'; readonly state: State; readonly fixed: readonly Job[] }
  /** These jobs' own tools came out wrong. */
  | { readonly kind: 'wrong'; readonly problems: ReadonlyMap<Job, string> }
  /** Something else broke, and it is not known by which edit. */
  | { readonly kind: 'harmful'; readonly problem: string };

/** Reads every file again with these texts, and holds all the tools against the plans. */
export async function tryTexts(
  batch: Planned,
  state: State,
  jobs: readonly Job[],
  texts: State['texts'],
): Promise<Trial> {
  const reading = await batch.read(overlay(batch.workspace, texts));
  const error = reading.errors.find(({ file }) => texts.has(file));
  if (error) return { kind: 'harmful', problem: `a file would not parse (${error.message})` };

  const found = byIdentity(reading.tools);
  const planned = new Map<Tool, Job>(batch.jobs.map((job) => [job.tool, job]));
  const tried = new Set(jobs);
  const tools = new Map<Tool, Tool>();
  const fixed: Job[] = [];
  const problems = new Map<Job, string>();
  let harm =
    found.size > batch.reading.tools.length ? 'the file would have other tools' : undefined;

  for (const [identity, first] of byIdentity(batch.reading.tools)) {
    const job = planned.get(first);
    const [last, now] = [state.tools.get(first) ?? first, found.get(identity)];
    if (now) tools.set(first, now);
    if (!(job && tried.has(job)) && now && isSame(last, now)) continue;

    const problem = job ? problemOf(job, now) : 'it would change';
    if (job && problem === undefined) fixed.push(job);
    else if (job && tried.has(job)) problems.set(job, problem ?? '');
    else harm ??= `it would also change the tool ${first.name}`;
  }
  if (problems.size > 0) return { kind: 'wrong', problems };
  if (harm === undefined && countOpen(reading) > countOpen(batch.reading))
    harm = 'an annotation would be lost, or could no longer be followed';
  return harm
    ? { kind: 'harmful', problem: harm }
    : { kind: 'proved', state: { texts, tools }, fixed };
}

/** What the compiler newly objects to with these texts. */
export async function compile(
  { language, workspace }: Batch,
  texts: ReadonlyMap<string, string>,
): Promise<string | undefined> {
  if (texts.size === 0) return undefined;
  return language.compile?.([...texts.keys()], workspace, overlay(workspace, texts));
}

/** The errors of a reading that no schema shows. */
function countOpen(reading: Reading): number {
  const { tools, findings } = settleLedger([reading]);
  const lost = tools.flat().flatMap((tool) => tool.lost ?? []);
  const unknown = tools.flat().filter(({ kind }) => kind === 'unknown');
  return findings.length + lost.length + unknown.length;
}

export function editedTexts(
  { workspace }: Batch,
  state: State,
  edits: readonly Edit[],
): State['texts'] {
  const byFile = new Map<string, Edit[]>();
  for (const edit of edits) append(byFile, edit.file, edit);
  const texts = new Map(state.texts);
  for (const [file, ofFile] of byFile) {
    const before = state.texts.get(file) ?? workspace.read(file);
    texts.set(file, applyEdits(before ?? '', ofFile));
  }
  return texts;
}

/** Offsets move, so a tool is known by its file, its name and its order among namesakes. */
function byIdentity(tools: readonly Tool[]): Map<string, Tool> {
  const counts = new Map<string, number>();
  return new Map(
    tools.map((tool) => {
      const name = JSON.stringify([tool.place.file, tool.name]);
      const ordinal = counts.get(name) ?? 0;
      counts.set(name, ordinal + 1);
      return [name + ordinal, tool];
    }),
  );
}

function isSame(last: Tool, now: Tool): boolean {
  if (last.kind === 'unknown' || now.kind === 'unknown') return last.kind === now.kind;
  return sameJson(last.schema, now.schema) && hasSameOutput(last, now);
}

function problemOf({ tool, fix }: Job, now: Tool | undefined): string | undefined {
  if (now?.kind !== 'read')
    return `the tool could no longer be read${now ? ` (${now.reason})` : ''}`;
  if (!hasSameOutput(tool, now)) return 'its output schema would change';
  return disprove(tool.schema, fix, now.schema, tool.host);
}

function hasSameOutput(a: { outputSchema?: unknown }, b: { outputSchema?: unknown }): boolean {
  return sameJson(withoutAnnotations(a.outputSchema), withoutAnnotations(b.outputSchema));
}
