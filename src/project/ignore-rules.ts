import { isAbsolute, join, resolve, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { isInside, labelOf } from './top.js';

/** Patterns in the syntax of .gitignore, and the folder that they start from. */
export interface Rules {
  readonly prefix: string;
  readonly patterns: Ignore;
  /** They are git's, and so say nothing of a file that it tracks. */
  readonly ofGit: boolean;
}

/**
 * The patterns of `--exclude`. People also give paths, which .gitignore's syntax would never match:
 * `./test`, `../other/test` or a whole one. Outside the working folder, patterns start from `top`.
 */
export function excluding(patterns: readonly string[], top: string, root: string): Rules {
  const base = isInside(root, top) ? root : top;
  const lines = patterns.map((pattern) => {
    const isPath = /^\.\.?[\\/]/.test(pattern) || (isAbsolute(pattern) && isInside(base, pattern));
    return isPath ? `/${labelOf(base, resolve(root, pattern.replaceAll('\\', '/')))}` : pattern;
  });
  return rulesOf(base, lines.join('\n'), false);
}

export function rulesOf(folder: string, text: string, ofGit: boolean): Rules {
  const patterns = ignore({ ignoreCase: false, allowRelativePaths: true }).add(
    text.replace(/^\uFEFF/, ''),
  );
  return { prefix: withSeparator(folder), patterns, ofGit };
}

/** The first rule that speaks of a path decides. Git is asked only about what it would leave out. */
export function isIgnored(all: readonly Rules[], path: string, isTracked: () => boolean): boolean {
  for (const { prefix, patterns, ofGit } of all) {
    if (!path.startsWith(prefix) || path === prefix) continue;
    const { ignored, unignored } = patterns.test(path.slice(prefix.length));
    if (unignored) return false;
    if (ignored && !(ofGit && isTracked())) return true;
  }
  return false;
}

export function withSeparator(folder: string): string {
  return folder.endsWith(sep) ? folder : folder + sep;
}

/**
 * Whether rules would leave out a folder that was named, which is walked all the same. `build/` does
 * that, and for git so do `build/*` and a `*` in the folder itself.
 */
export function hides(rules: Rules, folder: string, project: string): boolean {
  const paths = [withSeparator(folder), ...(rules.ofGit ? [join(folder, 'any name')] : [])];
  return folder !== project && paths.some((path) => isIgnored([rules], path, () => false));
}
