import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../languages/language.js';
import { partsOf } from './bytes.js';
import { causeOf } from './cause.js';
import { holdSignals } from './signals.js';

/** Undefined stands for a file that does not exist. */
export interface Replacement {
  readonly file: string;
  readonly before: Buffer | undefined;
  readonly after: Buffer | undefined;
}

/**
 * Replaces all the files or none, and throws an `InputError` if none. Whatever can run out of
 * space happens beside the files first. Each then changes by one rename.
 */
export function replaceFiles(replacements: readonly Replacement[]): void {
  holdSignals();
  const done: Replacement[] = [];
  let current = '';
  try {
    for (const { file, after } of replacements) {
      current = file;
      if (after) stage(file, after);
    }
    for (const { file, before } of replacements) {
      current = file;
      if (!holds(file, before)) throw new Error('it changed after it was read');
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
  return { file, before: after, after: before };
}

function holds(file: string, bytes: Buffer | undefined): boolean {
  if (!existsSync(file)) return bytes === undefined;
  if (!bytes) return false;
  let at = 0;
  for (const part of partsOf(file, 2 ** 17)) {
    if (!part.equals(bytes.subarray(at, (at += part.length)))) return false;
  }
  return at === bytes.length;
}

/** The file behind any links. Writing there keeps them. */
function realFile(file: string): string {
  return existsSync(file) ? realpathSync(file) : file;
}

function temporary(file: string): string {
  const real = realFile(file);
  return join(dirname(real), `.${basename(real).slice(0, 64)}.${process.pid}.tmp`);
}

function stage(file: string, bytes: Buffer): void {
  const stats = statSync(file, { throwIfNoEntry: false });
  const staged = temporary(file);
  mkdirSync(dirname(staged), { recursive: true });
  const descriptor = openSync(staged, 'wx', stats?.mode);
  try {
    writeFileSync(descriptor, bytes);
    if (stats) {
      keepOwner(descriptor, stats);
      fchmodSync(descriptor, stats.mode);
    }
    // Without this, a power cut after the rename can leave an empty file.
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Only the superuser may give a file away. Others may still keep a group that they are in. */
function keepOwner(descriptor: number, { uid, gid }: Stats): void {
  for (const owner of [uid, -1]) {
    try {
      return fchownSync(descriptor, owner, gid);
    } catch {
      continue;
    }
  }
}
