import { json } from '@codemirror/lang-json';
import { syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView, highlightSpecialChars } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';

/** How the editor and the diff show JSON. The colours are in styles/editor.css. */
export const SHOW_JSON: Extension = [
  json(),
  syntaxHighlighting(classHighlighter),
  highlightSpecialChars(),
  EditorView.lineWrapping,
];
