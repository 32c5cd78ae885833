import {
  CodeActionKind,
  type CancellationToken,
  type ClientCapabilities,
  type CodeAction,
  type CodeActionParams,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { append } from '../collections.js';
import { memoizeWeakly } from '../memo.js';
import { printable } from '../report/printable.js';
import { toWorkspaceEdit } from './edit.js';
import { overlaps } from './files.js';
import { changesOf, fixFile } from './fix-file.js';
import { findOffers, keyOf, refusalsOf, runOptionsFor, type Choice, type Offer } from './offers.js';
import { listProblems, SOURCE, type Problem } from './problems.js';
import type { Project, Snapshot } from './project.js';

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.${SOURCE}`;
/** A selection can cover a whole file, and each tool's offers take a run. */
const MOST_GROUPS = 10;

/** What an action carries, so that its edit can be made when it is chosen. */
export interface ActionData {
  readonly uri: string;
  /** Without it, all that `fix` would do to this file. */
  readonly choice?: Choice;
}

/** An editor asks at every move of the caret, so offers are kept for as long as their snapshot. */
const offersIn = memoizeWeakly((_snapshot: Snapshot) => new Map<string, Offer[]>());

export async function listActions(
  project: Project,
  { textDocument: { uri }, range, context }: CodeActionParams,
  client: ClientCapabilities,
  token: CancellationToken,
): Promise<CodeAction[]> {
  const snapshot = await project.diagnose();
  const problems = listProblems(snapshot).filter(
    (each) => each.uri === uri && each.tools.length > 0,
  );
  const wants = (kind: string): boolean =>
    context.only?.some((only) => `${kind}.`.startsWith(only === '' ? '' : `${only}.`)) ?? true;
  const ranges = [
    range,
    ...context.diagnostics.filter(({ source }) => source === SOURCE).map((each) => each.range),
  ];
  const here = problems.filter(({ diagnostic }) =>
    ranges.some((each) => overlaps(each, diagnostic.range)),
  );

  const actions: CodeAction[] = [];
  for (const [id, group] of wants(CodeActionKind.QuickFix) ? groupByTools(here) : []) {
    if (token.isCancellationRequested) return [];
    const known = offersIn(snapshot);
    const offers = known.get(id) ?? (await findOffers(project, keysOf(group[0] as Problem)));
    known.set(id, offers);
    actions.push(...offers.map((offer) => quickFix(offer, uri, group)));
  }
  // Unasked, it goes with a quick fix, and does not light a bulb on every line.
  const isAsked = context.only !== undefined && wants(FIX_ALL) && problems.length > 0;
  if (isAsked || (wants(FIX_ALL) && actions.some(({ isPreferred }) => isPreferred))) {
    const data: ActionData = { uri };
    actions.push({ title: 'Fix every header annotation in this file', kind: FIX_ALL, data });
  }

  const { resolveSupport, dataSupport, disabledSupport } = client.textDocument?.codeAction ?? {};
  // An edit waits for the compiler, so it is made only for the action that is chosen. What is asked
  // for by its kind, as on saving, is applied at once.
  const defers = dataSupport && resolveSupport?.properties.includes('edit');
  const complete: CodeAction[] = [];
  for (const action of actions) {
    const waits = action.disabled || (defers && !(isAsked && action.kind === FIX_ALL));
    complete.push(waits ? action : await withEdit(action, project, client));
  }
  return complete.filter(
    ({ disabled, kind }) => !disabled || (disabledSupport && kind !== FIX_ALL),
  );
}

/** The action with its edit or, if the files as they are now allow none, with the reason. */
export async function withEdit(
  action: CodeAction,
  project: Project,
  client: ClientCapabilities,
): Promise<CodeAction> {
  const edit = await makeEdit(action.data as ActionData, project, client);
  return typeof edit === 'string' ? { ...action, disabled: { reason: edit } } : { ...action, edit };
}

async function makeEdit(
  { uri, choice }: ActionData,
  project: Project,
  client: ClientCapabilities,
): Promise<WorkspaceEdit | string> {
  const { result, files } = await (choice
    ? project.run({ fix: true, ...runOptionsFor(choice) })
    : fixFile(uri, project));
  const changes = changesOf(result);
  if (changes.length === 0) {
    const [refusal] = result.tools.flatMap(refusalsOf);
    return refusal
      ? printable(refusal.reason)
      : 'There is nothing to fix in the text as it is now.';
  }
  return (
    toWorkspaceEdit(changes, files, client) ??
    'The fix needs a new file, which this editor cannot create. Run mcp-header-fix fix.'
  );
}

function quickFix(offer: Offer, uri: string, group: readonly Problem[]): CodeAction {
  const diagnostics = group.map(({ diagnostic }) => diagnostic);
  const action = { title: offer.title, kind: CodeActionKind.QuickFix, diagnostics };
  if (offer.kind === 'refused') return { ...action, disabled: { reason: offer.reason } };
  const data: ActionData = { uri, choice: offer.choice };
  // An editor may apply a preferred fix unseen, which a decision of the user's must never be.
  return { ...action, data, isPreferred: Object.keys(offer.choice.options).length === 0 };
}

/** One fix mends all of a tool's findings, so those of the same tools share their actions. */
function groupByTools(problems: readonly Problem[]): [string, Problem[]][] {
  const groups = new Map<string, Problem[]>();
  for (const problem of problems) append(groups, keysOf(problem).join(), problem);
  return [...groups].slice(0, MOST_GROUPS);
}

function keysOf({ tools }: Problem): string[] {
  return tools.map(({ tool }) => keyOf(tool));
}
