import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { parse } from 'smol-toml';
import { isObject, listOf, own, type Schema as Table } from '../../../analyze/schema.js';
import type { Workspace } from '../../language.js';
import { parseSpecifiers } from '../python/versions.js';

/** What a project tells ruff about one file. It is only ever read as data. */
export interface RuffSettings {
  /** The project has settings for ruff, or installs or runs it. */
  readonly isUsed: boolean;
  /** Those that decide the layout. */
  readonly layout: Table;
  /** `[lint]`, with the ignores for this file. */
  readonly lint: Table;
  /** The folders whose modules count as the project's own. */
  readonly roots: readonly string[];
}

/** Before `[lint]` came, its keys stood at the top. These are the ones that stayed there. */
const TOP_LEVEL =
  /^(analyze|builtins|cache-dir|(extend-|force-)?(in|ex)clude|extend|extension|fix(-only)?|format|indent-width|line-length|lint|namespace-packages|output-\w+|(per-file-)?target-version|preview|required-version|respect-gitignore|show-fixes|src|unsafe-fixes)$/;
const LAYOUT = ['line-length', 'indent-width', 'target-version', 'preview', 'format'];
/** The files in which a project names its linters, and gives those other than ruff their width. */
const TOOLING =
  /^(pyproject\.toml|setup\.cfg|tox\.ini|\.flake8|\.?pylintrc|\.pre-commit-config\.yaml|Makefile|[jJ]ustfile|[\w-]*requirements[\w-]*\.txt)$/;

export function ruffSettingsFor(file: string, workspace: Workspace): RuffSettings {
  const tableIn = (path: string): Table => readTable(path, workspace);
  let project: Table | undefined;
  let [isNamed, width]: [boolean, string?] = [false];
  for (let folder = dirname(file); ; folder = dirname(folder)) {
    const names = workspace.list(folder);
    if (names.includes('pyproject.toml')) project ??= tableIn(join(folder, 'pyproject.toml'));
    const tooling = names
      .filter((name) => TOOLING.test(name))
      .map((name) => workspace.peek(join(folder, name)))
      .join('\n');
    isNamed ||= names.includes('.ruff_cache') || /\bruff\b/.test(tooling);
    width ??= /^max[-_]line[-_]length *= *(\d+)/m.exec(tooling)?.[1];
    const found = ['.ruff.toml', 'ruff.toml', 'pyproject.toml']
      .filter((name) => names.includes(name))
      .map((name) => join(folder, name))
      .find((path) => ruffTable(path, tableIn(path)));
    if (!found && dirname(folder) !== folder) continue;

    const table = found ? extended(found, tableIn, new Set()) : {};
    const base = found ? folder : workspace.root;
    const stated = Object.entries(table).filter(([key]) => LAYOUT.includes(key));
    const isUsed = found !== undefined || isNamed;
    return {
      isUsed,
      layout: {
        ...(width && !isUsed && { 'line-length': Number(width) }),
        ...impliedBy(project),
        ...Object.fromEntries(stated),
      },
      lint: forFile(asTable(table.lint), relative(base, file).replaceAll(sep, '/')),
      roots: listOf(table.src ?? ['.', 'src']).map((each) => resolve(base, String(each))),
    };
  }
}

function asTable(value: unknown): Table {
  return isObject(value) ? value : {};
}

/** A file that ruff could not read either says nothing. */
function readTable(path: string, workspace: Workspace): Table {
  const text = workspace.peek(path);
  return workspace.cached('toml', path, text, () => {
    try {
      return structuredClone(parse(text.replace(/^\uFEFF/, '')));
    } catch {
      return {};
    }
  });
}

function ruffTable(path: string, table: Table): unknown {
  return basename(path) === 'pyproject.toml' ? own(table.tool, 'ruff') : table;
}

/** The settings in `path`, on top of those that it extends. */
function extended(path: string, tableIn: (path: string) => Table, seen: Set<string>): Table {
  const table = asTable(ruffTable(path, tableIn(path)));
  const old = Object.entries(table).filter(([key]) => !TOP_LEVEL.test(key));
  const settings = { ...table, lint: { ...Object.fromEntries(old), ...asTable(table.lint) } };
  if (typeof table.extend !== 'string' || seen.size === seen.add(path).size) return settings;
  return merged(extended(resolve(dirname(path), table.extend), tableIn, seen), settings);
}

function merged(base: Table, table: Table): Table {
  const entries = Object.entries(table).map(([key, value]) => {
    const old = own(base, key);
    if (isObject(old) && isObject(value)) return [key, merged(old, value)];
    const addsUp = Array.isArray(old) && /^(extend-|ignore$)/.test(key);
    return [key, addsUp ? [...listOf(old), ...listOf(value)] : value];
  });
  return { ...base, ...Object.fromEntries(entries) };
}

/** What pyproject.toml says outside ruff's own table. ruff formats as black does. */
function impliedBy(project: Table | undefined): Table {
  const width = own(own(project?.tool, 'black'), 'line-length');
  const python = own(project?.project, 'requires-python');
  const minor =
    typeof python === 'string' && /^3\.(\d+)/.exec(parseSpecifiers(python).lowest ?? '');
  return {
    ...(typeof width === 'number' && { 'line-length': width }),
    ...(minor && { 'target-version': `py3${minor[1]}` }),
  };
}

function forFile(lint: Table, path: string): Table {
  const { 'per-file-ignores': first, 'extend-per-file-ignores': more, ...rest } = lint;
  const ignored = [first, more]
    .flatMap((table) => Object.entries(asTable(table)))
    .filter(
      ([glob]) =>
        glob &&
        [path, basename(path)].some((name) =>
          picomatch.isMatch(name, glob, { bash: true, dot: true }),
        ),
    )
    .flatMap(([, codes]) => listOf(codes));
  return { ...rest, ignore: [...listOf(rest.ignore ?? []), ...ignored] };
}
