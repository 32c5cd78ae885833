/** The first revision of the protocol with `Mcp-Param-*` headers. */
export const HEADER_REVISION = '2026-07-28';

/** Revisions are dates, so they compare as text. */
export function sendsHeaders(revision: string): boolean {
  return revision >= HEADER_REVISION;
}
