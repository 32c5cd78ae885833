import { describeFailure, statusLine } from './failure.js';
import type { HttpServer } from './server.js';

/** What a browser makes of the server's answer to its question before a call. */
export type Preflight =
  | { readonly kind: 'allowed' }
  /** No page of that origin may call at all. */
  | { readonly kind: 'closed'; readonly cause: string }
  | {
      readonly kind: 'lacking';
      readonly names: readonly string[];
      /** The server lists a pattern such as `Mcp-Param-*`, which CORS takes for a name. */
      readonly hasPattern: boolean;
    };

/** Every call of 2026-07-28 has these too. */
const STANDARD = ['Content-Type', 'MCP-Protocol-Version', 'Mcp-Method', 'Mcp-Name'];

/** Asks as a browser does for a page at `origin`: with no credentials, and following no redirect. */
export async function preflight(
  server: HttpServer,
  origin: string,
  headers: readonly string[],
): Promise<Preflight> {
  const names = [...STANDARD, ...server.headers.keys(), ...headers].filter(
    (name) => name !== 'cookie',
  );
  const asked = [...new Set(names.map((name) => name.toLowerCase()))].sort();
  let response: Response;
  try {
    response = await fetch(server.url, {
      method: 'OPTIONS',
      redirect: 'manual',
      signal: AbortSignal.timeout(server.timeout * 1000),
      headers: {
        origin,
        'access-control-request-method': 'POST',
        'access-control-request-headers': asked.join(','),
      },
    });
    await response.body?.cancel();
  } catch (error) {
    return { kind: 'closed', cause: describeFailure(error, server).replace(/\.$/, '') };
  }

  const allowed = (response.headers.get('access-control-allow-headers') ?? '')
    .toLowerCase()
    .split(/\s*,\s*/);
  // The wildcard stands for every name but this one.
  const allows = (name: string): boolean =>
    allowed.includes(name) || (allowed.includes('*') && name !== 'authorization');
  const lacking = names.filter((name) => !allows(name.toLowerCase()));
  const hasPattern = allowed.some((name) => /.\*$/.test(name));

  if (!['*', origin].includes(response.headers.get('access-control-allow-origin') ?? '')) {
    const cause = `${statusLine(response.status)}, with no Access-Control-Allow-Origin for it`;
    return { kind: 'closed', cause };
  }
  // Some servers give an error status for the names that they do not allow.
  if (lacking.length > 0) return { kind: 'lacking', names: lacking, hasPattern };
  return response.ok ? { kind: 'allowed' } : { kind: 'closed', cause: statusLine(response.status) };
}
