import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { API, FileInfo, Options } from 'jscodeshift';
import { discover } from './project/discover.js';
import { openDisk } from './project/disk.js';
import { findContract } from './project/contract-file.js';
import { editScope } from './project/scope.js';
import { foldersFrom, isInside, labelOf } from './project/top.js';
import { review } from './contract/review.js';
import { fixOptionsOf } from './fix-flags.js';
import { languageByName } from './languages/names.js';
import type { Language, Spelling, Tool, Workspace } from './languages/language.js';
import { zod } from './languages/zod/index.js';
import { printable } from './report/printable.js';
import { formatRemedy } from './report/remedy.js';
import type { FixOptions } from './rewrite/types.js';
import { findingsAfter, type RunResult, type ToolResult } from './run/results.js';
import { runLanguage } from './run/run.js';
import { overlay } from './run/workspace.js';

/** One run over a folder, which serves every file in it that a worker is given. */
interface Run {
  readonly key: string;
  readonly workspace: Workspace;
  readonly files: ReadonlySet<string>;
  readonly result: RunResult;
}

let latest: Promise<Run | undefined> = Promise.resolve(undefined);

/** What `fix` would write to this file. A fix that spans files is reported and left to `fix`. */
export async function transform(
  info: FileInfo,
  api: API,
  given: Options,
): Promise<string | undefined> {
  const file = existsSync(info.path) ? realpathSync.native(info.path) : resolve(info.path);
  const options = fixOptions(given);
  const key = JSON.stringify([process.cwd(), options]);
  // A worker starts its files all at once, so each waits to see whether the last run serves it too.
  const pending = latest.then((last) =>
    last?.key === key && last.files.has(file) && last.workspace.peek(file) === info.source
      ? last
      : runAround(file, info.source, options, key),
  );
  latest = pending.catch(() => undefined);
  const { result, workspace } = await pending;

  const error = result.errors.find((one) => one.file === file);
  if (error) throw new Error(printable(error.message));
  // jscodeshift has put U+FFFD for any bytes that are not UTF-8, and would write that back.
  if (info.source.includes('\uFFFD')) openDisk(workspace.root).read(file);
  for (const one of result.tools.filter(({ tool }) => tool.place.file === file)) {
    for (const remark of remarksOn(one)) api.report(printable(`${one.tool.name}: ${remark}`));
  }
  for (const { place, message } of result.findings)
    if (place.file === file) api.report(printable(message));
  return result.patches.flatMap(({ changes }) => changes).find((change) => change.file === file)
    ?.after;
}

function fixOptions(given: Options): FixOptions {
  return fixOptionsOf({
    exact: given.exact === true,
    unsafe: given.unsafe === true,
    'strip-unfixable': given['strip-unfixable'] === true,
    keep: [(given.keep as unknown) ?? []].flat().map(String),
  });
}

async function runAround(
  file: string,
  source: string,
  options: FixOptions,
  key: string,
): Promise<Run> {
  const disk = openDisk(process.cwd());
  const workspace = overlay(disk, new Map([[file, source]]));
  const folder = isInside(disk.root, file) ? disk.root : packageAround(file, disk);
  const { inputs } = await discover([folder], [], disk);
  const sources = inputs.map((input) => input.file).filter((one) => languageByName(one) === 'zod');
  const files = new Set([...sources, file]);
  const language: Language = {
    ...zod,
    async read(...args) {
      const reading = await zod.read(...args);
      return { ...reading, tools: reading.tools.map((tool) => confined(tool, disk.root)) };
    },
  };
  const walked = [...files].map((one) => ({ file: one, named: false }));
  const contract = findContract(workspace);
  const forbids = editScope(workspace, [folder]);
  const result = await runLanguage(language, walked, workspace, {
    ...options,
    fix: true,
    contract,
    forbids,
  });
  return { key, workspace, files, result: review(result, { contract }) };
}

function packageAround(file: string, workspace: Workspace): string {
  const isPackage = (folder: string): boolean =>
    workspace.kind(join(folder, 'package.json')) === 'file';
  return foldersFrom(dirname(file)).find(isPackage) ?? dirname(file);
}

/** The file that each tool's fix is in, by the tool as it was first read. */
const edited = new WeakMap<Tool, string>();

/** jscodeshift writes one file at a time, and edits across files must land together or not at all. */
function confined(tool: Tool, root: string): Tool {
  if (tool.kind !== 'read') return tool;
  const spell: typeof tool.spell = async (fix, scope): Promise<Spelling> => {
    const spelling = await tool.spell(fix, scope);
    if (spelling.kind !== 'edits') return spelling;
    const filesOf = spelling.candidates.map((edits) => [...new Set(edits.map(({ file }) => file))]);
    const [files = []] = filesOf;
    if (files.length > 1) {
      const reason = `Its fix needs edits in ${files.map((file) => labelOf(root, file)).join(' and ')}.`;
      return {
        kind: 'declined',
        reason,
        remedy: 'Run "mcp-header-fix fix", which writes them together.',
      };
    }
    if (files[0] && files[0] !== tool.place.file) edited.set(result, labelOf(root, files[0]));
    return {
      ...spelling,
      candidates: spelling.candidates.filter((_, index) => filesOf[index]!.length === 1),
    };
  };
  const result = { ...tool, spell };
  return result;
}

function remarksOn(result: ToolResult): string[] {
  const { tool, outcome } = result;
  if (outcome?.kind === 'refused')
    return outcome.refusals.map((one) => `not fixed. ${one.reason} ${formatRemedy(one)}`);
  const standing = findingsAfter(result).map(({ message }) => message);
  if (outcome?.kind !== 'fixed') return standing;
  const elsewhere = edited.has(tool)
    ? [`its fix is in ${edited.get(tool)}, and is made when that file is transformed.`]
    : [];
  const costs = outcome.fix.steps.flatMap(({ message, cost }) =>
    cost ? `${message}. ${cost}` : [],
  );
  return [...elsewhere, ...costs, ...standing];
}
