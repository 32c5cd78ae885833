import { createRequire } from 'node:module';
import { memoize } from '../../../memo.js';
import { ancestors } from '../project/config.js';
import type { Project } from '../project/project.js';
import type { Library, Registry } from './model.js';

const ours = createRequire(import.meta.url);

/** The file of a package that the project has installed. Its own source is never a match. */
const installedFile = memoize((request: string): string | undefined => {
  const [specifier, from] = request.split('\0') as [string, string];
  try {
    const file = createRequire(from).resolve(specifier);
    return ancestors(file).some((folder) => folder.endsWith('node_modules')) ? file : undefined;
  } catch {
    return undefined;
  }
});

const libraryAt = memoize((file: string): Library => {
  const api = ours(file) as Library['api'];
  const registry = api.globalRegistry as Registry | undefined;
  const { major, minor, patch } = ((api.core as Library['api'] | undefined)?.version ??
    api.version ??
    {}) as Record<string, number>;
  return {
    api,
    registry,
    style: !registry ? 'v3' : 'ZodMiniType' in api ? 'mini' : 'classic',
    version: major ? `${major}.${minor}.${patch}` : '3',
  };
});

/** The project's own zod, since what it emits changes between minor versions, or else ours. */
export function loadZod(specifier: string, from: string, project: Project): Library {
  const installed = installedFile(`${specifier}\0${from}`);
  if (installed) return libraryAt(installed);
  const isThree = specifier === 'zod' && /^\D*3\b[^|]*$/.test(project.declared('zod', from) ?? '');
  return libraryAt(isThree ? 'zod/v3' : specifier);
}

export interface ZodToJsonSchema {
  readonly zodToJsonSchema: (schema: unknown, options?: unknown) => unknown;
  readonly jsonDescription: unknown;
  readonly ignoreOverride: unknown;
}

export function loadZodToJsonSchema(from: string): ZodToJsonSchema {
  return ours(
    installedFile(`zod-to-json-schema\0${from}`) ?? 'zod-to-json-schema',
  ) as ZodToJsonSchema;
}
