import { dirname } from 'node:path';
import { parse } from 'jsonc-parser';
import { isObject, type Schema } from '../../../analyze/schema.js';
import type { Workspace } from '../../language.js';

/** The folder and those above it, nearest first. */
export function ancestors(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

/** A package.json or tsconfig.json, as far as it can be understood. */
export function readConfig(file: string, workspace: Workspace): Schema | undefined {
  const config: unknown = parse(workspace.peek(file).replace(/^\uFEFF/, ''));
  return isObject(config) ? config : undefined;
}

/** Applies one entry of a map such as `"@/*": ["src/*"]`. Empty if the pattern does not match. */
export function substitute(pattern: string, targets: readonly string[], name: string): string[] {
  const [head = '', tail] = pattern.split('*');
  if (tail === undefined) return name === pattern ? [...targets] : [];
  if (!name.startsWith(head) || !name.endsWith(tail)) return [];
  const middle = name.slice(head.length, name.length - tail.length);
  return targets.map((target) => target.replaceAll('*', () => middle));
}
