import { readdirSync, type Dirent } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { InputError, type Workspace } from '../languages/language.js';
import { memoize } from '../memo.js';
import { causeOf } from './cause.js';
import { excluding, hides, isIgnored, rulesOf, withSeparator, type Rules } from './ignore-rules.js';
import { foldersFrom, isInside, repositoryOf } from './top.js';
import { trackedIn } from './tracked.js';

const GIT_IGNORE = '.gitignore';
const IGNORE_FILES = [GIT_IGNORE, '.mcp-header-fix-ignore'];
const INSTALL_FOLDERS = new Set(['node_modules', 'site-packages', 'dist-packages']);
const SKIPPED_FOLDERS = new Set([...INSTALL_FOLDERS, '.git', '.hg', '.svn', '__pycache__']);
/** What a virtual environment has at its top, whatever it is called. */
const ENVIRONMENT_MARKS = ['pyvenv.cfg', 'conda-meta'];

/** What a folder takes over from those above it. */
interface Surroundings {
  readonly rules: readonly Rules[];
  readonly repository: string | undefined;
  readonly linked: boolean;
}

export interface WalkOptions {
  readonly workspace: Workspace;
  /** Patterns to leave out, which start from the working folder. */
  readonly exclude?: readonly string[];
  /** Also visit what .mcp-header-fix-ignore leaves out. */
  readonly unchecked?: boolean;
  readonly onFile: (file: string, linked: boolean) => void;
  readonly onError?: (error: InputError) => void;
}

/** Visits the project's own files under `top`, in the order of their names. */
export function walk(top: string, options: WalkOptions): void {
  const { workspace, exclude = [], onFile, onError } = options;
  const rulesIn = (folder: string, has: (name: string) => boolean): Rules[] =>
    (options.unchecked ? [GIT_IGNORE] : IGNORE_FILES)
      .filter(has)
      .map((name) => rulesOf(folder, workspace.peek(join(folder, name)), name === GIT_IGNORE));
  const excluded = exclude.length > 0 ? [excluding(exclude, top, workspace.root)] : [];
  const tracked = memoize(trackedIn);
  const repository = repositoryOf(top, workspace);
  const project = repository ?? (isInside(workspace.root, top) ? workspace.root : top);
  const follows = linksToFollow(top, project, workspace);

  const visit = (folder: string, outer: Surroundings): void => {
    let entries: Dirent[];
    try {
      entries = readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      return onError?.(new InputError(`It cannot be read: ${causeOf(error)}.`, folder));
    }
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    const own = has('.git') ? folder : outer.repository;
    const rules = [...outer.rules, ...rulesIn(folder, has)].filter(
      (each) => folder !== top || !hides(each, top, project),
    );
    // Some make an environment in the folder of their source, and git tells the two apart.
    if (folder !== top && ENVIRONMENT_MARKS.some(has)) rules.push(rulesOf(folder, '*', true));
    const innermostFirst = [...rules, ...excluded].reverse();
    const isTracked = (path: string): boolean => own !== undefined && tracked(own).has(path);

    for (const entry of entries) {
      const path = withSeparator(folder) + entry.name;
      const isLink = entry.isSymbolicLink();
      const kind = isLink ? workspace.kind(path) : undefined;
      const isFolder = entry.isDirectory() || kind === 'folder';
      if (isFolder ? SKIPPED_FOLDERS.has(entry.name) : !entry.isFile() && !kind) continue;
      if (isIgnored(innermostFirst, isFolder ? path + sep : path, () => isTracked(path))) continue;
      const linked = outer.linked || isLink;
      if (!isFolder) onFile(path, linked);
      else if (!isLink || follows(path)) visit(path, { rules, repository: own, linked });
    }
  };

  const rules = foldersFrom(top)
    .filter((folder) => folder !== top && isInside(project, folder))
    .reverse()
    .flatMap((folder) => rulesIn(folder, (name) => workspace.kind(join(folder, name)) === 'file'));
  visit(top, { rules, repository, linked: false });
}

/** Which linked folders to enter: once each, those that lead to a part of the project beside `top`. */
function linksToFollow(
  top: string,
  project: string,
  workspace: Workspace,
): (link: string) => boolean {
  const entered = [workspace.real(top)];
  return (link) => {
    const real = workspace.real(link);
    const base = workspace.real(project);
    if (!isInside(base, real) || isInstalled(relative(base, real))) return false;
    if (entered.some((one) => isInside(one, real) || isInside(real, one))) return false;
    entered.push(real);
    return true;
  };
}

export function isInstalled(path: string): boolean {
  return path.split(sep).some((folder) => INSTALL_FOLDERS.has(folder));
}
