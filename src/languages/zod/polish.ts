import { readFileSync } from 'node:fs';
import { inMemory } from '../../run/workspace.js';
import { basename, dirname } from 'node:path';
import { format, resolveConfig, resolveConfigFile, type Options } from 'prettier';
import { isObject } from '../../analyze/schema.js';
import type { Workspace } from '../language.js';
import { exactData } from './evaluate/containers.js';
import { exportOf } from './evaluate/modules.js';
import { evaluateProgram, guard } from './evaluate/program.js';
import { memoize } from '../../memo.js';
import { readConfig } from './project/config.js';
import { openProject } from './project/project.js';

/** Formats an edited file if it was clean under the project's prettier configuration before. */
export async function keepFormatted(file: string, before: string, after: string): Promise<string> {
  try {
    const options = await optionsFor(file);
    return options && (await isClean(file, before, options)) ? await format(after, options) : after;
  } catch {
    // What prettier cannot configure or parse was not clean under it.
    return after;
  }
}

const cleanTexts = new Map<string, { text: string; isClean: boolean }>();

/** Each candidate edit of a file asks about the same text. */
async function isClean(file: string, text: string, options: Options): Promise<boolean> {
  if (cleanTexts.get(file)?.text !== text) {
    cleanTexts.set(file, { text, isClean: (await format(text, options)) === text });
  }
  return cleanTexts.get(file)!.isClean;
}

/** Prettier would import a configuration that is code or names a package, and any plugins. */
async function optionsFor(file: string): Promise<Options | undefined> {
  const config = await resolveConfigFile(file);
  let options: Options | null | undefined;
  if (config && /\.[cm]?[jt]s$/.test(config)) options = evaluateConfig(config);
  else if (!config || holdsOptions(config)) {
    options = (await resolveConfig(file, { editorconfig: true, ...(config && { config }) })) ?? {};
  }
  return options ? { ...options, plugins: [], filepath: file } : undefined;
}

function holdsOptions(config: string): boolean {
  if (basename(config) === 'package.json')
    return isObject(readConfig(config, disk(config))?.prettier);
  if (basename(config) === 'package.yaml') return false;
  const text = readFileSync(config, 'utf8')
    .replace(/^\s*(?:#|---).*$/gm, '')
    .trim();
  return config.endsWith('.toml') || /^(?:$|\{|\w+:\s|"\w+":\s)/.test(text);
}

const evaluateConfig = memoize((file: string): Options | undefined => {
  const evaluation = evaluateProgram(openProject([{ file, named: true }], disk(file)), () => false);
  const { machine } = evaluation;
  const module = machine.modules.get(file);
  if (!module || module instanceof Error) return undefined;
  const config = guard(evaluation, file, () =>
    exactData(machine, exportOf(machine, module, 'default'), module.source),
  );
  return isObject(config?.data) ? config.data : undefined;
});

function disk(config: string): Workspace {
  const peek = (file: string): string => {
    try {
      return readFileSync(file, 'utf8');
    } catch {
      return '';
    }
  };
  return { ...inMemory(new Map()), root: dirname(config), read: peek, peek };
}
