import type { Answer, Call } from '../live/call.js';
import type { Preflight } from '../live/preflight.js';

/** Who is at fault, given how the one call with the right headers ended. A sentence or two a line. */
export function describeAnswer({ tool, headers }: Call, answer: Answer): string[] {
  const sent = Object.keys(headers);
  if (answer.kind === 'mismatch') {
    return [
      `The call to ${tool} failed with error -32020: ${answer.message}`,
      ...blame(sent, answer),
    ];
  }
  const own = answer.failure ? [`The tool itself then failed: ${answer.failure}`] : [];
  if (sent.length === 0) {
    return [`The server accepted the call to ${tool}, which needs no Mcp-Param-* header.`, ...own];
  }
  return [
    `The server accepted the call to ${tool} with ${sent.join(', ')}.`,
    ...own,
    'If this call fails with -32020 from your client, that client is not mirroring the arguments ' +
      'into headers, or it has a stale tool list. Upgrade it, and have it list the tools again.',
  ];
}

function blame(
  sent: readonly string[],
  { header, change }: Answer & { kind: 'mismatch' },
): string[] {
  const named = sent.find((name) => name.toLowerCase() === header?.toLowerCase()) ?? header;
  const suspects = named === undefined ? sent : [named];
  const unsent = named !== undefined && /^mcp-param-/i.test(named) && !sent.includes(named);
  if (unsent || suspects.length === 0) {
    return [
      `The tool's definition asks for no ${named ?? 'Mcp-Param-*'} header on this call, so no client sends one. ` +
        'The server checks another definition than the one that is listed: a proxy or gateway ' +
        'rewrites or caches the list, or several versions of the server answer at this address.',
    ];
  }
  const subject = suspects.length > 1 ? `One of ${suspects.join(', ')}` : suspects.join('');
  const risky = suspects.filter((name) => /[^a-z\d-]/i.test(name));
  return [
    `${subject} was sent as the specification asks, so a proxy or gateway in front of the server ` +
      `${change ?? 'removed or changed'} it. No client is at fault.`,
    risky.length > 0
      ? `By default nginx removes a header whose name has more than letters, digits and hyphens, as ${risky.join(', ')} has. ` +
        'Rename it, or set "ignore_invalid_headers off".'
      : 'Have it pass every Mcp-* header unchanged. To confirm, make this call on the server’s own port.',
  ];
}

export function describePreflight(preflight: Preflight, origin: string): string[] {
  return [
    `CORS: ${corsVerdict(preflight, origin)}`,
    'In a browser the official TypeScript client 2.6.0 sends no Mcp-Param-* header, whatever CORS ' +
      'allows, so a call that needs one fails there with -32020.',
  ];
}

function corsVerdict(preflight: Preflight, origin: string): string {
  switch (preflight.kind) {
    case 'allowed':
      return `the preflight allows these headers from ${origin}.`;
    case 'closed':
      return `the preflight allows no call from ${origin} (${preflight.cause}). That matters only to a client in a browser. --origin chooses the page to ask for.`;
    case 'lacking': {
      const pattern = preflight.hasPattern ? ' CORS has no patterns, so write each name out.' : '';
      return `the preflight does not allow ${preflight.names.join(', ')}, so a browser at ${origin} blocks the call. Add that to Access-Control-Allow-Headers.${pattern}`;
    }
  }
}
