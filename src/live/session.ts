import {
  Client,
  isJSONRPCResultResponse,
  type Transport,
  type VersionNegotiationOptions,
} from '@modelcontextprotocol/client';
import manifest from '../../package.json' with { type: 'json' };
import type { Schema } from '../analyze/schema.js';
import { abortable } from './abort.js';
import type { HttpError } from './fetch.js';
import type { Meter } from './meter.js';
import { ServerError } from './server.js';

/** What ends a session early. The signal covers the meter's, the deadline and an interruption. */
export interface Limits {
  readonly signal: AbortSignal;
  readonly meter: Meter;
}

export interface Session {
  readonly client: Client;
  readonly revision: string;
  readonly signal: AbortSignal;
  /** The answer to the opening request of 2026-07-28, where it was a fault and no plain refusal. */
  readonly refusedOpening?: HttpError;
}

export type Task<T> = (session: Session) => Promise<T>;

/** The caller's signal is the only deadline, so the client's own is put out of reach. */
const NO_TIMEOUT = { timeout: 2 ** 31 - 1 };

/** A result that the client accepts in every revision, for a list and for a call. */
export const EMPTY_RESULT = {
  resultType: 'complete',
  tools: [],
  content: [],
  ttlMs: 0,
  cacheScope: 'private',
};

/** Opens a session. The caller closes the transport, whether or not this succeeds. */
export async function connect(
  transport: Transport,
  versionNegotiation: VersionNegotiationOptions,
  signal: AbortSignal,
): Promise<Session> {
  signal.throwIfAborted();
  const client = new Client(
    { name: manifest.name, version: manifest.version },
    { versionNegotiation },
  );
  await abortable(client.connect(transport, NO_TIMEOUT), signal);
  return { client, revision: client.getNegotiatedProtocolVersion() ?? '', signal };
}

/**
 * Sends one request, and gives its result as the server sent it. Left to itself, the client hides
 * the tools that we are looking for, rejects a page for one malformed tool, and may repeat a call.
 * So the result is taken off the transport, and the client gets an empty one.
 */
export async function requestOnce(
  { client, signal }: Session,
  request: { readonly method: 'tools/list' | 'tools/call'; readonly params: Schema },
  headers: Readonly<Record<string, string>> = {},
): Promise<Schema> {
  const { transport } = client;
  if (!transport) throw new ServerError('the server closed the connection.');

  let result: Schema = {};
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) => {
    if (!isJSONRPCResultResponse(message)) return deliver?.(message, extra);
    result = message.result;
    return deliver?.({ ...message, result: EMPTY_RESULT }, extra);
  };
  try {
    await abortable(client.request(request, { ...NO_TIMEOUT, headers }), signal);
    return result;
  } finally {
    transport.onmessage = deliver;
  }
}
