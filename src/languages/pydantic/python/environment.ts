import { basename, delimiter, dirname, join, resolve, sep } from 'node:path';
import { isFilled } from '../../../collections.js';
import { memoize } from '../../../memo.js';
import { foldersFrom } from '../../../project/top.js';
import type { Workspace } from '../../language.js';
import { exactly, parseSpecifiers, type Versions } from './versions.js';

/** What a file runs with, as far as files show it. No interpreter is asked. */
export interface Environment {
  /** The folders that installed modules are imported from, editable installs included. */
  readonly paths: readonly string[];
  /** The packages that an editable install's finder maps, each to its path with no extension. */
  readonly mapped: ReadonlyMap<string, string>;
  /** The entry points that installed distributions offer. */
  entryPoints(): readonly EntryPoint[];
  /** The installed version of a distribution, or else the locked one, or else what is required. */
  versionOf(name: string): Versions;
  /** The Python of the virtual environment, or else of `.python-version`, or else `supported`. */
  python(): Versions;
  /** The Pythons that the project says it runs on. */
  supported(): Versions;
}

/** `name = module:attribute` under `[group]`. */
export interface EntryPoint {
  readonly group: string;
  readonly name: string;
  readonly module: string;
  readonly attributes: readonly string[];
}

const LOCKS = /^(uv\.lock|poetry\.lock|pdm\.lock|pylock(\.\w+)?\.toml|Pipfile\.lock)$/;
const MANIFESTS = /^(pyproject\.toml|requirements[\w.-]*\.(txt|in)|setup\.(cfg|py)|Pipfile)$/;
const USUAL_NAMES = ['.venv', 'venv', 'env', '.env', '.conda', join('.pixi', 'envs', 'default')];
/** The folders in which conda, pixi, hatch, tox and nox keep several environments. */
const HOLDERS = [
  'envs',
  '.envs',
  '.venvs',
  join('.conda', 'envs'),
  join('.pixi', 'envs'),
  '.hatch',
  '.tox',
  '.nox',
];

export function isInstalled(file: string): boolean {
  return /[\\/](?:site|dist)-packages[\\/]/.test(file);
}

/** Gives the environment of the files in a folder. */
export function createEnvironments(workspace: Workspace): (folder: string) => Environment {
  const inFolder = (folder: string, pattern: RegExp): string[] =>
    workspace
      .list(folder)
      .filter((name) => pattern.test(name))
      .map((name) => join(folder, name));

  const sitesIn = memoize((prefix: string): string[] =>
    [
      ...inFolder(prefix, /^lib(64)?$/)
        // Where one is a link to the other, each package would be found twice.
        .filter(
          (folder) =>
            workspace.real(folder) !== join(workspace.real(prefix), 'lib') ||
            basename(folder) === 'lib',
        )
        .flatMap((folder) => inFolder(folder, /^(python|pypy)\d/)),
      join(prefix, 'Lib'),
    ]
      .map((library) => join(library, 'site-packages'))
      .filter((site) => workspace.kind(site) === 'folder'),
  );
  const active = ['VIRTUAL_ENV', 'UV_PROJECT_ENVIRONMENT', 'CONDA_PREFIX'].flatMap((name) => {
    const prefix = workspace.variable(name);
    return prefix ? sitesIn(resolve(workspace.root, prefix)) : [];
  });
  const entryPointsIn = memoize((site: string): EntryPoint[] =>
    inFolder(site, /\.(dist|egg)-info$/).flatMap((record) =>
      parseEntryPoints(workspace.peek(join(record, 'entry_points.txt'))),
    ),
  );
  const extra = (workspace.variable('PYTHONPATH') ?? '')
    .split(delimiter)
    .flatMap((path) => (path ? resolve(workspace.root, path) : []));

  function create(folder: string, own: readonly string[]): Environment {
    // In a repository of several servers, one active environment cannot be right for all.
    const sites = [...new Set([...own, ...active])];
    const texts = memoize((pattern: RegExp): string[] =>
      foldersFrom(folder)
        .flatMap((each) => inFolder(each, pattern))
        .map((file) => workspace.peek(file)),
    );
    const supported = (): Versions =>
      parseSpecifiers(
        firstMatch(
          texts(MANIFESTS),
          /^\s*(?:requires-python|python_requires|python)\s*=\s*["']?([^"'\n]+)/m,
        ) ?? '',
      );
    return {
      paths: [...extra, ...sites.flatMap((site) => [site, ...addedPaths(site)])],
      mapped: new Map(sites.flatMap(mappedPackages)),
      entryPoints: () => sites.flatMap(entryPointsIn),
      versionOf: memoize((name: string) => {
        const spelt = name.replace(/[-_.]/g, '[-_.]');
        const record = new RegExp(`^${spelt}-(\\d[^-]*)(?:-.*)?\\.(?:dist|egg)-info$`, 'i');
        const locked = new RegExp(
          `(?:^name = "${spelt}"\\s+version = "|"${spelt}": \\{[^{}]*?"version": "==)([^"]+)`,
          'im',
        );
        const exact =
          firstMatch(
            sites.flatMap((site) => workspace.list(site)),
            record,
          ) ?? firstMatch(texts(LOCKS), locked);
        if (exact) return exactly(exact);
        const required = new RegExp(
          `(?:^\\s*|["'])${spelt}(?:\\[[^\\]]*\\])?\\s*(?:=\\s*(?:\\{[^}]*version\\s*=\\s*)?"(?=[<>=~^\\d])|\\(?(?=[<>=!~]=|[<>]))([^"';#\\\\\\n]+)`,
          'im',
        );
        return parseSpecifiers(firstMatch(texts(MANIFESTS), required) ?? '');
      }),
      python() {
        const exact =
          firstMatch(sites, /python(\d+\.\d+)t?[\\/]site-packages$/) ??
          firstMatch(
            sites.map((site) => workspace.peek(join(site, '../../pyvenv.cfg'))),
            /^version(?:_info)? = (\d+\.\d+)/m,
          ) ??
          firstMatch(texts(/^\.python-version$/), /^(\d+\.\d+)/m);
        return exact ? exactly(exact) : supported();
      },
      supported,
    };
  }

  /** A line of a `.pth` file that is not code adds a folder to `sys.path`. */
  function addedPaths(site: string): string[] {
    return inFolder(site, /\.(pth|egg-link)$/)
      .flatMap((file) => workspace.peek(file).split('\n'))
      .map((line) => line.trim())
      .filter((line) => line !== '' && !/^(#|\.$|import\s)/.test(line))
      .map((line) => resolve(site, line));
  }

  /** setuptools writes `MAPPING = {'acme': '/src/acme'}`, and hatch `F.map_module('acme', '…')`. */
  function mappedPackages(site: string): [string, string][] {
    return inFolder(site, /^(__editable__.*_finder|_editable_impl_.*)\.py$/)
      .flatMap((file) => workspace.peek(file).match(/^MAPPING\b.*|map_module\(.*/gm) ?? [])
      .flatMap((line) => [...line.matchAll(/['"]([\w.]+)['"][:,] ['"]([^'"]+)['"]/g)])
      .map(([, name = '', path = '']) => [
        name,
        path.replaceAll('\\\\', '\\').replace(/([\\/]__init__)?\.py$/, ''),
      ]);
  }

  /** At the top of a project, an environment is known by its layout, whatever its name. */
  function environmentIn(
    folder: string,
    names: readonly string[],
    isTop: boolean,
  ): string[] | undefined {
    const isThere = (path: string): boolean => names.includes(path.split(sep)[0]!);
    const prefixes = [
      ...USUAL_NAMES.filter(isThere),
      ...names.filter((name) =>
        isTop ? !/\w\.[a-z]+$/.test(name) : /^\.?v?env[\w.-]+$/.test(name),
      ),
    ].map((name) => join(folder, name));
    const held = HOLDERS.filter(isThere).flatMap((name) => inFolder(join(folder, name), /./));
    return prefixes.map(sitesIn).find(isFilled) ?? held.map(sitesIn).find(isFilled);
  }

  const nearest = memoize(
    (folder: string): { sites: readonly string[]; environment: Environment } => {
      const above = dirname(folder) === folder ? undefined : nearest(dirname(folder));
      if (above && isInstalled(join(folder, '_'))) {
        if (isInstalled(folder)) return above;
        return { sites: [folder], environment: create(workspace.root, [folder]) };
      }
      const names = workspace.list(folder);
      const isProject = names.some(
        (name) => MANIFESTS.test(name) || LOCKS.test(name) || name === '.python-version',
      );
      const own = environmentIn(folder, names, isProject || folder === workspace.root);
      if (above && !own && !isProject) return above;
      const sites = own ?? above?.sites ?? [];
      return { sites, environment: create(folder, sites) };
    },
  );
  return (folder) => nearest(folder).environment;
}

function parseEntryPoints(text: string): EntryPoint[] {
  return text.split(/^\[/m).flatMap((section) => {
    const group = section.slice(0, section.indexOf(']'));
    return [...section.matchAll(/^(\S+?) *= *([\w.]+)(?::([\w.]+))?/gm)].map(
      ([, name = '', module = '', path]) => ({
        group,
        name,
        module,
        attributes: path?.split('.') ?? [],
      }),
    );
  });
}

function firstMatch(texts: readonly string[], pattern: RegExp): string | undefined {
  for (const text of texts) {
    const match = pattern.exec(text);
    if (match) return match[1];
  }
  return undefined;
}
