import { dirname, join } from 'node:path';
import type { Modules } from './modules.js';

const DATA = /\.(?:json|ya?ml|toml)$/;
/** The calls that turn a file into dicts. */
export const LOADS_DATA = /\b(?:json|yaml|tomllib)\.(?:safe_|full_)?loads?\(/g;
const PATH = /["']([\w./{}*-]{1,200})["']/g;

export function isData(file: string): boolean {
  return DATA.test(file);
}

/**
 * The data files that a file may load, as far as the strings in its text show.
 *
 * @example
 * json.loads((HERE / "schemas" / f"{name}.json").read_text()) // every schemas/*.json
 */
export function dataFilesOf(modules: Modules, file: string, text: string): string[] {
  if (!text.includes('load') || text.search(LOADS_DATA) < 0) return [];
  const strings = [...new Set(Array.from(text.matchAll(PATH), ([, path]) => path!))];
  const endings = strings.filter(isData).map((path) => path.replace(/.*[/}*]/, ''));
  if (endings.length === 0) return [];
  const paths = new Set(['.', ...strings.map((path) => (isData(path) ? dirname(path) : path))]);
  const folders = [modules.workingFolder, dirname(file), dirname(dirname(file))].flatMap((base) => {
    const names = new Set(['.', '..', ...modules.list(base)]);
    return [...paths].flatMap((path) => (names.has(path.split('/')[0]!) ? join(base, path) : []));
  });
  return [...new Set(folders)].flatMap((folder) =>
    modules
      .list(folder)
      .filter((name) => endings.some((ending) => name.endsWith(ending)))
      .map((name) => join(folder, name)),
  );
}
