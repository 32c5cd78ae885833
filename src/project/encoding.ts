export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** A file is UTF-8 unless its byte-order mark says otherwise, as that of PowerShell's output does. */
export function encodingOf(bytes: Uint8Array): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  return bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
}

/** The mark stays in the text, so that it is written back. With `fatal`, bad bytes throw. */
export function decode(bytes: Uint8Array, fatal: boolean): string {
  return new TextDecoder(encodingOf(bytes), { fatal, ignoreBOM: true }).decode(bytes);
}

export function encode(text: string, encoding: Encoding): Buffer {
  if (encoding === 'utf-8') {
    // Measuring takes as long as encoding, and room that is never written to costs nothing.
    const room = Buffer.allocUnsafe(text.length * 3);
    return room.subarray(0, room.write(text));
  }
  const bytes = Buffer.from(text, 'utf16le');
  return encoding === 'utf-16le' ? bytes : bytes.swap16();
}
