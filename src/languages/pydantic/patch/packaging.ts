import { basename, dirname, join } from 'node:path';
import { foldersFrom, isInside } from '../../../project/top.js';
import type { Edit, Workspace } from '../../language.js';
import type { Source } from '../../literal/tree.js';
import { indentationOf, insert, newlineOf } from './text.js';

const LIST = /\b(?:py[-_]modules|(?:only-)?include)\s*=\s*\[\s*([^\]]*)\]/g;
const COPY = /^((?:COPY|ADD)(?: +--\S+)* +)([^[\r\n\\]+?) +(\S+) *$/gm;
const BRINGS_PYDANTIC = /pydantic|fastapi|sqlmodel|(?<![\w-])(fast)?mcp(?![\w-])|x-mcp-header/i;

/** A project that publishes or deploys single modules names each one, and would leave a new one behind. */
export function publishBeside(workspace: Workspace, file: string, module: string): Edit[] {
  const folder = dirname(file);
  const roots = basename(folder) === 'src' ? [folder, dirname(folder)] : [folder];
  const sourcesOf = (names: RegExp): Source[] =>
    roots
      .flatMap((root) =>
        workspace.list(root).flatMap((name) => (names.test(name) ? join(root, name) : [])),
      )
      .filter((each) => workspace.kind(each) === 'file')
      .map((each) => ({ file: each, text: workspace.read(each) ?? '' }));
  const name = basename(file, '.py');
  return [
    ...sourcesOf(/^(pyproject\.toml|setup\.py)$/).flatMap((each) => listBeside(each, name, module)),
    ...sourcesOf(/^(Docker|Container)file(\.\w+)?$/).flatMap((each) =>
      copyBeside(each, name, module),
    ),
  ];
}

/** `py-modules = ["server"]` gives `py-modules = ["inline_headers", "server"]`. */
function listBeside(source: Source, name: string, module: string): Edit[] {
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
}

/** `COPY server.py /app/` is followed by `COPY inline_headers.py /app/`. */
function copyBeside(source: Source, name: string, module: string): Edit[] {
  return [...source.text.matchAll(COPY)].flatMap(({ 0: line, 1: head, 2: from, 3: to, index }) => {
    const own = from!.split(/ +/).find((each) => basename(each) === `${name}.py`);
    if (!own) return [];
    const [origin, target] = [own, to!].map((path) => path.replace(/[^/]*\.py$/, `${module}.py`));
    return [insert(source, index + line.length, `${newlineOf(source)}${head}${origin} ${target}`)];
  });
}

/**
 * Whether the file is in a package of a monorepo that has no tools and does not depend on Pydantic.
 * An import of it there would break that package's other users.
 */
export function lacksPydantic(
  workspace: Workspace,
  { file, text }: Source,
  toolFiles: readonly string[],
): boolean {
  if (BRINGS_PYDANTIC.test(text)) return false;
  for (const folder of foldersFrom(dirname(file))) {
    const manifests = ['pyproject.toml', 'setup.py', 'setup.cfg']
      .map((name) => join(folder, name))
      .filter((each) => workspace.kind(each) === 'file');
    if (manifests.length === 0) continue;
    return (
      !toolFiles.some((each) => isInside(folder, each)) &&
      !manifests.some((each) => BRINGS_PYDANTIC.test(workspace.peek(each)))
    );
  }
  return false;
}
