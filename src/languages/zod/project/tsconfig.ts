import { dirname, join, resolve } from 'node:path';
import { isObject, own } from '../../../analyze/schema.js';
import type { Workspace } from '../../language.js';
import { memoize } from '../../../memo.js';
import { ancestors, readConfig, substitute } from './config.js';

interface Mapping {
  readonly baseUrl?: string;
  readonly paths?: { readonly folder: string; readonly map: Readonly<Record<string, unknown>> };
}

/** For a folder, the paths that its tsconfig.json or jsconfig.json maps a specifier to. */
export function pathAliases(
  workspace: Workspace,
): (folder: string) => (specifier: string) => string[] {
  const configAt = memoize((file: string) => readConfig(file, workspace));

  function mappingOf(file: string, seen: Set<string>): Mapping {
    if (seen.has(file)) return {};
    seen.add(file);
    const config = configAt(file);
    const folder = dirname(file);
    // A solution file holds no options itself, and leaves them to the projects that it references.
    const references = [config?.references].flat().map((reference) => own(reference, 'path'));
    const inherited = [...references, ...[config?.extends].flat()]
      .filter((name) => typeof name === 'string')
      .flatMap((name) => baseFiles(name, folder).find(configAt) ?? [])
      .map((base) => mappingOf(base, seen));
    const baseUrl = own(config?.compilerOptions, 'baseUrl');
    const map = own(config?.compilerOptions, 'paths');
    return Object.assign(
      {},
      ...inherited,
      typeof baseUrl === 'string' && { baseUrl: resolve(folder, baseUrl) },
      isObject(map) && { paths: { folder, map } },
    ) as Mapping;
  }

  return memoize((folder: string) => {
    const file = ancestors(folder)
      .flatMap((above) => [join(above, 'tsconfig.json'), join(above, 'jsconfig.json')])
      .find(configAt);
    const { baseUrl, paths } = file ? mappingOf(file, new Set()) : {};
    const entries = Object.entries(paths?.map ?? {}).sort(
      ([a], [b]) => `${b}*`.indexOf('*') - `${a}*`.indexOf('*'),
    );
    return (specifier) => [
      ...entries
        .flatMap(([pattern, targets]) =>
          substitute(pattern, [targets].flat().map(String), specifier),
        )
        .map((target) => resolve(baseUrl ?? paths!.folder, target)),
      ...(baseUrl ? [resolve(baseUrl, specifier)] : []),
    ];
  });
}

function baseFiles(name: string, folder: string): string[] {
  const bases = name.startsWith('.')
    ? [resolve(folder, name)]
    : ancestors(folder).map((above) => join(above, 'node_modules', name));
  return bases.flatMap((base) => [base, `${base}.json`, join(base, 'tsconfig.json')]);
}
