import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { memoize } from '../memo.js';
import { InputError, type Workspace } from '../languages/language.js';
import { createCache } from '../run/workspace.js';
import { causeOf } from './cause.js';
import { decode, encodingOf, type Encoding } from './encoding.js';
import { topOf } from './top.js';
import { walk } from './walk.js';

export const MAX_BYTES = 400 * 2 ** 20;
export const TOO_LARGE = `It is larger than ${MAX_BYTES / 2 ** 20} MB, which is the limit.`;

/** The files on disk. Each is read once, so that a run sees one version of it. */
export interface Disk extends Workspace {
  /** Takes in an input that is not a file, under a name that no file has. */
  add(name: string, bytes: Buffer): void;
  /** The bytes that a file had when it was read. */
  bytes(file: string): Buffer | undefined;
  encoding(file: string): Encoding;
}

export function openDisk(root: string, cached = createCache()): Disk {
  const loaded = new Map<string, Buffer | undefined>();
  const texts = new Map<string, string | undefined>();

  const bytes = (file: string): Buffer | undefined => {
    if (!loaded.has(file)) loaded.set(file, load(file));
    return loaded.get(file);
  };
  const filesUnder = memoize((top: string) => {
    const files: string[] = [];
    const onFile = (file: string): void => void files.push(file);
    walk(top, { workspace: disk, exclude: [], wants: () => true, onFile, onError() {} });
    return files;
  });
  const disk: Disk = {
    root,
    cached,
    kind: memoize(kindOf),
    list: memoize((folder: string) => orElse(() => readdirSync(folder).sort(), [])),
    real: memoize((path: string) => orElse(() => realpathSync.native(path), path)),
    variable: (name) => process.env[name],
    projectFiles: (file) => filesUnder(topOf(file, disk)),
    bytes,
    add: (name, content) => void loaded.set(name, content),
    encoding: (file) => encodingOf(bytes(file) ?? new Uint8Array()),
    read(file) {
      if (!texts.has(file)) texts.set(file, textOf(bytes(file), file));
      return texts.get(file);
    },
    peek: (file) => texts.get(file) ?? glance(file),
  };
  return disk;
}

function kindOf(path: string): 'file' | 'folder' | undefined {
  const stats = orElse(() => statSync(path, { throwIfNoEntry: false }), undefined);
  if (stats?.isDirectory()) return 'folder';
  return stats?.isFile() ? 'file' : undefined;
}

function orElse<T>(ask: () => T, fallback: T): T {
  try {
    return ask();
  } catch {
    return fallback;
  }
}

/** A walk does this to every file, so it takes Node's quickest way to a string. */
function glance(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MAX_BYTES) return '';
    const text = readFileSync(file, 'utf8');
    // That is how the mark of UTF-16 reads.
    return text.startsWith('\uFFFD') ? decode(readFileSync(file), false) : text;
  } catch {
    return '';
  }
}

function load(file: string): Buffer | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats || stats.isDirectory()) return undefined;
    if (stats.size <= MAX_BYTES) return readFileSync(file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined;
    throw new InputError(`It cannot be read: ${causeOf(error)}.`, file);
  }
  throw new InputError(TOO_LARGE, file);
}

function textOf(bytes: Buffer | undefined, file: string): string | undefined {
  try {
    return bytes && decode(bytes, true);
  } catch {
    const encoding = encodingOf(bytes ?? new Uint8Array()).toUpperCase();
    throw new InputError(`It has bytes that are not valid ${encoding}. Save it as UTF-8.`, file);
  }
}
