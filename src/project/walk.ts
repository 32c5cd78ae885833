import { readdirSync, type Dirent } from 'node:fs';
import { join, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { InputError, type Workspace } from '../languages/language.js';
import { memoize } from '../memo.js';
import { causeOf } from './cause.js';
import { foldersFrom, isInside, repositoryOf } from './top.js';
import { trackedIn } from './tracked.js';

const GIT_IGNORE = '.gitignore';
const IGNORE_FILES = [GIT_IGNORE, '.mcp-header-fix-ignore'];
export const INSTALL_FOLDERS = new Set(['node_modules', 'site-packages', 'dist-packages']);
const SKIPPED_FOLDERS = new Set([...INSTALL_FOLDERS, '.git', '.hg', '.svn', '__pycache__']);
/** What a virtual environment has at its top, whatever it is called. */
const ENVIRONMENT_MARKS = new Set(['pyvenv.cfg', 'conda-meta']);

/** Patterns in the syntax of .gitignore, and the folder that they start from. */
interface Rules {
  readonly prefix: string;
  readonly patterns: Ignore;
  /** They are git's, and so say nothing of a file that it tracks. */
  readonly ofGit: boolean;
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
  const excluded = exclude.length > 0 ? [rulesOf(workspace.root, exclude.join('\n'), false)] : [];
  const tracked = memoize(trackedIn);

  const visit = (folder: string, outer: readonly Rules[], outerRepository?: string): void => {
    let entries: Dirent[];
    try {
      entries = readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      return onError?.(new InputError(`It cannot be read: ${causeOf(error)}.`, folder));
    }
    if (folder !== top && entries.some(({ name }) => ENVIRONMENT_MARKS.has(name))) return;
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    const own = has('.git') ? folder : outerRepository;
    const rules = [...outer, ...rulesIn(folder, has)];
    const innermostFirst = [...rules, ...excluded].reverse();
    const isTracked = (path: string): boolean => own !== undefined && tracked(own).has(path);

    for (const entry of entries) {
      const path = withSeparator(folder) + entry.name;
      const isFolder = entry.isDirectory();
      if (isFolder ? SKIPPED_FOLDERS.has(entry.name) : !entry.isFile() && !isLink(path)) continue;
      if (isIgnored(innermostFirst, isFolder ? path + sep : path, () => isTracked(path))) continue;
      if (isFolder) visit(path, rules, own);
      else onFile(path, entry.isSymbolicLink());
    }
  };
  const isLink = (path: string): boolean => workspace.kind(path) === 'file';

  const repository = repositoryOf(top, workspace);
  const around = foldersFrom(top)
    .filter((folder) => folder !== top && repository !== undefined && isInside(repository, folder))
    .reverse()
    .flatMap((folder) => rulesIn(folder, (name) => workspace.kind(join(folder, name)) === 'file'));
  // A folder that is named is walked, even if the rules around it leave it out.
  const kept = around.filter((rules) => !isIgnored([rules], withSeparator(top), () => false));
  visit(top, kept, repository);
}

function rulesOf(folder: string, text: string, ofGit: boolean): Rules {
  const patterns = ignore({ ignoreCase: false, allowRelativePaths: true }).add(
    text.replace(/^\uFEFF/, ''),
  );
  return { prefix: withSeparator(folder), patterns, ofGit };
}

/** The first rule that speaks of a path decides. Git is asked only about what it would leave out. */
function isIgnored(all: readonly Rules[], path: string, isTracked: () => boolean): boolean {
  for (const { prefix, patterns, ofGit } of all) {
    if (!path.startsWith(prefix) || path === prefix) continue;
    const { ignored, unignored } = patterns.test(path.slice(prefix.length));
    if (unignored) return false;
    if (ignored && !(ofGit && isTracked())) return true;
  }
  return false;
}

function withSeparator(folder: string): string {
  return folder.endsWith(sep) ? folder : folder + sep;
}
