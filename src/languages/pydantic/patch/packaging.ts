import { basename, dirname, join } from 'node:path';
import type { Edit, Workspace } from '../../language.js';
import { indentationOf, insert, newlineOf } from './text.js';

const LIST = /\b(?:py[-_]modules|(?:only-)?include)\s*=\s*\[\s*([^\]]*)\]/g;

/**
 * A project that publishes single modules names each one, and would leave a new one behind.
 *
 *     py-modules = ["server"]  →  py-modules = ["inline_headers", "server"]
 */
export function publishBeside(workspace: Workspace, file: string, module: string): Edit[] {
  const folder = dirname(file);
  const roots = basename(folder) === 'src' ? [folder, dirname(folder)] : [folder];
  const manifests = roots.flatMap((root) =>
    ['pyproject.toml', 'setup.py'].map((name) => join(root, name)),
  );
  const name = basename(file, '.py');
  return manifests.flatMap((manifest) => {
    const source = { file: manifest, text: workspace.read(manifest) ?? '' };
    return [...source.text.matchAll(LIST)].flatMap(({ 0: list, 1: items = '', index }) => {
      const own = items
        .match(/"[^"]*"|'[^']*'/g)
        ?.find((item) => basename(item.slice(1, -1), '.py') === name);
      if (!own) return [];
      const start = index + list.length - items.length - 1;
      const indentation = indentationOf({ source, start, end: start });
      const gap = indentation === undefined ? ' ' : newlineOf(source) + indentation;
      const at = own.lastIndexOf(name);
      return [
        insert(source, start, `${own.slice(0, at)}${module}${own.slice(at + name.length)},${gap}`),
      ];
    });
  });
}
