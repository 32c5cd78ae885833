import { existsSync, readdirSync, statSync, type Dirent } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { InputError, type Workspace } from '../languages/language.js';
import { causeOf } from './cause.js';

const IGNORE_FILES = ['.gitignore', '.mcp-header-fix-ignore'];
const SKIPPED_FOLDERS = new Set([
  'node_modules',
  '.git',
  '.hg',
  '.svn',
  '__pycache__',
  'site-packages',
]);
/** What a virtual environment has at its top, whatever it is called. */
const ENVIRONMENT_MARKS = new Set(['pyvenv.cfg', 'conda-meta']);

/** Patterns in the syntax of .gitignore, and the folder that they start from. */
interface Rules {
  readonly prefix: string;
  readonly patterns: Ignore;
}

export interface Walk {
  readonly workspace: Workspace;
  /** Patterns to leave out, which start from the working folder. */
  readonly exclude: readonly string[];
  readonly wants: (file: string) => boolean;
  readonly onFile: (file: string, linked: boolean) => void;
  readonly onError: (error: InputError) => void;
}

/** Visits the wanted files under `top`, in the order of their names. */
export function walk(top: string, { workspace, exclude, wants, onFile, onError }: Walk): void {
  const rulesIn = (folder: string, has: (name: string) => boolean): Rules[] =>
    IGNORE_FILES.filter(has).map((name) => rulesOf(folder, workspace.peek(join(folder, name))));
  const excluded = exclude.length > 0 ? [rulesOf(workspace.root, exclude.join('\n'))] : [];

  const visit = (folder: string, outer: readonly Rules[]): void => {
    let entries: Dirent[];
    try {
      entries = readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      return onError(new InputError(`It cannot be read: ${causeOf(error)}.`, folder));
    }
    if (folder !== top && entries.some(({ name }) => ENVIRONMENT_MARKS.has(name))) return;
    const rules = [
      ...outer,
      ...rulesIn(folder, (name) => entries.some((entry) => entry.name === name)),
    ];
    const all = [...rules, ...excluded];

    for (const entry of entries) {
      const path = withSeparator(folder) + entry.name;
      if (entry.isDirectory()) {
        if (!SKIPPED_FOLDERS.has(entry.name) && !isIgnored(all, path + sep)) visit(path, rules);
      } else if (wants(path) && !isIgnored(all, path) && (entry.isFile() || isLinkToFile(path))) {
        onFile(path, entry.isSymbolicLink());
      }
    }
  };

  // A folder that is named is walked, even if the rules around it leave it out.
  const around = foldersAbove(top).flatMap((folder) =>
    rulesIn(folder, (name) => existsSync(join(folder, name))),
  );
  visit(
    top,
    around.filter((rules) => !isIgnored([rules], withSeparator(top))),
  );
}

function rulesOf(folder: string, text: string): Rules {
  const patterns = ignore({ ignoreCase: false, allowRelativePaths: true }).add(
    text.replace(/^\uFEFF/, ''),
  );
  return { prefix: withSeparator(folder), patterns };
}

/** The innermost rule that speaks of a path decides. */
function isIgnored(all: readonly Rules[], path: string): boolean {
  for (const { prefix, patterns } of all.toReversed()) {
    if (!path.startsWith(prefix) || path === prefix) continue;
    const { ignored, unignored } = patterns.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The folders from the top of the repository down to the parent of `folder`. None outside one. */
function foldersAbove(folder: string): string[] {
  const above: string[] = [];
  for (let at = folder; !existsSync(join(at, '.git')); above.unshift((at = dirname(at)))) {
    if (dirname(at) === at) return [];
  }
  return above;
}

function isLinkToFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

function withSeparator(folder: string): string {
  return folder.endsWith(sep) ? folder : folder + sep;
}
