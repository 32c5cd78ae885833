import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { isObject, type Schema } from '../../../analyze/schema.js';
import type { Workspace } from '../../language.js';

/** A package.json, tsconfig.json or lock file, as far as it can be understood. */
export function readConfig(file: string, workspace: Workspace): Schema | undefined {
  if (workspace.kind(file) !== 'file') return undefined;
  const text = workspace.peek(file);
  const config = workspace.cached('config', file, text, () => parseLeniently(text));
  return isObject(config) ? config : undefined;
}

export function manifestIn(folder: string, workspace: Workspace): Schema | undefined {
  return readConfig(join(folder, 'package.json'), workspace);
}

/** Most of these files have no comments, and `JSON.parse` is ten times as fast. */
function parseLeniently(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return parse(text.replace(/^\uFEFF/, ''));
  }
}

/** The strings in a setting that is one string or a list. */
export function stringsOf(setting: unknown): string[] {
  return [setting].flat().filter((item) => typeof item === 'string');
}

export function firstOf<T, R>(items: Iterable<T>, find: (item: T) => R | undefined): R | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}
