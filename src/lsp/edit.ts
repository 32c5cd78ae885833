import { diffLines } from 'diff';
import type {
  ClientCapabilities,
  CreateFile,
  Range,
  TextDocumentEdit,
  TextEdit,
  WorkspaceEdit,
} from 'vscode-languageserver';
import { applyEdits, sortEdits, type Splice } from '../languages/edits.js';
import type { FileChange } from '../run/results.js';
import type { Files } from './files.js';

/** Neovim gives an empty file one line, which would be left over after an insertion. */
const EMPTY_FILE: Range = { start: { line: 0, character: 0 }, end: { line: 1, character: 0 } };

/** The changes as one edit, or undefined if they need a new file and the editor cannot make one. */
export function toWorkspaceEdit(
  changes: readonly FileChange[],
  files: Files,
  client: ClientCapabilities,
): WorkspaceEdit | undefined {
  const { documentChanges, resourceOperations } = client.workspace?.workspaceEdit ?? {};
  const creates = changes.some(({ before }) => before === undefined);
  if (creates && !resourceOperations?.includes('create')) return undefined;
  if (!documentChanges && !creates) {
    const entries = changes.map(
      (each) => [files.uriOf(each.file), textEdits(each, files)] as const,
    );
    return { changes: Object.fromEntries(entries) };
  }
  return {
    documentChanges: changes.flatMap((change): (CreateFile | TextDocumentEdit)[] => {
      const uri = files.uriOf(change.file);
      const textDocument = { uri, version: files.versionOf(change.file) };
      const edit = { textDocument, edits: textEdits(change, files) };
      return change.before === undefined ? [{ kind: 'create', uri }, edit] : [edit];
    }),
  };
}

function textEdits({ file, before, after, edits }: FileChange, files: Files): TextEdit[] {
  if (before === undefined) return [{ range: EMPTY_FILE, newText: after }];
  // The editor keeps the byte-order mark of a file that it opens for this, outside its text.
  const hidesMark = files.versionOf(file) === null;
  const small = alignEdits(before, edits).flatMap((edit) => byLines(before, edit));
  return small.map(({ start, end, text }) => ({
    range: files.rangeOf({ file, offset: start, end }),
    newText: start === 0 && hidesMark ? text.replace(/^\uFEFF/, '') : text,
  }));
}

/** An edit of source runs from the first change to the last, and would move the caret between them. */
function byLines(text: string, edit: Splice): Splice[] {
  const parts = diffLines(text.slice(edit.start, edit.end), edit.text, { maxEditLength: 2000 });
  if (!parts) return [edit];
  const edits: Splice[] = [];
  let at = edit.start;
  for (const { value, added, removed } of parts) {
    const [start, end] = [at, added ? at : (at += value.length)];
    if (added || removed) edits.push({ start, end, text: added ? value : '' });
  }
  return alignEdits(text, edits);
}

/**
 * The same change, with no edit that touches another or that starts or ends inside a CRLF or a
 * surrogate pair, where a line and a column cannot point.
 *
 * @example
 * alignEdits('a\r\n', [{ start: 2, end: 2, text: '\nb\r' }]); // [{ start: 1, end: 3, text: '\r\nb\r\n' }]
 */
export function alignEdits(text: string, edits: readonly Splice[]): Splice[] {
  const splits = (at: number): boolean =>
    at > 0 && /^(?:\r\n|[\uD800-\uDBFF][\uDC00-\uDFFF])$/.test(text.slice(at - 1, at + 1));
  const runs: { start: number; end: number; edits: Splice[] }[] = [];
  for (const edit of sortEdits(edits)) {
    const start = edit.start - Number(splits(edit.start));
    const end = edit.end + Number(splits(edit.end));
    const last = runs.at(-1);
    if (last && start <= last.end) {
      last.end = Math.max(last.end, end);
      last.edits.push(edit);
    } else runs.push({ start, end, edits: [edit] });
  }
  return runs.map(({ start, end, edits: inside }) => ({
    start,
    end,
    text: applyEdits(text, inside, start, end),
  }));
}
