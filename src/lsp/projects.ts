import { dirname } from 'node:path';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { isInside } from '../project/top.js';
import { fileOf, folderAt, pathOf, type Folder } from './files.js';
import { openProject, type Project } from './project.js';

/** The editor's folders and open documents, as the projects that they make up. */
export interface Projects {
  all(): Project[];
  /** The project that checks an open document. */
  of(uri: string): Project | undefined;
  open(document: TextDocument): void;
  close(document: TextDocument): void;
  changeFolders(added: readonly string[], removed: readonly string[]): void;
}

export function createProjects(): Projects {
  /** By their addresses. */
  const folders = new Map<string, Folder>();
  const opened = new Map<string, { file: string; document: TextDocument }>();
  /** By their roots. */
  const projects = new Map<string, Project>();

  const folderOf = (file: string): Folder | undefined =>
    [...folders.values()]
      .filter(({ root }) => isInside(root, file))
      .sort((a, b) => b.root.length - a.root.length)[0];
  // A file in none of the folders may be in a home folder, which is not for walking.
  const rootOf = (file: string): string => folderOf(file)?.root ?? dirname(file);
  const open = (): Map<string, TextDocument> =>
    new Map([...opened.values()].map(({ file, document }) => [file, document]));

  const arrange = (): void => {
    const roots = new Set([
      ...[...folders.values()].map(({ root }) => root),
      ...[...opened.values()].map(({ file }) => rootOf(file)),
    ]);
    for (const root of projects.keys()) if (!roots.has(root)) projects.delete(root);
    for (const root of roots) {
      if (projects.has(root)) continue;
      const folder = folderOf(root);
      const owns = (file: string): boolean => rootOf(file) === root;
      const options = { folder: folder ?? folderAt(root), walks: folder !== undefined, owns, open };
      projects.set(root, openProject(options));
    }
  };

  return {
    all: () => [...projects.values()],
    of(uri) {
      const file = opened.get(uri)?.file;
      return file === undefined ? undefined : projects.get(rootOf(file));
    },
    open(document) {
      const file = fileOf(document, [...folders.values()][0]?.root ?? process.cwd());
      if (file !== undefined) opened.set(document.uri, { file, document });
      arrange();
    },
    close({ uri }) {
      opened.delete(uri);
      arrange();
    },
    changeFolders(added, removed) {
      for (const uri of removed) folders.delete(uri);
      for (const uri of added) {
        const path = pathOf(uri);
        if (path !== undefined) folders.set(uri, folderAt(path));
      }
      projects.clear();
      arrange();
    },
  };
}
