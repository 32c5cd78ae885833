import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fchownSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writevSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../languages/language.js';
import { causeOf } from './cause.js';

/** Undefined stands for a file that does not exist. */
export interface Replacement {
  readonly file: string;
  readonly before: Buffer | undefined;
  readonly after: readonly Buffer[] | undefined;
}

/** The file behind any links. Writing there keeps them. */
export function realFile(file: string): string {
  return existsSync(file) ? realpathSync(file) : file;
}

export function isReadOnly(file: string): boolean {
  if (!existsSync(file)) return false;
  try {
    accessSync(file, constants.W_OK);
  } catch {
    return true;
  }
  // The superuser could write to it, but its mode says what its owner wants.
  return (statSync(file).mode & 0o222) === 0;
}

/**
 * Replaces all the files or none, and throws an `InputError` if none. Whatever can run out of
 * space happens beside the files first. Each then changes by one rename.
 */
export function replaceFiles(replacements: readonly Replacement[]): void {
  const done: Replacement[] = [];
  let current = '';
  try {
    for (const { file, after } of replacements) {
      current = file;
      if (after) stage(temporary(file), after, file);
    }
    for (const { file, before } of replacements) {
      current = file;
      if (before ? !holds(file, before) : existsSync(file))
        throw new Error('it changed after it was read');
    }
    // New files come first, so that a kill between renames leaves no import of a missing file.
    for (const replacement of replacements.toSorted(
      (a, b) => Number(!b.before) - Number(!a.before),
    )) {
      current = replacement.file;
      if (replacement.after) renameSync(temporary(current), realFile(current));
      else rmSync(current);
      done.push(replacement);
    }
  } catch (error) {
    for (const { file } of replacements) if (existsSync(temporary(file))) rmSync(temporary(file));
    if (done.length > 0) replaceFiles(done.map(reversed));
    throw new InputError(`It was not written: ${causeOf(error)}.`, current);
  }
}

export function reversed({ file, before, after }: Replacement): Replacement {
  return { file, before: after && Buffer.concat(after), after: before && [before] };
}

/** Reads a little at a time, since a buffer for a whole catalogue costs more than comparing it. */
function holds(file: string, bytes: Buffer): boolean {
  if (statSync(file, { throwIfNoEntry: false })?.size !== bytes.length) return false;
  const chunk = Buffer.allocUnsafe(Math.min(bytes.length, 2 ** 18));
  const descriptor = openSync(file, 'r');
  try {
    for (let at = 0, read = 0; at < bytes.length; at += read) {
      read = readSync(descriptor, chunk);
      if (read === 0 || !chunk.subarray(0, read).equals(bytes.subarray(at, at + read)))
        return false;
    }
    return true;
  } finally {
    closeSync(descriptor);
  }
}

function temporary(file: string): string {
  const real = realFile(file);
  return join(dirname(real), `.${basename(real).slice(0, 64)}.${process.pid}.tmp`);
}

function stage(staged: string, parts: readonly Buffer[], file: string): void {
  const stats = statSync(file, { throwIfNoEntry: false });
  mkdirSync(dirname(staged), { recursive: true });
  const descriptor = openSync(staged, 'wx', stats?.mode);
  try {
    const written = writevSync(descriptor, parts);
    // A write that stops short does not say why. Writing the rest does.
    if (written < parts.reduce((size, { length }) => size + length, 0))
      writeFileSync(descriptor, Buffer.concat(parts).subarray(written));
    if (stats && process.getuid?.() === 0) fchownSync(descriptor, stats.uid, stats.gid);
    if (stats) fchmodSync(descriptor, stats.mode);
  } finally {
    closeSync(descriptor);
  }
}
