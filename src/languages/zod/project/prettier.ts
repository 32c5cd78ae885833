import { basename, dirname, extname, join } from 'node:path';
import ignore from 'ignore';
import JSON5 from 'json5';
import picomatch from 'picomatch';
import type { Options } from 'prettier';
import { parse as parseToml } from 'smol-toml';
import { isObject, own, type Schema } from '../../../analyze/schema.js';
import { memoize, memoizeWeakly } from '../../../memo.js';
import { foldersFrom, labelOf } from '../../../project/top.js';
import type { Workspace } from '../../language.js';
import { evaluateDefaultExport } from '../evaluate/config.js';
import { firstOf, readConfig, stringsOf } from './config.js';
import { editorconfigOptions } from './editorconfig.js';
import { openProject } from './project.js';
import { createResolver, isSource, moduleOf } from './resolve.js';
import { isBefore, versionOf } from './versions.js';
import { readYaml } from './yaml.js';

/** In the order in which prettier looks for them. */
const CONFIG_FILES = [
  'package.json',
  'package.yaml',
  ...['', '.json', '.yml', '.yaml', '.json5'].map((extension) => `.prettierrc${extension}`),
  ...['js', 'ts', 'mjs', 'mts', 'cjs', 'cts'].flatMap((extension) => [
    `.prettierrc.${extension}`,
    `prettier.config.${extension}`,
  ]),
  '.prettierrc.toml',
];

interface Config {
  readonly folder: string;
  readonly settings: Schema;
}

/**
 * The options under which the project's prettier formats a file, or undefined if it leaves the file
 * alone. Prettier's own search would run a configuration that is code or names a module, and any
 * plugins, so the configuration is read here, and code is evaluated like any source.
 */
export function prettierOptions(file: string, workspace: Workspace): Options | undefined {
  const folders = foldersFrom(dirname(file));
  if (folders.some((folder) => isIgnored(file, folder, workspace))) return undefined;
  const config = firstOf(folders, configsIn(workspace));
  const version = versionOf('prettier', file, workspace);
  return {
    ...(version !== undefined && isBefore(version, '3.0.0') && { trailingComma: 'es5' }),
    ...editorconfigOptions(file, workspace),
    ...(config && withOverrides(config, file)),
    plugins: [],
    filepath: file,
  };
}

function isIgnored(file: string, folder: string, workspace: Workspace): boolean {
  const list = join(folder, '.prettierignore');
  if (workspace.kind(list) !== 'file') return false;
  return ignore({ allowRelativePaths: true })
    .add(workspace.peek(list))
    .ignores(labelOf(folder, file));
}

const configsIn = memoizeWeakly((workspace: Workspace) =>
  memoize((folder: string): Config | undefined => {
    const files = CONFIG_FILES.map((name) => join(folder, name));
    for (const file of files.filter((one) => workspace.kind(one) === 'file')) {
      const data = dataIn(file, workspace);
      const isManifest = basename(file).startsWith('package.');
      const stated = isManifest ? own(data, 'prettier') : data;
      if (isManifest && !stated) continue;
      const settings = typeof stated === 'string' ? sharedData(stated, file, workspace) : stated;
      return { folder, settings: isObject(settings) ? settings : {} };
    }
    return undefined;
  }),
);

function sharedData(specifier: string, from: string, workspace: Workspace): unknown {
  const file = moduleOf(createResolver(new Set(), workspace).resolve(specifier, from));
  return file === undefined ? undefined : dataIn(file, workspace);
}

function dataIn(file: string, workspace: Workspace): unknown {
  if (isSource(file)) return evaluateConfig(file, workspace);
  const extension = extname(file);
  if (extension === '.json') return readConfig(file, workspace) ?? readYaml(workspace.peek(file));
  const parse = { '.json5': JSON5.parse, '.toml': parseToml }[extension] ?? readYaml;
  return parse(workspace.peek(file));
}

function evaluateConfig(file: string, workspace: Workspace): unknown {
  const project = openProject([{ file, named: true }], workspace);
  const resolve: typeof project.resolve = (...request) => {
    const target = project.resolve(...request);
    const isShared = target.kind === 'package' && !/^prettier$|plugin/.test(target.name);
    return isShared && target.file !== undefined ? { kind: 'source', file: target.file } : target;
  };
  return evaluateDefaultExport({ ...project, resolve, entries: new Set([file]) }, file);
}

function withOverrides({ folder, settings }: Config, file: string): Options {
  const { overrides, ...options } = settings;
  const path = labelOf(folder, file);
  for (const override of [overrides].flat().filter(isObject)) {
    const excluded = stringsOf(override.excludeFiles);
    const matches = (glob: string): boolean =>
      picomatch.isMatch(path, glob, { dot: true, basename: !glob.includes('/'), ignore: excluded });
    if (stringsOf(override.files).some(matches)) Object.assign(options, override.options);
  }
  return options;
}
