import { decode } from '../src/project/encoding.js';
import { explain } from '../src/explain/explain.js';
import { plural } from '../src/report/printable.js';
import { byId, fill, h, type Child } from './dom.js';
import { createEditor } from './editor.js';
import { examineText, type Model } from './model.js';
import { createOptions } from './options.js';
import { SAMPLES, type Sample } from './samples.js';
import { createValuePanel } from './value.js';
import { TONES } from './views/badge.js';
import { annotationsView, clausesView, mapView } from './views/explanation.js';
import { banner, findingsView, verdictView, type Link } from './views/findings.js';
import { fixView } from './views/fix.js';

/** A text area takes seconds for each keystroke well before the analysis is slow. */
const MAX_MEGABYTES = 5;
const TYPING_PAUSE_MS = 150;

const picker = byId<HTMLSelectElement>('tool');
const filePicker = byId<HTMLInputElement>('file');
const restore = byId('restore');
const showHeaders = createValuePanel();
const options = createOptions(() => void update());
const editor = createEditor(() => {
  pressSample(undefined);
  clearTimeout(pending);
  pending = window.setTimeout(() => void update(), TYPING_PAUSE_MS);
});
let pending: number | undefined;
let model: Model | undefined;

async function update(): Promise<void> {
  const text = editor.text();
  const chosen = model?.tools[picker.selectedIndex]?.tool.name;
  byId('copied').textContent = '';
  if (text.trim() === '') {
    const what = 'One tool, a tools/list reply or a bare input schema. Or load a sample.';
    return showOnly(banner('quiet', ['Paste a definition'], what));
  }
  if (text.length > MAX_MEGABYTES * 2 ** 20) return showTooLarge();

  const next = await examineText(text, options.read());
  const [error] = next.errors;
  if (error) {
    const { file, offset, message } = error;
    const place = offset === undefined ? undefined : { file, offset, end: offset };
    showProblem(`${message} `, place && linker(next)(place));
    if (place) editor.mark(new Map([[next.sources.locate(place).line, 'bad']]));
    return;
  }
  model = next;
  fillPicker(next, chosen);
  showTool();
}

/** Stays on the tool that was shown, or else goes to the first that needs attention. */
function fillPicker({ tools }: Model, chosen: string | undefined): void {
  const position = picker.selectedIndex;
  const failing = tools.filter(({ verdict }) => verdict !== 'conforms');
  fill(
    picker,
    tools.map(({ tool, verdict }) => h('option', {}, `${tool.name} (${verdict})`)),
  );
  const stays = chosen !== undefined && tools[position]?.tool.name === chosen;
  picker.selectedIndex = stays ? position : failing[0] ? tools.indexOf(failing[0]) : 0;
  byId('picker').hidden = tools.length < 2;
  byId('count').textContent = `${plural(tools.length, 'tool')}, ${failing.length} not conforming`;
}

function showTool(): void {
  const index = picker.selectedIndex;
  const result = model?.tools[index];
  if (!model || !result) return;
  const { sources, change, after, tools } = model;
  const explanation = explain(result);
  const link = linker(model);

  fill(byId('verdict'), [verdictView(result)]);
  fill(byId('clauses'), clausesView(explanation.clauses));
  fill(byId('findings'), findingsView(result, link));
  fill(byId('fix'), fixView(model, index, link));
  fill(byId('annotations'), annotationsView(explanation));
  fill(byId('map'), mapView(explanation.eligibility));
  options.offer(explanation);
  showHeaders((after?.tools[index] ?? result).headers);
  byId('options').hidden = tools.every(({ outcome }) => !outcome);
  for (const id of ['apply', 'copy']) byId(id).hidden = !change;
  byId('details').hidden = false;

  const marks = result.findings.map(
    ({ place, severity }) => [sources.locate(place).line, TONES[severity]] as const,
  );
  // Of the marks on one line, the first and gravest stays.
  editor.mark(new Map(marks.toReversed()));
}

function showOnly(message: HTMLElement): void {
  model = undefined;
  fill(byId('verdict'), [message]);
  byId('details').hidden = byId('picker').hidden = true;
  editor.mark(new Map());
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
    const { line, column } = sources.locate(place);
    const onclick = (): void => editor.goTo(line, column);
    return h('button', { type: 'button', className: 'link', onclick }, `line ${line}:${column}`);
  };
}

function load(text: string, sample?: string): void {
  model = undefined;
  pressSample(sample);
  options.reset();
  editor.load(text);
  void update();
}

function pressSample(title: string | undefined): void {
  for (const button of byId('samples').children)
    button.ariaPressed = String(button.textContent === title);
}

async function openFile(file: File | undefined): Promise<void> {
  if (!file) return;
  if (file.size > MAX_MEGABYTES * 2 ** 20) return showTooLarge();
  try {
    load(decode(new Uint8Array(await file.arrayBuffer()), true));
  } catch {
    showProblem(`${file.name} is not a text file in UTF-8 or UTF-16.`);
  }
}

async function copyResult(): Promise<void> {
  try {
    await navigator.clipboard.writeText(model?.change?.after ?? '');
    byId('copied').textContent = 'Copied';
  } catch {
    byId('copied').textContent = 'The browser refused. Apply the fix, and copy from the editor.';
  }
}

/** A sample replaces the user's own text, so a button brings that back. */
function loadSample({ title, text }: Sample): void {
  const own = editor.text();
  if (own.trim() !== '' && !SAMPLES.some((sample) => sample.text === own)) {
    restore.hidden = false;
    restore.onclick = () => {
      restore.hidden = true;
      load(own);
      byId('source').focus();
    };
  }
  load(text, title);
}

fill(
  byId('samples'),
  SAMPLES.map((sample) =>
    h('button', { type: 'button', onclick: () => loadSample(sample) }, sample.title),
  ),
);
picker.addEventListener('change', showTool);
byId('copy').addEventListener('click', () => void copyResult());
byId('apply').addEventListener('click', () => {
  load(model?.change?.after ?? editor.text());
  byId('results').focus();
});
byId('clear').addEventListener('click', () => {
  load('');
  byId('source').focus();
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

load(SAMPLES[0]?.text ?? '', SAMPLES[0]?.title);
