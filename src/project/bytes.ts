import { closeSync, openSync, readSync } from 'node:fs';

export const MAX_BYTES = 400 * 2 ** 20;
export const TOO_LARGE = `It is larger than ${MAX_BYTES / 2 ** 20} MB, which is the limit.`;

/** A file, a pipe or a device, a part at a time. Each part is good only until the next is asked for. */
export function* partsOf(file: string, size = 2 ** 20): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(size);
  const descriptor = openSync(file, 'r');
  try {
    for (let read; (read = readSync(descriptor, buffer)) > 0;) yield buffer.subarray(0, read);
  } finally {
    closeSync(descriptor);
  }
}

/** All of a pipe or a device, or undefined if it goes on past the limit. */
export function readBounded(file: string): Buffer | undefined {
  const parts: Buffer[] = [];
  let size = 0;
  for (const part of partsOf(file)) {
    if ((size += part.length) > MAX_BYTES) return undefined;
    parts.push(Buffer.from(part));
  }
  return Buffer.concat(parts);
}
