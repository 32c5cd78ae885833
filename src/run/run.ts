import { concatenate } from '../collections.js';
import { findIgnoreComments, type IgnoreComment } from '../contract/comments.js';
import type { Input, Language, Reading, Tool, Workspace } from '../languages/language.js';
import { pointerTo } from './diagnose.js';
import { settleLedger } from './ledger.js';
import { EMPTY_RESULT, type Patch, type RunResult } from './results.js';
import { warnOfStacks } from './stacks.js';
import { treatTools, type Treated, type TreatOptions } from './treat.js';

export interface RunOptions extends Omit<TreatOptions, 'comments'> {
  /** Read every tool, and not only those that an annotation can reach, as a contract asks too. */
  readonly every?: boolean;
  /** Why a file may not be edited, if it may not. */
  readonly forbids?: (file: string) => string | undefined;
}

/** The inputs of one language. */
export interface Group {
  readonly language: Language;
  readonly inputs: readonly Input[];
}

/**
 * Takes files from text to findings and proved patches, in memory. Where two languages read one
 * schema, the earlier group decides.
 */
export async function run(
  groups: readonly Group[],
  workspace: Workspace,
  options: RunOptions = {},
): Promise<RunResult> {
  const every = options.every === true || Object.keys(options.contract?.headers ?? {}).length > 0;
  const comments: IgnoreComment[] = [];
  const watched = watchForComments(groups, workspace, comments);
  const read = ({ language, inputs }: Group, from: Workspace): Promise<Reading> =>
    language.read(inputs, from, { every });
  const readings: Reading[] = [];
  for (const group of groups) readings.push(await read(group, watched));
  const ledger = settleLedger(readings);

  const parts: Treated[] = [];
  for (const [index, group] of groups.entries()) {
    const patched = new Set(parts.flatMap(({ patches }) => patches.flatMap(filesOf)));
    const batch = {
      language: group.language,
      workspace,
      reading: readings[index]!,
      read: (from: Workspace) => read(group, from),
      writes: options.fix === true,
      forbids: (file: string) =>
        patched.has(file)
          ? 'The fix of another tool edits this file in this run.'
          : options.forbids?.(file),
    };
    const tools = withoutDecided(ledger.tools[index]!, parts);
    parts.push(await treatTools(tools, batch, { ...options, comments }));
  }

  const tools = concatenate(parts.map((part) => part.tools));
  return {
    ...EMPTY_RESULT,
    tools,
    findings: [...ledger.findings, ...warnOfStacks(tools)],
    errors: parts.flatMap(({ errors }) => errors),
    patches: parts.flatMap(({ patches }) => patches),
    writes: ledger.writes,
    passedOver: readings.flatMap(({ passedOver = [] }) => passedOver),
    comments,
  };
}

export function runLanguage(
  language: Language,
  inputs: readonly Input[],
  workspace: Workspace,
  options?: RunOptions,
): Promise<RunResult> {
  return run([{ language, inputs }], workspace, options);
}

function filesOf({ changes }: Patch): string[] {
  return changes.map(({ file }) => file);
}

/** Source that imports a JSON file knows how its server uses the schema, and the file does not. */
function withoutDecided(tools: readonly Tool[], earlier: readonly Treated[]): readonly Tool[] {
  if (tools.length === 0) return tools;
  const decided = earlier
    .flatMap((part) => part.tools)
    .flatMap(({ tool, findings, headers }) => {
      if (tool.kind !== 'read') return [];
      const annotated = headers.map(({ path }) => tool.locate(pointerTo(path)));
      return [...findings.map(({ place }) => place), ...annotated, tool.locate('/type')];
    });
  const files = new Set(decided.map(({ file }) => file));
  if (files.size === 0) return tools;
  return tools.filter(
    ({ place }) =>
      !files.has(place.file) ||
      !decided.some(
        ({ file, offset }) => file === place.file && offset >= place.offset && offset < place.end,
      ),
  );
}

/** Every input and every imported file passes through here, which saves reading it again for its comments. */
function watchForComments(
  groups: readonly Group[],
  workspace: Workspace,
  comments: IgnoreComment[],
): Workspace {
  const inputs = new Set(groups.flatMap((group) => group.inputs.map(({ file }) => file)));
  const seen = new Set<string>();
  const watch = <T extends string | undefined>(file: string, text: T): T => {
    if (text === undefined || seen.has(file)) return text;
    seen.add(file);
    const isImported = !inputs.has(file);
    for (const comment of findIgnoreComments(file, text)) comments.push({ ...comment, isImported });
    return text;
  };
  return {
    ...workspace,
    read: (file) => watch(file, workspace.read(file)),
    peek: (file) => (inputs.has(file) ? watch(file, workspace.peek(file)) : workspace.peek(file)),
  };
}
