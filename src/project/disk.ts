import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { memoize } from '../memo.js';
import { InputError, type Workspace } from '../languages/language.js';
import { createCache } from '../run/workspace.js';
import { languageByName } from '../languages/names.js';
import { mayHoldAnnotation } from '../languages/mention.js';
import { MAX_BYTES, partsOf, readBounded, TOO_LARGE } from './bytes.js';
import { causeOf } from './cause.js';
import { decode, encodingOf, type Encoding } from './encoding.js';
import { isInside, projectOf, topOf } from './top.js';
import { isInstalled, walk } from './walk.js';

/** Past this size, a look at a file's start for signs of binary data is worth its cost. */
const LARGE = 2 ** 18;
/** How text starts that has zero bytes between its letters. */
const WIDE = /^[^\0]{0,2}(?:\0{1,3}[^\0]{1,2}){8}/;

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
  const faults = new Map<string, string>();
  const texts = new Map<string, string | undefined>();

  const bytes = (file: string): Buffer | undefined => {
    if (!loaded.has(file)) loaded.set(file, load(file));
    return loaded.get(file);
  };
  const filesUnder = memoize((top: string) => {
    const files: string[] = [];
    const onFile = (file: string): void => void files.push(file);
    walk(top, { workspace: disk, unchecked: true, onFile });
    return files;
  });
  const projectFiles = memoize((file: string) => {
    const top = topOf(file, disk);
    const files = filesUnder(top);
    if (isInstalled(file) || files.includes(file)) return files;
    // A project may lie in a folder that another's repository ignores.
    const own = projectOf(file, disk);
    return isInside(top, own) ? [...new Set([...files, ...filesUnder(own)])] : files;
  });
  const peek = memoize((file: string) => {
    try {
      return glance(file);
    } catch (error) {
      faults.set(file, asInputError(error, file).message);
      return '';
    }
  });
  const disk: Disk = {
    root,
    cached,
    kind: memoize(kindOf),
    list: memoize((folder: string) => orElse(() => readdirSync(folder).sort(), [])),
    real: memoize((path: string) => orElse(() => realpathSync.native(path), path)),
    variable: (name) => process.env[name],
    projectFiles,
    bytes,
    add: (name, content) => void loaded.set(name, content),
    encoding: (file) => encodingOf(bytes(file) ?? new Uint8Array()),
    read(file) {
      if (!texts.has(file)) texts.set(file, textOf(bytes(file), file));
      return texts.get(file);
    },
    peek: (file) => texts.get(file) ?? peek(file),
    fault: (file) => faults.get(file),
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

/**
 * A walk does this to every file, so it takes Node's quickest way to a string. Throws for a file
 * that may hold the annotation and cannot be read.
 */
function glance(file: string): string {
  const stats = orElse(() => statSync(file, { throwIfNoEntry: false }), undefined);
  if (!stats?.isFile() || (stats.size > LARGE && !languageByName(file) && isBinary(file)))
    return '';
  if (stats.size > MAX_BYTES) {
    if (mentionsAnnotation(file)) throw new InputError(TOO_LARGE, file);
    return '';
  }
  const plain = readFileSync(file, 'utf8');
  // That is how the mark of UTF-16 reads.
  const text = plain.startsWith('\uFFFD') ? decode(readFileSync(file), false) : plain;
  if (WIDE.test(text) && mayHoldAnnotation(text.replaceAll('\0', '')))
    throw new InputError(
      'It is in UTF-32, or in UTF-16 with no byte-order mark. Save it as UTF-8.',
      file,
    );
  return text;
}

/** As git tells it: by a zero byte near the start. */
function isBinary(file: string): boolean {
  const [start] = partsOf(file, 8000);
  return start !== undefined && encodingOf(start) === 'utf-8' && start.includes(0);
}

function mentionsAnnotation(file: string): boolean {
  let text = '';
  for (const part of partsOf(file)) {
    text = text.slice(-100) + part.toString('latin1').replaceAll('\0', '');
    if (mayHoldAnnotation(text)) return true;
  }
  return false;
}

function load(file: string): Buffer | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats || stats.isDirectory()) return undefined;
    const bytes = stats.isFile()
      ? stats.size <= MAX_BYTES && readFileSync(file)
      : readBounded(file);
    if (bytes) return bytes;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined;
    throw asInputError(error, file);
  }
  throw new InputError(TOO_LARGE, file);
}

function asInputError(error: unknown, file: string): InputError {
  if (error instanceof InputError) return error;
  return new InputError(`It cannot be read: ${causeOf(error)}.`, file);
}

function textOf(bytes: Buffer | undefined, file: string): string | undefined {
  try {
    return bytes && decode(bytes, true);
  } catch {
    const encoding = encodingOf(bytes ?? new Uint8Array()).toUpperCase();
    throw new InputError(`It has bytes that are not valid ${encoding}. Save it as UTF-8.`, file);
  }
}
