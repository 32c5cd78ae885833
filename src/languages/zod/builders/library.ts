import { createRequire } from 'node:module';
import type { Workspace } from '../../language.js';
import type { Project } from '../project/project.js';
import { isBefore, versionOf, ZOD_RELEASES } from '../project/versions.js';
import { memoize } from '../../../memo.js';
import type { Library, Registry } from './model.js';

const ours = createRequire(import.meta.url);

/**
 * A checkout can bring any code under the name of zod, so its own is never loaded. We carry one copy
 * for each run of versions that emit the same, and each serves the versions before the one given.
 */
const COPIES = [
  // `z.discriminatedUnion` gives `anyOf`, and McpServer 2.x sees no metadata.
  ['4.1.13', 'zod-4.1'],
  // A check after `.meta()` loses the metadata.
  ['4.3.0-0', 'zod-4.2'],
  // A nullable is always `anyOf`, and an intersection is never merged.
  ['4.5.0-0', 'zod-4.3'],
] as const;
const FIRST_V4 = '4.0.0-0';
const V3 = 'zod/v3';

/** `zod/mini` of version 4.2.0 is `zod-4.2/mini`. */
function copyOf(specifier: string, version: string): string {
  if (specifier === 'zod/v3' || (specifier === 'zod' && isBefore(version, FIRST_V4))) return V3;
  const copy = COPIES.find(([next]) => isBefore(version, next))?.[1] ?? 'zod';
  return specifier.replace('zod', copy);
}

const libraries = memoize((version: string) =>
  memoize((specifier: string): Library => {
    const copy = copyOf(specifier, version);
    const api = ours(copy) as Library['api'];
    const isThree = isBefore(version, FIRST_V4);
    if (copy === V3)
      return { api, registry: undefined, style: 'v3', version: isThree ? version : '3.25.76' };
    return {
      api,
      registry: api.globalRegistry as Registry,
      style: specifier.endsWith('mini') ? 'mini' : 'classic',
      // zod 3.25 has the first zod 4 under `zod/v4`.
      version: isThree ? '4.0.0' : version,
    };
  }),
);

function zodVersion(from: string, workspace: Workspace): string {
  return versionOf('zod', from, workspace) ?? ZOD_RELEASES.at(-1)!;
}

/** Our copy of zod that behaves as the one which `from` installs, locks or pins. */
export function loadZod(specifier: string, from: string, { workspace }: Project): Library {
  return libraries(zodVersion(from, workspace))(specifier);
}

/** The specifier by which we import that copy. */
export function carriedZod(specifier: string, from: string, workspace: Workspace): string {
  return copyOf(specifier, zodVersion(from, workspace));
}

export interface ZodToJsonSchema {
  readonly zodToJsonSchema: (schema: unknown, options?: unknown) => unknown;
  readonly jsonDescription: unknown;
  readonly ignoreOverride: unknown;
}

export function loadZodToJsonSchema(): ZodToJsonSchema {
  return ours('zod-to-json-schema') as ZodToJsonSchema;
}
