import { explain } from '../src/explain/explain.js';
import type { InputError } from '../src/languages/language.js';
import { decode } from '../src/project/encoding.js';
import type { ToolResult } from '../src/run/results.js';
import { createDiff } from './diff.js';
import { byId, fill, h, type Child } from './dom.js';
import { createEditor, type Mark } from './editor.js';
import { compareTool, examineText, type Model } from './model.js';
import { recognize } from './not-json.js';
import { createOptions } from './options.js';
import { byGravity, createOverview } from './overview.js';
import { SAMPLES } from './samples.js';
import { createValuePanel } from './value.js';
import { annotationsView, clausesView, mapView } from './views/explanation.js';
import { banner, findingsView, notJsonView, verdictView, type Link } from './views/findings.js';
import { outcomeView, proofView } from './views/fix.js';

/** The whole text is checked and fixed again after each edit, while the page waits. */
const MAX_MEGABYTES = 20;
const TYPING_PAUSE_MS = 150;

const filePicker = byId<HTMLInputElement>('file');
const showHeaders = createValuePanel();
const showDiff = createDiff();
const options = createOptions(() => void update());
const overview = createOverview((index) => {
  chosen = index;
  if (model) showTool(model, true);
});
const editor = createEditor(SAMPLES[0]?.text ?? '', (replaced) => {
  // A choice that was made for one text must not act unseen on another.
  if (replaced) {
    options.reset();
    overview.reset();
  }
  isReplaced ||= replaced;
  clearTimeout(pending);
  pending = window.setTimeout(() => void update(), replaced ? 0 : TYPING_PAUSE_MS);
});

let pending: number | undefined;
let model: Model | undefined;
/** The index of the tool on show. */
let chosen = 0;
/** The key of that tool, which outlives text that is half typed. */
let chosenKey = '';
let isReplaced = false;
/** What Apply last put in the editor. */
let applied: string | undefined;
/** The user's own text, as it was when a sample, a file or Clear last took its place. */
let own: string | undefined;

async function update(): Promise<void> {
  clearTimeout(pending);
  const text = editor.text();
  byId('copied').textContent = '';
  byId('restore').hidden = own === undefined || own === text;
  for (const [index, button] of [...byId('samples').children].entries())
    button.ariaPressed = String(SAMPLES[index]?.text === text);
  if (text.trim() === '') {
    const what = 'One tool, a tools/list reply or a bare input schema. Or load a sample.';
    return showOnly(banner('quiet', ['Paste a definition'], what));
  }
  if (text.length > MAX_MEGABYTES * 2 ** 20) return showTooLarge();

  const next = await examineText(text, options.of);
  const [error] = next.errors;
  if (error) return showError(next, error);
  if (next.tools.length === 0) showOnly(banner('warn', ['There is no tool to check']));
  byId('loose').hidden = next.findings.length === 0;
  fill(byId('loose-findings'), findingsView(next.findings, linker(next)));
  if (next.tools.length === 0) return;
  model = next;
  chosen = toolToShow(next);
  overview.show(next.tools, chosen);
  showTool(next, isReplaced && next.tools.length > 1);
  isReplaced = false;
}

/** Stays on the tool that was shown, or else goes to the first that needs attention. */
function toolToShow({ tools, keys, text }: Model): number {
  const same = !isReplaced || text === applied ? keys.indexOf(chosenKey) : -1;
  return same >= 0 ? same : (byGravity(tools)[0] ?? 0);
}

function showTool(shown: Model, reveal: boolean): void {
  const { text, sources, change, after, tools } = shown;
  const result = tools[chosen] as ToolResult;
  const explanation = explain(result);
  const link = linker(shown);
  chosenKey = shown.keys[chosen] ?? '';

  fill(byId('verdict'), [verdictView(result)]);
  fill(byId('clauses'), clausesView(explanation.clauses));
  fill(byId('findings'), findingsView(result.findings, link));
  fill(byId('fix'), outcomeView(result, text === applied, link));
  fill(byId('proof'), proofView(shown, chosen));
  fill(byId('annotations'), annotationsView(explanation));
  fill(byId('map'), mapView(explanation.eligibility));
  options.offer(chosenKey, result);
  showHeaders((after?.tools[chosen] ?? result).headers);
  byId('options').hidden = !result.outcome;
  byId('apply').hidden = !change;
  byId('copy').hidden = !change && text !== applied;
  byId('details').hidden = false;
  showDiff(compareTool(shown, chosen));

  // Text that was typed a moment ago has moved these places.
  if (text !== editor.text()) return;
  const marks = [...result.findings, ...shown.findings].map(
    ({ place, severity, message }): Mark => {
      const to = sources.locate({ file: place.file, offset: place.end });
      return { from: sources.locate(place), to, severity, message };
    },
  );
  editor.mark(marks);
  if (reveal) editor.reveal(sources.locate(result.tool.place));
}

function showError(failed: Model, { file, offset, message }: InputError): void {
  const other = failed.tools.length === 0 && offset !== undefined && recognize(failed.text);
  if (other) return showOnly(notJsonView(other));
  if (offset === undefined) return showProblem(message);
  showProblem(`${message} `, linker(failed)({ file, offset, end: offset }));
  const from = failed.sources.locate({ file, offset });
  editor.mark([{ from, to: { ...from, column: from.column + 1 }, severity: 'error', message }]);
}

function showOnly(message: HTMLElement): void {
  model = undefined;
  fill(byId('verdict'), [message]);
  byId('details').hidden = byId('overview').hidden = byId('loose').hidden = true;
  editor.mark([]);
}

function showProblem(...lines: Child[]): void {
  showOnly(banner('warn', ['This cannot be read'], ...lines));
}

function showTooLarge(): void {
  showProblem(
    `It is larger than ${MAX_MEGABYTES} MB, the limit of this page. Use the command line.`,
  );
}

function linker({ sources }: Model): Link {
  return (place) => {
    const at = sources.locate(place);
    const onclick = (): void => editor.goTo(at);
    return h(
      'button',
      { type: 'button', className: 'link', onclick },
      `line ${at.line}:${at.column}`,
    );
  };
}

/** Undo brings any text back, and one button the user's own, however many samples have followed. */
function putInPlace(text: string): void {
  const current = editor.text();
  if (current.trim() !== '' && !SAMPLES.some((sample) => sample.text === current)) own = current;
  editor.load(text);
}

async function openFile(file: File | undefined): Promise<void> {
  if (!file) return;
  if (file.size > MAX_MEGABYTES * 2 ** 20) return showTooLarge();
  try {
    putInPlace(decode(new Uint8Array(await file.arrayBuffer()), true));
  } catch {
    showProblem(`${file.name} is not a text file in UTF-8 or UTF-16.`);
  }
}

/** The fixed text. What was typed a moment ago is in it, although the page has not shown that yet. */
async function resultText(): Promise<string> {
  if (model?.text !== editor.text()) await update();
  return model?.change?.after ?? editor.text();
}

async function applyResult(): Promise<void> {
  applied = await resultText();
  editor.load(applied);
  byId('copy').focus();
}

async function copyResult(): Promise<void> {
  const text = await resultText();
  try {
    await navigator.clipboard.writeText(text);
    byId('copied').textContent = 'Copied';
  } catch {
    byId('copied').textContent = 'The browser refused. Apply the fix, and copy from the editor.';
  }
}

fill(
  byId('samples'),
  SAMPLES.map(({ title, text }) =>
    h('button', { type: 'button', onclick: () => putInPlace(text) }, title),
  ),
);
byId('copy').addEventListener('click', () => void copyResult());
byId('apply').addEventListener('click', () => void applyResult());
byId('clear').addEventListener('click', () => {
  putInPlace('');
  editor.focus();
});
byId('restore').addEventListener('click', () => {
  const text = own ?? '';
  own = undefined;
  putInPlace(text);
  editor.focus();
});
byId('open').addEventListener('click', () => filePicker.click());
filePicker.addEventListener('change', () => {
  void openFile(filePicker.files?.[0]);
  filePicker.value = '';
});

// An older verdict must not stay on show beside text that it is not about.
window.addEventListener('unhandledrejection', ({ reason }) =>
  showProblem(`mcp-header-fix has a bug. Please report it, with this: ${String(reason)}`),
);

// A file that is dropped on a page would otherwise replace it.
window.addEventListener('dragover', (event) => {
  if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
});
window.addEventListener('drop', (event) => {
  const file = event.dataTransfer?.files[0];
  if (file) event.preventDefault();
  void openFile(file);
});

void update();
