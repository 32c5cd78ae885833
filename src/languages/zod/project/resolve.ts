import { isBuiltin } from 'node:module';
import { dirname, extname, join, relative, resolve, sep } from 'node:path';
import { own } from '../../../analyze/schema.js';
import { memoize } from '../../../memo.js';
import { isInside } from '../../../project/top.js';
import type { Workspace } from '../../language.js';
import { firstOf, manifestIn, stringsOf } from './config.js';
import {
  behindLinks,
  createPackageFinder,
  isInNodeModules,
  isPath,
  mappedTargets,
  needsOf,
  splitSpecifier,
} from './packages.js';
import { openTsconfigs, type Tsconfig, type Tsconfigs } from './tsconfig.js';

export type Target =
  /** A module to evaluate. */
  | { readonly kind: 'source'; readonly file: string }
  /** An installed package out of which no annotation comes, with the module that is meant. */
  | {
      readonly kind: 'package';
      readonly name: string;
      readonly folder: string;
      readonly file: string | undefined;
      /** Whether it depends on an MCP SDK, and so may register tools. */
      readonly servesMcp: boolean;
      /** Whether it cannot do without zod, and so may build schemas. */
      readonly usesZod: boolean;
    }
  /** Node's own modules, zod, TypeBox and the MCP SDKs, which annotate nothing by themselves. */
  | { readonly kind: 'platform' }
  | { readonly kind: 'missing' };

export type Loader = 'import' | 'require';

export interface Resolver {
  readonly resolve: (specifier: string, from: string, loader?: Loader) => Target;
  readonly tsconfigs: Tsconfigs;
}

/** What decides where a specifier leads, apart from the importer's folder. */
interface Importer {
  readonly isTyped: boolean;
  readonly loader: Loader;
  readonly tsconfig: Tsconfig | undefined;
}

const TYPED = ['.ts', '.tsx', '.mts', '.cts'];
const UNTYPED = ['.js', '.jsx', '.mjs', '.cjs'];
/** The sources that TypeScript compiles to a file with each extension. */
const COMPILED_FROM: Readonly<Record<string, readonly string[]>> = {
  '.js': ['.ts', '.tsx'],
  '.jsx': ['.tsx', '.ts'],
  '.mjs': ['.mts'],
  '.cjs': ['.cts'],
};
const DECLARATIONS = /\.d\.[cm]?ts$/;
/** Tried where Node's own conditions lead nowhere, as in a package that only a bundler loads. */
const OTHER_CONDITIONS = 'source development import require module bun deno workerd worker types';
const PLATFORM =
  /^(?:zod(?:-to-json-schema)?|(?:@sinclair\/)?typebox|fastmcp|mcp-header-fix)(?:\/|$)|^(?:node|bun|cloudflare):/;
/** The official packages, in their own repository too. Others of that scope are servers like any. */
const OFFICIAL =
  /^@modelcontextprotocol\/(?:sdk|client|server(?:-legacy)?|core(?:-internal)?|ext-apps|node|express|fastify|hono)(?:\/|$)/;
const SDK = /^(?:@modelcontextprotocol\/|fastmcp$)/;
const BUILD_FOLDER = /^(?:dist|build|lib|out)[\\/](?:(?:esm?|cjs|mjs|types|src)[\\/])?/;
const MISSING: Target = { kind: 'missing' };

export function isSource(file: string): boolean {
  const extension = extname(file).toLowerCase();
  return TYPED.includes(extension) || UNTYPED.includes(extension);
}

/** Deno writes `npm:zod@4/mini` where Node writes `zod/mini`. */
export function plainSpecifier(specifier: string): string {
  return specifier.replace(/^npm:(@?[^@]+)(?:@[^/]*)?/, '$1');
}

/** Resolves imports as TypeScript does in its files and Node in all others, to code and never to types. */
export function createResolver(inputs: ReadonlySet<string>, workspace: Workspace): Resolver {
  const findPackage = createPackageFinder(inputs, workspace);
  const tsconfigs = openTsconfigs(workspace, findPackage);
  /** The nearest folder with a manifest. */
  const scopeOf: (folder: string) => string = memoize((folder: string) =>
    manifestIn(folder, workspace) || dirname(folder) === folder ? folder : scopeOf(dirname(folder)),
  );

  function existing(file: string): string | undefined {
    if (DECLARATIONS.test(file)) return undefined;
    if (inputs.has(file)) return file;
    if (workspace.kind(file) !== 'file') return undefined;
    return isInNodeModules(file) ? file : behindLinks(file, workspace);
  }

  function findModule(path: string, isTyped: boolean): string | undefined {
    const file = firstOf(spellings(path, isTyped), existing);
    if (file !== undefined || workspace.kind(path) !== 'folder') return file;
    const mains = [...stringsOf(manifestIn(path, workspace)?.main), '.'].flatMap((main) => [
      ...(main === '.' ? [] : [join(path, main)]),
      join(path, main, 'index'),
    ]);
    return firstOf(mains, (main) => firstOf(spellings(main, isTyped), existing));
  }

  /** A package of this repository is read from its source, whether or not it was built. */
  function findInPackage(home: string, target: string, isTyped: boolean): string | undefined {
    const path = join(home, target);
    if (isInNodeModules(path)) return findModule(path, false);
    const stem = path.replace(/(?:\.d)?\.[cm]?[jt]s$/, '');
    const compiled = ['tsconfig.build.json', 'tsconfig.json'].flatMap((name) => {
      const { outDir, rootDir } = tsconfigs.at(join(home, name)) ?? {};
      if (outDir === undefined || !isInside(outDir, stem)) return [];
      const roots = rootDir === undefined ? [join(home, 'src'), home] : [rootDir];
      return roots.map((root) => join(root, relative(outDir, stem)));
    });
    const bundled = BUILD_FOLDER.test(relative(home, stem))
      ? [join(home, relative(home, stem).replace(BUILD_FOLDER, `src${sep}`))]
      : [];
    return (
      firstOf([...compiled, ...bundled], (source) => findModule(source, true)) ??
      findModule(path, isTyped)
    );
  }

  function resolveInPackage(home: string, subpath: string, importer: Importer): Target {
    const manifest = manifestIn(home, workspace);
    const conditions = ['node', importer.loader, ...(importer.tsconfig?.conditions ?? [])];
    const mains = stringsOf([manifest?.source, manifest?.main, manifest?.module, 'src', '.']);
    const unmapped = subpath === '' ? mains : [subpath, `src/${subpath}`];
    const targets = [
      ...mappedTargets(manifest, subpath, conditions),
      ...mappedTargets(manifest, subpath, OTHER_CONDITIONS.split(' ')),
    ];
    const [first] = targets;
    // Only `imports` can lead to another package.
    if (first !== undefined && !isPath(first) && !first.startsWith('#'))
      return resolveBare(first, home, importer);
    const published =
      subpath === '' ? stringsOf([manifest?.main, '.', manifest?.module]) : [subpath];
    return source(
      firstOf([...targets, ...(isInNodeModules(home) ? published : unmapped)], (target) =>
        findInPackage(home, target, importer.isTyped),
      ),
    );
  }

  function resolveBare(specifier: string, scope: string, importer: Importer): Target {
    if (isBuiltin(specifier) || PLATFORM.test(specifier) || OFFICIAL.test(specifier))
      return { kind: 'platform' };
    const aliased = firstOf(importer.tsconfig?.aliases(specifier) ?? [], (path) =>
      findModule(resolve(path), importer.isTyped),
    );
    // `"*": ["node_modules/*"]` leads to packages, which are found as such below.
    if (aliased !== undefined && !isInNodeModules(aliased)) return source(aliased);
    if (specifier.startsWith('#')) return resolveInPackage(scopeOf(scope), specifier, importer);

    const [name, subpath] = splitSpecifier(specifier);
    const manifest = manifestIn(scopeOf(scope), workspace);
    const isSelf = manifest?.name === name && manifest.exports !== undefined;
    const folder = isSelf ? scopeOf(scope) : findPackage(name, scope);
    if (folder === undefined) return source(aliased);
    if (isSelf || !isInNodeModules(folder)) return resolveInPackage(folder, subpath, importer);
    // Most packages that a repository imports are never looked into.
    const entry = memoize((path: string) => resolveInPackage(folder, path, importer));
    return {
      kind: 'package',
      name,
      folder,
      get file() {
        return moduleOf(entry(subpath));
      },
      get servesMcp() {
        return needsOf(manifestIn(folder, workspace)).some((one) => SDK.test(one));
      },
      get usesZod() {
        const found = manifestIn(folder, workspace);
        return needsOf(found).includes('zod') && !own(found?.peerDependenciesMeta, 'zod');
      },
    };
  }

  function resolvePath(path: string, from: string): Target {
    const isTyped = TYPED.includes(extname(from));
    const file = findModule(path, isTyped);
    if (file !== undefined) return source(file);
    const roots = tsconfigs.of(from)?.rootDirs ?? [];
    const root = roots.findLast((one) => isInside(one, path));
    if (root === undefined) return MISSING;
    return source(firstOf(roots, (one) => findModule(join(one, relative(root, path)), isTyped)));
  }

  /** Folders that have no packages of their own all resolve a name as the one above them does. */
  const startOf: (folder: string) => string = memoize((folder: string) =>
    folder === scopeOf(folder) || workspace.kind(join(folder, 'node_modules'))
      ? folder
      : startOf(dirname(folder)),
  );
  const resolved = new Map<string, Target>();

  return {
    tsconfigs,
    resolve(specifier, from, loader = from.endsWith('.cts') ? 'require' : 'import') {
      const folder = dirname(from);
      if (isPath(specifier)) return resolvePath(resolve(folder, specifier), from);
      const isTyped = TYPED.includes(extname(from));
      const tsconfig = isInNodeModules(from) ? undefined : tsconfigs.of(from);
      const scope = startOf(folder);
      const key = `${specifier}\0${scope}\0${tsconfig?.file}\0${loader}\0${isTyped}`;
      if (!resolved.has(key))
        resolved.set(
          key,
          resolveBare(plainSpecifier(specifier), scope, { isTyped, loader, tsconfig }),
        );
      return resolved.get(key)!;
    },
  };
}

export function moduleOf(target: Target): string | undefined {
  return 'file' in target ? target.file : undefined;
}

function source(file: string | undefined): Target {
  return file === undefined ? MISSING : { kind: 'source', file };
}

/**
 * The files that a path may stand for, the best first. `./a.js` is a.ts before a.js in a TypeScript
 * file, and a.js before a.ts in a JavaScript file.
 */
function spellings(path: string, isTyped: boolean): string[] {
  const extension = extname(path);
  if (extension === '.json' || TYPED.includes(extension)) return [path];
  const sources = COMPILED_FROM[extension]?.map((one) => path.slice(0, -extension.length) + one);
  if (sources) return isTyped ? [...sources, path] : [path, ...sources];
  const extensions = isTyped ? [...TYPED, ...UNTYPED, '.json'] : [...UNTYPED, '.json', ...TYPED];
  return extensions.map((one) => path + one);
}
