import { dirname, join, resolve } from 'node:path';
import { createFilesMatcher, createPathsMatcher } from 'get-tsconfig';
import { isObject, own } from '../../../analyze/schema.js';
import { closure } from '../../../collections.js';
import { memoize } from '../../../memo.js';
import type { Workspace } from '../../language.js';
import { manifestIn, readConfig, stringsOf } from './config.js';
import { isPath, mappedTargets, splitSpecifier, type PackageFinder } from './packages.js';

/** What a tsconfig.json or jsconfig.json says about where imports lead. Its paths are absolute. */
export interface Tsconfig {
  readonly file: string;
  /** The paths that `paths` and `baseUrl` give for a specifier, the best first. */
  readonly aliases: (specifier: string) => string[];
  readonly conditions: readonly string[];
  readonly rootDirs: readonly string[];
  readonly rootDir: string | undefined;
  readonly outDir: string | undefined;
  readonly references: readonly string[];
  readonly includes: (file: string) => boolean;
}

export interface Tsconfigs {
  at(file: string): Tsconfig | undefined;
  /** The configuration that a source file is compiled under. */
  of(file: string): Tsconfig | undefined;
}

/** Each setting with the folder of the file that states it, which its paths start from. */
type Settings = Map<string, { readonly value: unknown; readonly folder: string }>;

/** The compiler could do this, but takes longer to load than most runs last. */
export function openTsconfigs(workspace: Workspace, findPackage: PackageFinder): Tsconfigs {
  const at = memoize((file: string) =>
    readConfig(file, workspace) ? interpret(file, settingsOf(file, [])) : undefined,
  );
  const nearest: (folder: string) => Tsconfig | undefined = memoize(
    (folder: string) =>
      at(join(folder, 'tsconfig.json')) ??
      at(join(folder, 'jsconfig.json')) ??
      (dirname(folder) === folder ? undefined : nearest(dirname(folder))),
  );
  const withReferences = memoize((config: Tsconfig) => [
    ...closure([config], ({ references }) => references.flatMap((file) => at(file) ?? [])),
  ]);
  const of = memoize((file: string) => {
    const config = nearest(dirname(file));
    if (!config || config.references.length === 0) return config;
    // A solution file holds no options itself, and leaves them to the projects that it references.
    return withReferences(config).find(({ includes }) => includes(file)) ?? config;
  });

  function settingsOf(file: string, children: readonly string[]): Settings {
    const config = children.includes(file) ? undefined : readConfig(file, workspace);
    const folder = dirname(file);
    const inherited = stringsOf(config?.extends)
      .flatMap((name) => baseOf(name, folder) ?? [])
      .flatMap((base) => [...settingsOf(base, [...children, file])])
      .filter(([name]) => name !== 'references');
    const stated = { ...config, ...(isObject(config?.compilerOptions) && config.compilerOptions) };
    return new Map([
      ...inherited,
      ...Object.entries(stated).map(([name, value]) => [name, { value, folder }] as const),
    ]);
  }

  /** The file that `extends` names: `./base`, `@acme/tsconfig` or `@acme/tsconfig/node.json`. */
  function baseOf(specifier: string, folder: string): string | undefined {
    const paths = isPath(specifier) ? [resolve(folder, specifier)] : inPackage(specifier, folder);
    return paths
      .flatMap((path) => [path, `${path}.json`, join(path, 'tsconfig.json')])
      .find((file) => workspace.kind(file) === 'file');
  }

  function inPackage(specifier: string, folder: string): string[] {
    const [name, subpath] = splitSpecifier(specifier);
    const home = findPackage(name, folder);
    if (home === undefined) return [];
    const manifest = manifestIn(home, workspace);
    return [
      ...mappedTargets(manifest, subpath, ['node', 'require', 'types']),
      ...(subpath ? [] : stringsOf(manifest?.tsconfig)),
      subpath,
    ].map((path) => join(home, path));
  }

  return { at, of };
}

function interpret(file: string, settings: Settings): Tsconfig {
  const home = dirname(file);
  const absolute = (folder: string, path: string): string =>
    resolve(
      folder,
      path.replace(/^\$\{configDir\}/, () => home),
    );
  const pathsOf = (name: string): string[] => {
    const setting = settings.get(name);
    return setting ? stringsOf(setting.value).map((path) => absolute(setting.folder, path)) : [];
  };

  const [baseUrl] = pathsOf('baseUrl');
  const { value: patterns, folder = home } = settings.get('paths') ?? {};
  const paths = Object.entries(isObject(patterns) ? patterns : {})
    .filter(([pattern]) => hasOneStarAtMost(pattern))
    .map(([pattern, targets]): [string, string[]] => [
      pattern,
      stringsOf(targets)
        .filter(hasOneStarAtMost)
        .map((target) => absolute(baseUrl ?? folder, target)),
    ]);
  const compilerOptions = { ...(baseUrl && { baseUrl }), paths: Object.fromEntries(paths) };

  const lists = ['files', 'include', 'exclude'].filter((name) => settings.has(name));
  const config = Object.fromEntries(lists.map((name) => [name, pathsOf(name)]));
  let matcher: ReturnType<typeof createFilesMatcher> | undefined;
  return {
    file,
    aliases: createPathsMatcher({ path: file, config: { compilerOptions } })!,
    conditions: stringsOf(settings.get('customConditions')?.value),
    rootDirs: pathsOf('rootDirs'),
    rootDir: pathsOf('rootDir')[0],
    outDir: pathsOf('outDir')[0],
    references: stringsOf([settings.get('references')?.value].flat().map((one) => own(one, 'path')))
      .map((path) => resolve(home, path))
      .map((path) => (path.endsWith('.json') ? path : join(path, 'tsconfig.json'))),
    includes(source) {
      matcher ??= createFilesMatcher(
        { path: file, config: { ...config, compilerOptions: { allowJs: true } } },
        true,
      );
      return matcher(source) !== undefined;
    },
  };
}

function hasOneStarAtMost(pattern: string): boolean {
  return pattern.indexOf('*') === pattern.lastIndexOf('*');
}
