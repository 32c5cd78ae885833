import { dirname, join } from 'node:path';
import lt from 'semver/functions/lt.js';
import valid from 'semver/functions/valid.js';
import maxSatisfying from 'semver/ranges/max-satisfying.js';
import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';

import { own } from '../../../analyze/schema.js';
import { memoize, memoizeWeakly } from '../../../memo.js';
import { foldersFrom, labelOf } from '../../../project/top.js';
import type { Workspace } from '../../language.js';
import { firstOf, manifestIn, readConfig } from './config.js';
import { declarationOf } from './packages.js';
import { readYaml } from './yaml.js';

/** The last release of each minor version that is known here. A range stands for the newest that it allows. */
export const ZOD_RELEASES = [
  '3.25.76',
  '4.0.17',
  '4.1.13',
  '4.2.1',
  '4.3.6',
  '4.4.3',
  '4.5.4',
  '4.6.7',
];

/** A dependency, as a lock file in the folder `top` would name it. */
interface Dependency {
  readonly name: string;
  readonly range: string;
  readonly top: string;
  /** The folder of the manifest that declares it. */
  readonly home: string;
}

export function isBefore(version: string, other: string): boolean {
  return lt(version, other);
}

/** The version of a package that a file gets: the installed one, else the locked one, else its range's. */
export function versionOf(name: string, from: string, workspace: Workspace): string | undefined {
  return versionsIn(workspace)(name)(dirname(from));
}

const versionsIn = memoizeWeakly((workspace: Workspace) =>
  memoize((name: string) => memoize((folder: string) => findVersion(name, folder, workspace))),
);

function findVersion(name: string, folder: string, workspace: Workspace): string | undefined {
  // A lock file is large, and says the same for all the folders of one package.
  const isOwn = ['package.json', 'node_modules'].some((one) => workspace.kind(join(folder, one)));
  if (!isOwn && dirname(folder) !== folder) return versionOf(name, folder, workspace);

  const { range = '', folder: home = folder } = declarationOf(name, folder, workspace) ?? {};
  const folders = foldersFrom(folder);
  const exact = firstOf(folders, (top) => {
    const installed = manifestIn(join(top, 'node_modules', name), workspace)?.version;
    return asVersion(installed) ?? locked({ name, range, top, home }, workspace);
  });
  if (exact !== undefined) return exact;

  const stated = range.startsWith('catalog:')
    ? firstOf(folders, (top) => inCatalog({ name, range, top, home }, workspace))
    : range.replace(/^npm:.+@/, '');
  if (!stated || !validRange(stated)) return undefined;
  const newest = maxSatisfying(name === 'zod' ? ZOD_RELEASES : [], stated);
  return newest ?? minVersion(stated)?.version;
}

function asVersion(text: unknown): string | undefined {
  return (typeof text === 'string' && valid(text)) || undefined;
}

function locked(dependency: Dependency, workspace: Workspace): string | undefined {
  return firstOf([inNpmLock, inPnpmLock, inYarnLock, inBunLock], (find) =>
    asVersion(find(dependency, workspace)),
  );
}

function inNpmLock({ name, top, home }: Dependency, workspace: Workspace): unknown {
  const lock =
    readConfig(join(top, 'npm-shrinkwrap.json'), workspace) ??
    readConfig(join(top, 'package-lock.json'), workspace);
  if (!lock) return undefined;
  const entry = firstOf(foldersFrom(home), (folder) =>
    own(lock.packages, labelOf(top, join(folder, 'node_modules', name))),
  );
  return own(entry ?? own(lock.dependencies, name), 'version');
}

function inBunLock({ name, top, home }: Dependency, workspace: Workspace): unknown {
  const packages = readConfig(join(top, 'bun.lock'), workspace)?.packages;
  const owner = String(manifestIn(home, workspace)?.name);
  const id = own(own(packages, `${owner}/${name}`) ?? own(packages, name), '0');
  return typeof id === 'string' ? id.slice(id.lastIndexOf('@') + 1) : undefined;
}

/** A YAML parser would take a second for a large lock file, whose layout is fixed. */
function inPnpmLock({ name, top, home }: Dependency, workspace: Workspace): unknown {
  const lock = workspace.peek(join(top, 'pnpm-lock.yaml'));
  const importer = `${labelOf(top, home)}:`;
  // Before version 9, the lock file of a single package has no `importers`.
  const section = /^importers:/m.test(lock)
    ? blocksOf(lock, (line) => line === `  ${importer}`)
    : lock;
  const entry = blocksOf(section, (line) => line.replaceAll("'", '').trim() === `${name}:`);
  return /^ +version: ([^\s(]+)/m.exec(entry)?.[1];
}

function inYarnLock({ name, range, top }: Dependency, workspace: Workspace): unknown {
  const wanted = [`${name}@${range}`, `${name}@npm:${range}`];
  const entry = blocksOf(workspace.peek(join(top, 'yarn.lock')), (line) =>
    line
      .replace(/"|:$/g, '')
      .split(', ')
      .some((one) => wanted.includes(one)),
  );
  return /^ {2}version:? "?([^\s"]+)/m.exec(entry)?.[1];
}

/** The lines that are indented below each line that `isHead` picks. */
function blocksOf(text: string, isHead: (line: string) => boolean): string {
  const lines: string[] = [];
  let outer = Infinity;
  for (const line of text.split(/[\r\n]+/)) {
    const indent = line.search(/\S/);
    if (indent > outer) lines.push(line);
    else outer = isHead(line) ? indent : Infinity;
  }
  return lines.join('\n');
}

/** The range behind `catalog:` or `catalog:name`, in pnpm's file or Bun's manifest. */
function inCatalog({ name, range, top }: Dependency, workspace: Workspace): string | undefined {
  const manifest = manifestIn(top, workspace);
  const label = range.slice('catalog:'.length) || 'default';
  const pnpm = readYaml(workspace.peek(join(top, 'pnpm-workspace.yaml')));
  return [pnpm, manifest?.workspaces, manifest]
    .map((holder) => own(own(holder, 'catalogs'), label) ?? own(holder, 'catalog'))
    .map((catalog) => own(catalog, name))
    .find((found) => typeof found === 'string');
}
