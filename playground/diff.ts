import { unifiedMergeView } from '@codemirror/merge';
import { EditorState } from '@codemirror/state';
import { EditorView, lineNumbers } from '@codemirror/view';
import { format } from 'jsonc-parser';
import { applyEdits } from '../src/languages/edits.js';
import { SHOW_JSON } from './code.js';
import { byId } from './dom.js';

/** One tool's text before and after its fix. */
export interface Comparison {
  readonly before: string;
  readonly after: string;
  /** The line of the fixed text on which the tool starts. */
  readonly line: number;
}

/** Sets up the diff, and returns the function that fills or hides it. */
export function createDiff(): (comparison: Comparison | undefined) => void {
  const view = new EditorView({ parent: byId('diff') });
  return (comparison) => {
    const isOneLine = comparison !== undefined && !/[\r\n]/.test(comparison.before);
    byId('diff').hidden = !comparison;
    byId('laid-out').hidden = !isOneLine;
    if (!comparison) return view.setState(EditorState.create());

    const { before, after, line } = comparison;
    const show = isOneLine ? layOut : dedent;
    const extensions = [
      SHOW_JSON,
      isOneLine ? [] : lineNumbers({ formatNumber: (number) => String(number + line - 1) }),
      unifiedMergeView({
        original: show(before).replace(/\r\n?/g, '\n'),
        mergeControls: false,
        gutter: false,
        // A fragment of JSON is coloured wrongly.
        syntaxHighlightDeletions: false,
        collapseUnchanged: { margin: 3, minSize: 4 },
        diffConfig: { scanLimit: 10_000, timeout: 500 },
      }),
      EditorState.tabSize.of(2),
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ 'aria-label': 'The fix as a diff', inputmode: 'none' }),
    ];
    view.setState(EditorState.create({ doc: show(after), extensions }));
  };
}

/** Only white space is added, so `1.0` and large integers show as they are written. */
function layOut(json: string): string {
  const edits = format(json, undefined, { insertSpaces: true, tabSize: 2, eol: '\n' });
  return applyEdits(
    json,
    edits.map(({ offset, length, content }) => ({
      start: offset,
      end: offset + length,
      text: content,
    })),
  );
}

/** A tool that is cut out of a list has the list's indentation on every line but the first. */
function dedent(json: string): string {
  const indent = /^[ \t]*/.exec(json.slice(json.lastIndexOf('\n') + 1))?.[0] ?? '';
  return json.replaceAll(`\n${indent}`, '\n');
}
