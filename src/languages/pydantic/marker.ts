import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fingerprint } from './patch/fingerprint.js';

/** The class that carries out a fix in the user's project. Its source is inline_headers.py. */
export const MARKER_CLASS = 'InlineHeaders';

/** What the reader calls the marker's module, wherever a project keeps it. */
export const MARKER_MODULE = 'mcp_header_fix';

export const MARKER = `${MARKER_MODULE}.${MARKER_CLASS}`;

let source: string | undefined;

export function markerSource(): string {
  const asset = (): string => createRequire(import.meta.url).resolve('#assets/inline_headers.py');
  return (source ??= readFileSync(asset(), 'utf8'));
}

/** The fingerprints of what earlier releases wrote. They lack `add=`, and fill in `optional=` less well. */
const EARLIER = ['cd832a25483221d9fb6ed4244949ce7e705243b029e8e16266bfeda81cd654f3'];

let current: string | undefined;

/** Which marker a file holds, whatever its formatting. An edited one may do anything. */
export function markerIn(text: string): 'current' | 'earlier' | 'edited' | undefined {
  if (!text.includes(`class ${MARKER_CLASS}`)) return undefined;
  const found = fingerprint(text);
  if (found === (current ??= fingerprint(markerSource()))) return 'current';
  if (EARLIER.includes(found)) return 'earlier';
  return text.includes('__get_pydantic_json_schema__') ? 'edited' : undefined;
}

export function isMarkerFile(text: string): boolean {
  const found = markerIn(text);
  return found === 'current' || found === 'earlier';
}
