import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Rule } from '../analyze/finding.js';
import { review } from '../contract/review.js';
import type { PlacedContract } from '../contract/contract.js';
import { languageByName } from '../languages/names.js';
import { InputError, type Input, type Workspace } from '../languages/language.js';
import { mayHoldAnnotation } from '../languages/mention.js';
import { findContract } from '../project/contract-file.js';
import { discover } from '../project/discover.js';
import { openDisk } from '../project/disk.js';
import { editScope } from '../project/scope.js';
import { examine } from '../run/examine.js';
import type { RunResult } from '../run/results.js';
import type { RunOptions } from '../run/run.js';
import { createCache, overlay } from '../run/workspace.js';
import { createFiles, type Files, type Folder } from './files.js';

/** A run, with the editor's names and positions for the texts that it read. */
export interface Snapshot {
  readonly result: RunResult;
  readonly files: Files;
}

/** One folder, checked as `check` would check it there, but with the editor's texts. */
export interface Project {
  /** The findings, with no fixes. The same snapshot is given until something changes. */
  diagnose(): Promise<Snapshot>;
  /** A run of its own, which sees the files as they are now. */
  run(options: RunOptions): Promise<Snapshot>;
  /** After typing, the walk of the folder still holds. After anything else it may not. */
  invalidate(cause: 'typing' | 'other'): void;
}

export interface ProjectOptions {
  readonly folder: Folder;
  /** Without a walk, the open files are the inputs. */
  readonly walks: boolean;
  /** Whether a file is this project's to check, and not an inner folder's. */
  readonly owns: (file: string) => boolean;
  readonly open: () => ReadonlyMap<string, TextDocument>;
}

/** What a walk saw of a file. The readers pass most files over by it, and read the others afresh. */
interface Glance {
  readonly text: string;
  readonly fault: string | undefined;
}

/** These say that no tool does something, which a file that is open on its own cannot show. */
const NEED_ALL_FILES = new Set<Rule>(['unused-header', 'unaccounted']);
const NO_FIXES: RunOptions = { choose: () => undefined };

export function openProject({ folder, walks, owns, open }: ProjectOptions): Project {
  const { root } = folder;
  const cached = createCache();
  let survey: ReadonlyMap<string, Glance> | undefined;
  let diagnosis: Promise<Snapshot> | undefined;

  async function takeSurvey(
    workspace: Workspace,
    unsaved: Map<string, string>,
  ): Promise<Map<string, Glance>> {
    const { inputs } = await discover(walks ? ['.'] : [], [], workspace);
    const found = new Map<string, Glance>();
    for (const file of inputs.map((input) => workspace.real(input.file)).filter(owns)) {
      const [text, fault] = [workspace.peek(file), workspace.fault(file)];
      // The rest of a repository would be held in memory, and searched again at every keystroke.
      if (unsaved.has(file) || languageByName(file) || fault || mayHoldAnnotation(text))
        found.set(file, { text, fault });
    }
    return found;
  }

  async function run(options: RunOptions): Promise<Snapshot> {
    const documents = open();
    const unsaved = new Map([...documents].map(([file, each]) => [file, each.getText()]));
    const disk = openDisk(root, cached);
    const current = { ...overlay(disk, unsaved), cached };
    const files = createFiles(folder, documents, current);
    if (!survey || options.fix) survey = await takeSurvey(current, unsaved);
    const found = survey;
    const workspace: Workspace = {
      ...current,
      peek: (file) => unsaved.get(file) ?? found.get(file)?.text ?? disk.peek(file),
      fault: (file) => current.fault(file) ?? found.get(file)?.fault,
    };

    // An open file that the walk left out stays out, as what .gitignore names does for `check`.
    const unwalked = [...unsaved.keys()].filter(
      (file) => owns(file) && !found.has(file) && (!walks || disk.kind(file) === undefined),
    );
    const inputs = [...found.keys(), ...unwalked].map((file): Input => ({ file, named: false }));
    return { result: await examineUnderContract(inputs, workspace, options, walks), files };
  }

  return {
    diagnose: () => (diagnosis ??= run(NO_FIXES)),
    run,
    invalidate(cause) {
      diagnosis = undefined;
      if (cause === 'other') survey = undefined;
    },
  };
}

/** `isWhole` says that the inputs are all of the project's. */
async function examineUnderContract(
  inputs: readonly Input[],
  workspace: Workspace,
  options: RunOptions,
  isWhole: boolean,
): Promise<RunResult> {
  let contract: PlacedContract | undefined;
  try {
    contract = findContract(workspace);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // The other findings stay while a contract is half typed. A fix might go against its ignores.
    const result = review(await examine(inputs, workspace, NO_FIXES), { partial: true });
    return {
      ...result,
      errors: [error, ...result.errors.filter(({ file }) => file !== error.file)],
    };
  }
  const forbids = editScope(workspace);
  const result = await examine(inputs, workspace, { ...options, contract, forbids });
  const reviewed = review(result, { contract, partial: !isWhole });
  const findings = reviewed.findings.filter(({ rule }) => isWhole || !NEED_ALL_FILES.has(rule));
  return { ...reviewed, findings };
}
