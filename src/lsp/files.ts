import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Position, Range } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Place, Workspace } from '../languages/language.js';
import { memoize } from '../memo.js';
import { isInside } from '../project/top.js';

/** A folder as the editor names it, and as the disk does behind any links. */
export interface Folder {
  readonly named: string;
  readonly root: string;
}

/** The editor's names and positions for the files of one run. */
export interface Files {
  uriOf(file: string): string;
  /** Null for a file that is not open. */
  versionOf(file: string): number | null;
  rangeOf(place: Place): Range;
  endOfLine(file: string, line: number): Position;
}

const EXTENSIONS: Readonly<Record<string, string>> = {
  json: '.json',
  jsonc: '.jsonc',
  javascript: '.js',
  typescript: '.ts',
  python: '.py',
};

export function folderAt(path: string): Folder {
  return { named: path, root: realPath(path) };
}

/** Undefined for what is no file on this machine, such as an older version from git. */
export function pathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}

/** The file that a document stands for. One that has no name yet is taken to be in `root`. */
export function fileOf({ uri, languageId }: TextDocument, root: string): string | undefined {
  const path = pathOf(uri);
  if (path !== undefined) return realPath(path);
  const extension = uri.startsWith('untitled:') && EXTENSIONS[languageId];
  return extension ? join(root, uri.replace(/\W/g, '-') + extension) : undefined;
}

/** The readers follow links, so an open file must go by the name that they will ask for. */
function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

export function createFiles(
  { named, root }: Folder,
  open: ReadonlyMap<string, TextDocument>,
  workspace: Workspace,
): Files {
  const versions = new Map([...open].map(([file, { version }]) => [file, version]));
  const linesOf = memoize((file: string) => {
    const text = workspace.peek(file);
    // An editor takes the byte-order mark off a file as it opens it.
    const mark = !open.has(file) && text.startsWith('\uFEFF') ? 1 : 0;
    return { mark, lines: TextDocument.create('', '', 0, text.slice(mark)) };
  });
  return {
    uriOf: memoize(
      (file: string) =>
        open.get(file)?.uri ??
        pathToFileURL(isInside(root, file) ? join(named, relative(root, file)) : file).href,
    ),
    versionOf: (file) => versions.get(file) ?? null,
    rangeOf({ file, offset, end }) {
      const { mark, lines } = linesOf(file);
      return { start: lines.positionAt(offset - mark), end: lines.positionAt(end - mark) };
    },
    endOfLine(file, line) {
      const { lines } = linesOf(file);
      return lines.positionAt(lines.offsetAt({ line, character: Number.MAX_SAFE_INTEGER }));
    },
  };
}

/** Ranges that only touch overlap too, as a caret at the end of a word is on it. */
export function overlaps(a: Range, b: Range): boolean {
  const isBefore = (p: Position, q: Position): boolean =>
    p.line < q.line || (p.line === q.line && p.character < q.character);
  return !isBefore(a.end, b.start) && !isBefore(b.end, a.start);
}
