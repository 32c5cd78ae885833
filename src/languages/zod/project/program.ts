import { dirname, join, normalize } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Workspace } from '../../language.js';
import { carriedZod } from '../builders/library.js';
import { morph, ts, type TS } from '../syntax.js';
import { behindLinks, installedFolder, isInNodeModules, isPath } from './packages.js';
import type { Resolver } from './resolve.js';
import { isBefore, versionOf } from './versions.js';

type Resolution = TS.ResolvedModuleWithFailedLookupLocations;

/** Where a ts-morph project keeps the compiler's own declarations, which are on no disk. */
const LIBS = '/node_modules/typescript/lib';
const libs = new morph.Project({ useInMemoryFileSystem: true }).getModuleResolutionHost();

const OUR_FILE = fileURLToPath(import.meta.url);

/** For source that no tsconfig.json covers. */
const DEFAULTS: TS.CompilerOptions = {
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.Preserve,
  jsx: ts.JsxEmit.Preserve,
  allowImportingTsExtensions: true,
};

/** The options that the project's compiler checks `file` under. */
export function compilerOptions(
  tsconfig: string | undefined,
  file: string,
  workspace: Workspace,
): TS.CompilerOptions {
  const stated =
    tsconfig === undefined
      ? undefined
      : ts.getParsedCommandLineOfConfigFile(tsconfig, undefined, {
          ...filesOf(workspace),
          useCaseSensitiveFileNames: true,
          readDirectory: () => [],
          onUnRecoverableConfigFileDiagnostic() {},
        })?.options;
  const version = versionOf('typescript', file, workspace);
  // Before TypeScript 6, a configuration that did not ask for `strict` did not get it.
  const isLax = stated !== undefined && (version === undefined || isBefore(version, '6.0.0-0'));
  return { strict: !isLax, types: ['node'], ...(stated ?? DEFAULTS), skipLibCheck: true };
}

/**
 * A program over the workspace. ts-morph's own `Program` cannot serve: it reads every file as
 * CommonJS under `nodenext`, and parses the same declarations again for each configuration.
 */
export function createProgram(
  roots: readonly string[],
  options: TS.CompilerOptions,
  resolver: Resolver,
  workspace: Workspace,
): TS.Program {
  const files = filesOf(workspace);
  const cache = ts.createModuleResolutionCache(workspace.root, (name) => name, options);

  function resolveModule(specifier: string, from: string, mode: TS.ResolutionMode): Resolution {
    const resolve = (name: string, importer: string): Resolution =>
      ts.resolveModuleName(name, importer, options, files, cache, undefined, mode);
    if (isPath(specifier) || isInNodeModules(normalize(from))) return resolve(specifier, from);
    // A package of the repository is checked as it will be built, and not as it last was.
    const target = resolver.resolve(specifier, normalize(from));
    if (target.kind === 'source' && /\.[cm]?tsx?$/.test(target.file))
      return resolve(target.file.replace(/\.([cm]?)tsx?$/, '.$1js'), from);
    // Where zod is not installed, every schema would be `any`, and every edit would pass.
    const lacksZod =
      /^zod(?:\/|$)/.test(specifier) &&
      !installedFolder('zod', dirname(normalize(from)), workspace);
    return lacksZod
      ? resolve(carriedZod(specifier, normalize(from), workspace), OUR_FILE)
      : resolve(specifier, from);
  }

  const host: TS.CompilerHost = {
    ...files,
    getSourceFile(name, given) {
      const text = files.readFile(name);
      if (text === undefined) return undefined;
      const how = {
        ...(typeof given === 'object' ? given : { languageVersion: given }),
        // Comments hold types only in JavaScript, and are most of a library's declarations.
        jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
      };
      const purpose = `compiled ${how.languageVersion} ${how.impliedNodeFormat} ${options.moduleDetection}`;
      return workspace.cached(purpose, normalize(name), text, () =>
        ts.createSourceFile(name, text, how),
      );
    },
    resolveModuleNameLiterals: (literals, from, _reference, _options, source) =>
      literals.map((literal) =>
        resolveModule(literal.text, from, ts.getModeForUsageLocation(source, literal, options)),
      ),
    getModuleResolutionCache: () => cache,
    getDefaultLibLocation: () => LIBS,
    getDefaultLibFileName: () => `${LIBS}/${ts.getDefaultLibFileName(options)}`,
    getCanonicalFileName: (name) => name,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => '\n',
    writeFile() {},
  };
  return ts.createProgram(roots, options, host);
}

function filesOf(
  workspace: Workspace,
): Required<Omit<TS.ModuleResolutionHost, 'trace' | 'useCaseSensitiveFileNames'>> {
  const isFile = (name: string): boolean => workspace.kind(normalize(name)) === 'file';
  return {
    fileExists: isFile,
    readFile(name) {
      if (name.startsWith(LIBS) && libs.fileExists(name)) return libs.readFile(name);
      return isFile(name) ? workspace.peek(normalize(name)) : undefined;
    },
    directoryExists: (name) => workspace.kind(normalize(name)) === 'folder',
    getDirectories: (name) =>
      workspace.list(normalize(name)).filter((one) => workspace.kind(join(name, one)) === 'folder'),
    realpath: (name) => behindLinks(normalize(name), workspace),
    getCurrentDirectory: () => workspace.root,
  };
}
