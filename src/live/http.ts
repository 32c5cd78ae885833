import {
  isJSONRPCRequest,
  ProtocolErrorCode,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
  type TransportSendOptions,
} from '@modelcontextprotocol/client';
import { atMost } from './abort.js';
import { HUNG_UP } from './failure.js';
import type { HttpServer } from './server.js';
import { connect, readPages } from './session.js';

/** How a server that has only the HTTP+SSE transport of 2024-11-05 answers a POST. */
const NOT_STREAMABLE = new Set([400, 404, 405]);

const FAREWELL_MS = 1000;

/** Both of the client's transports refuse a redirect or an endpoint at another origin. */
export async function listOverHttp(server: HttpServer, signal: AbortSignal): Promise<unknown[]> {
  const options = { requestInit: { headers: server.headers } };
  const streamable = new WatchfulTransport(server.url, options);
  const sse = new SSEClientTransport(server.url, options);
  try {
    const client = await connect(streamable, { mode: 'auto' }, signal).catch((error: unknown) => {
      if (!(error instanceof SdkHttpError && NOT_STREAMABLE.has(error.status))) throw error;
      // If this fails too, the first answer says more about what is wrong.
      return connect(sse, { mode: 'legacy' }, signal).catch(() => Promise.reject(error));
    });
    return await readPages(client, signal);
  } finally {
    if (!signal.aborted) await atMost(FAREWELL_MS, streamable.terminateSession());
    await Promise.all([streamable.close(), sse.close()]);
  }
}

/**
 * Fails a request whose event stream ends without an answer, where the client would wait for ever.
 * After an answer, the client ignores the error: it no longer knows the id.
 */
class WatchfulTransport extends StreamableHTTPClientTransport {
  override send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if (!isJSONRPCRequest(message)) return super.send(message, options);
    const error = { code: ProtocolErrorCode.InternalError, message: HUNG_UP };
    const onRequestStreamEnd = (): void =>
      this.onmessage?.({ jsonrpc: '2.0', id: message.id, error });
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}
