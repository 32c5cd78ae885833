import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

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

export function isMarkerFile(text: string): boolean {
  return text.includes('Written by mcp-header-fix, which knows this file by this line.');
}
