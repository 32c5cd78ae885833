import {
  defaultKeymap,
  history,
  historyKeymap,
  invertedEffects,
  isolateHistory,
  redo,
  redoDepth,
  undo,
  undoDepth,
} from '@codemirror/commands';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { lintKeymap, setDiagnostics } from '@codemirror/lint';
import { EditorState, Prec, StateEffect, StateField, type Transaction } from '@codemirror/state';
import { EditorView, keymap, lineNumbers, placeholder } from '@codemirror/view';
import type { Severity } from '../src/analyze/finding.js';
import type { LineAndColumn } from '../src/report/sources.js';
import { SHOW_JSON } from './code.js';
import { byId } from './dom.js';

export interface Mark {
  readonly from: LineAndColumn;
  readonly to: LineAndColumn;
  readonly severity: Severity;
  readonly message: string;
}

export interface Editor {
  /** The text with the byte-order mark and the line ends that it came with. */
  text(): string;
  /** Replaces the whole text, as one step that can be undone. */
  load(text: string): void;
  mark(marks: readonly Mark[]): void;
  /** Scrolls to a place, and leaves the focus and the page where they are. */
  reveal(place: LineAndColumn): void;
  goTo(place: LineAndColumn): void;
  focus(): void;
}

const give = StateEffect.define<string>();

/** The text as it was last loaded or pasted whole, since CodeMirror keeps no line ends. */
const given = StateField.define<string>({
  create: () => '',
  update: (text, { effects }) => effects.findLast((effect) => effect.is(give))?.value ?? text,
});

/** `onChange` is told whether other text has come in, as against an edit of what was there. */
export function createEditor(first: string, onChange: (replaced: boolean) => void): Editor {
  const undoButton = byId<HTMLButtonElement>('undo');
  const redoButton = byId<HTMLButtonElement>('redo');
  const view = new EditorView({
    parent: byId('editor'),
    doc: first,
    extensions: [
      SHOW_JSON,
      given,
      history(),
      invertedEffects.of((change) =>
        gives(change) ? [give.of(change.startState.field(given))] : [],
      ),
      lineNumbers(),
      bracketMatching(),
      indentOnInput(),
      placeholder('Paste JSON here'),
      keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      EditorState.tabSize.of(2),
      EditorView.contentAttributes.of({ id: 'source', 'aria-labelledby': 'input-title' }),
      Prec.high(EditorView.domEventHandlers({ paste: pasteWhole, drop: isFileDrop })),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (!docChanged && !transactions.some(gives)) return;
        undoButton.ariaDisabled = String(undoDepth(state) === 0);
        redoButton.ariaDisabled = String(redoDepth(state) === 0);
        onChange(transactions.some(bringsText));
      }),
    ],
  });

  undoButton.addEventListener('click', () => undo(view));
  redoButton.addEventListener('click', () => redo(view));
  // After Apply or a sample the focus is outside the editor, where people still press Ctrl+Z.
  window.addEventListener('keydown', (event) => {
    if (event.defaultPrevented || !(event.ctrlKey || event.metaKey)) return;
    if ((event.target as Element).matches('textarea, [type=search]')) return;
    const key = event.key.toLowerCase();
    if (key !== 'z' && key !== 'y') return;
    event.preventDefault();
    (key === 'y' || event.shiftKey ? redo : undo)(view);
  });

  const positionOf = ({ line, column }: LineAndColumn): number => {
    const { from, to } = view.state.doc.line(Math.min(line, view.state.doc.lines));
    return Math.min(from + column - 1, to);
  };
  return {
    text: () => textOf(view.state),
    load: (text) => load(view, text),
    mark(marks) {
      const diagnostics = marks.map((mark) => ({
        ...mark,
        from: positionOf(mark.from),
        to: positionOf(mark.to),
      }));
      view.dispatch(setDiagnostics(view.state, diagnostics));
    },
    reveal(place) {
      // Where the editor is above the results and not beside them, this would scroll the page too.
      if (getComputedStyle(byId('input')).position !== 'sticky') return;
      view.dispatch({ effects: EditorView.scrollIntoView(positionOf(place), { y: 'start' }) });
    },
    goTo(place) {
      const anchor = positionOf(place);
      view.dispatch({
        selection: { anchor },
        effects: EditorView.scrollIntoView(anchor, { y: 'center' }),
      });
      view.focus();
    },
    focus: () => view.focus(),
  };
}

function load(view: EditorView, text: string): void {
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert: text.replace(/^\uFEFF/, '') },
    selection: { anchor: 0 },
    effects: give.of(text),
    annotations: isolateHistory.of('full'),
  });
  view.scrollDOM.scrollTop = 0;
}

function textOf(state: EditorState): string {
  const original = state.field(given);
  const mark = original.startsWith('\uFEFF') ? '\uFEFF' : '';
  const text = mark + state.doc.toString();
  if (!original.includes('\r')) return text;
  if (original.replace(/\r\n?/g, '\n') === text) return original;
  return original.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
}

function pasteWhole({ clipboardData }: ClipboardEvent, view: EditorView): boolean {
  const { from, to } = view.state.selection.main;
  const text = clipboardData?.getData('text/plain');
  if (!text || to - from < view.state.doc.length) return false;
  load(view, text);
  return true;
}

/** The page opens a dropped file, where CodeMirror would insert it into the text. */
function isFileDrop({ dataTransfer }: DragEvent): boolean {
  return (dataTransfer?.files.length ?? 0) > 0;
}

function gives({ effects }: Transaction): boolean {
  return effects.some((effect) => effect.is(give));
}

function bringsText(change: Transaction): boolean {
  return (
    gives(change) ||
    change.newDoc.length === 0 ||
    change.isUserEvent('input.paste') ||
    change.isUserEvent('input.drop')
  );
}
