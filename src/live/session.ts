import { isDeepStrictEqual } from 'node:util';
import {
  Client,
  isJSONRPCResultResponse,
  type Transport,
  type VersionNegotiationOptions,
} from '@modelcontextprotocol/client';
import manifest from '../../package.json' with { type: 'json' };
import { countAnnotationKeys } from '../analyze/limits.js';
import type { Schema } from '../analyze/schema.js';
import { abortable } from './abort.js';
import { ServerError } from './server.js';

export const MAX_PAGES = 1000;

/** The caller's signal is the only deadline, so the client's own is put out of reach. */
const NO_TIMEOUT = { timeout: 2 ** 31 - 1 };

/** A page that the client accepts in every revision. */
const EMPTY_PAGE = { resultType: 'complete', tools: [], ttlMs: 0, cacheScope: 'private' };

/** Opens a session. The caller closes the transport, whether or not this succeeds. */
export async function connect(
  transport: Transport,
  versionNegotiation: VersionNegotiationOptions,
  signal: AbortSignal,
): Promise<Client> {
  signal.throwIfAborted();
  const client = new Client(
    { name: manifest.name, version: manifest.version },
    { versionNegotiation },
  );
  await abortable(client.connect(transport, NO_TIMEOUT), signal);
  return client;
}

/** The tools of all pages, as the server sent them. */
export async function readPages(client: Client, signal: AbortSignal): Promise<unknown[]> {
  const pages: unknown[][] = [];
  const cursors = new Set<string>();
  let cursor: string | undefined;
  while (pages.length < MAX_PAGES) {
    const { tools, nextCursor } = await abortable(readPage(client, cursor), signal);
    if (!Array.isArray(tools)) throw new ServerError('the reply to tools/list has no tools array.');
    // What reads the tools from here on recurses, so they are held to the limits first.
    for (const tool of tools) countAnnotationKeys(tool);
    // An empty cursor is a valid one, yet some servers mean "no more" by it, and start over.
    if (cursor === '' && isDeepStrictEqual(tools, pages[0])) return pages.flat();
    pages.push(tools);

    if (nextCursor === undefined || nextCursor === null) return pages.flat();
    if (typeof nextCursor !== 'string') {
      throw new ServerError('the reply to tools/list has a nextCursor that is not a string.');
    }
    if (cursors.has(nextCursor)) {
      throw new ServerError(`the tool list never ends: page ${pages.length} repeats a cursor.`);
    }
    cursors.add(nextCursor);
    cursor = nextCursor;
  }
  throw new ServerError(`the tool list never ends: page ${MAX_PAGES} still has a next cursor.`);
}

/**
 * `listTools` hides the tools that we are looking for, and even `request` rejects a whole page for
 * one malformed tool. So the page is taken off the transport, and the client gets an empty one.
 */
async function readPage(client: Client, cursor: string | undefined): Promise<Schema> {
  const { transport } = client;
  if (!transport) throw new ServerError('the server closed the connection.');

  let page: Schema = {};
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) => {
    if (!isJSONRPCResultResponse(message)) return deliver?.(message, extra);
    page = message.result;
    return deliver?.({ ...message, result: EMPTY_PAGE }, extra);
  };
  try {
    const request = {
      method: 'tools/list' as const,
      params: cursor === undefined ? {} : { cursor },
    };
    await client.request(request, NO_TIMEOUT);
    return page;
  } finally {
    transport.onmessage = deliver;
  }
}
