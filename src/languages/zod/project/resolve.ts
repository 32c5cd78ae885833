import { realpathSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, resolve, sep } from 'node:path';
import { isObject, own, type Schema } from '../../../analyze/schema.js';
import type { Workspace } from '../../language.js';
import { memoize } from '../../../memo.js';
import { ancestors, readConfig, substitute } from './config.js';
import { pathAliases } from './tsconfig.js';

export type Target =
  /** Source of the project, which is read and may be patched. */
  | { readonly kind: 'source'; readonly file: string }
  /** An installed package, which is only searched for the annotation's key. */
  | { readonly kind: 'package'; readonly folder: string }
  /** Node's own modules, zod and the MCP SDKs, which annotate nothing by themselves. */
  | { readonly kind: 'platform' }
  | { readonly kind: 'missing' };

export interface Resolver {
  resolve(specifier: string, from: string): Target;
  /** The version range that the nearest manifest which names the package gives it. */
  declared(name: string, from: string): string | undefined;
}

export const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'];

const PLATFORM =
  /^(?:zod(?:-to-json-schema)?|fastmcp|mcp-header-fix)(?:\/|$)|^@modelcontextprotocol\//;
const BUILD_FOLDER = /^(?:\.\/)?(?:dist|build|lib|out)\/(?:(?:esm|cjs|types|src)\/)?/;

/** Deno writes `npm:zod@4/mini` where Node writes `zod/mini`. */
export function plainSpecifier(specifier: string): string {
  return specifier.replace(/^npm:(@?[^@]+)(?:@[^/]*)?/, '$1');
}

/** Resolves imports without the compiler, which takes longer to load than most runs last. */
export function createResolver(known: ReadonlySet<string>, workspace: Workspace): Resolver {
  const isFile = memoize((file: string) => known.has(file) || kindOf(file) === 'file');
  const manifestIn = memoize((folder: string) =>
    readConfig(join(folder, 'package.json'), workspace),
  );
  const aliasesIn = pathAliases(workspace);

  const findSource = memoize((base: string): string | undefined => {
    const stem = base.replace(/(?:\.d)?\.[cm]?[jt]sx?$/, '');
    const typed = base.replace(/\.([cm]?)js(x?)$/, '.$1ts$2');
    const names = [
      ...(stem !== base || base.endsWith('.json') ? [typed, base] : []),
      ...EXTENSIONS.map((extension) => stem + extension),
      ...EXTENSIONS.map((extension) => `${base}${sep}index${extension}`),
    ];
    return names.filter((name) => !name.endsWith('.d.ts')).find(isFile);
  });

  /** A package of this repository is read from its source, whether or not it was built. */
  const findEntry = (folder: string, targets: readonly string[]): string | undefined =>
    firstOf([...targets.map((path) => path.replace(BUILD_FOLDER, 'src/')), ...targets], (path) =>
      findSource(join(folder, path)),
    );

  let siblings: Map<unknown, string> | undefined;
  const findSibling = (name: string): string | undefined => {
    if (!siblings) {
      const folders = new Set([...known].map((file) => dirname(file)));
      const all = [...folders].flatMap(ancestors);
      siblings = new Map(all.map((folder) => [manifestIn(folder)?.name, folder]));
    }
    return siblings.get(name);
  };

  const findInstalled = memoize((path: string) =>
    kindOf(path) === 'folder' ? realpathSync(path) : undefined,
  );

  function resolveBare(specifier: string, folder: string): Target {
    const aliased = firstOf(aliasesIn(folder)(specifier), findSource);
    if (aliased) return source(aliased);
    if (specifier.startsWith('#')) {
      const home = ancestors(folder).find(manifestIn) ?? folder;
      return source(findEntry(home, subpathTargets(manifestIn(home)?.imports, specifier)));
    }
    const name = /^(?:@[^/]+\/)?[^/]*/.exec(specifier)![0];
    const home =
      firstOf(ancestors(folder), (above) => findInstalled(join(above, 'node_modules', name))) ??
      findSibling(name);
    if (!home) return { kind: 'missing' };
    if (home.split(sep).includes('node_modules')) return { kind: 'package', folder: home };
    return source(
      findEntry(home, entryTargets(manifestIn(home), `.${specifier.slice(name.length)}`)),
    );
  }

  return {
    resolve(written, from) {
      if (written.startsWith('.')) return source(findSource(resolve(dirname(from), written)));
      const specifier = plainSpecifier(written);
      if (isBuiltin(specifier) || PLATFORM.test(specifier)) return { kind: 'platform' };
      return resolveBare(specifier, dirname(from));
    },
    declared: (name, from) =>
      firstOf(ancestors(dirname(from)), (folder) =>
        ['dependencies', 'devDependencies', 'peerDependencies']
          .map((field) => own(manifestIn(folder)?.[field], name))
          .find((range) => typeof range === 'string'),
      ),
  };
}

function source(file: string | undefined): Target {
  return file === undefined ? { kind: 'missing' } : { kind: 'source', file };
}

function kindOf(path: string): 'file' | 'folder' | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? 'file' : stats?.isDirectory() ? 'folder' : undefined;
  } catch {
    // A specifier is users' text: it can run through a file, or be too long for a path.
    return undefined;
  }
}

function firstOf<T, R>(items: readonly T[], find: (item: T) => R | undefined): R | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}

function entryTargets(manifest: Schema | undefined, subpath: string): string[] {
  const mapped = subpathTargets(manifest?.exports, subpath);
  if (subpath !== '.') return [...mapped, join('src', subpath), subpath];
  const main = leaves([manifest?.source, manifest?.main]);
  return [...(mapped.length > 0 ? mapped : leaves(manifest?.exports)), ...main, 'src', '.'];
}

/** The files that an `exports` or `imports` map gives for a subpath, under any condition. */
function subpathTargets(map: unknown, subpath: string): string[] {
  if (!isObject(map)) return [];
  return Object.entries(map).flatMap(([pattern, targets]) =>
    substitute(pattern, leaves(targets), subpath),
  );
}

function leaves(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(leaves) : [];
}
