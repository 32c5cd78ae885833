import {
  InsufficientScopeError,
  isJSONRPCRequest,
  ProtocolErrorCode,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
  type TransportSendOptions,
} from '@modelcontextprotocol/client';
import { atMost } from './abort.js';
import { HUNG_UP, isStartingUp, mismatchIn } from './failure.js';
import { boundedFetch, HttpError } from './fetch.js';
import type { HttpServer } from './server.js';
import { connect, type Limits, type Session, type Task } from './session.js';

/** How a server that has only the HTTP+SSE transport of 2024-11-05 answers a POST. */
const NOT_STREAMABLE = new Set([400, 404, 405]);

const FAREWELL_MS = 1000;

/** Both of the client's transports refuse a redirect or an endpoint at another origin. */
export async function overHttp<T>(server: HttpServer, limits: Limits, task: Task<T>): Promise<T> {
  const refusals: HttpError[] = [];
  const options = {
    requestInit: { headers: server.headers },
    fetch: boundedFetch(limits.meter, (refusal) => refusals.push(refusal)),
  };
  /** The answer behind one of the client's errors, with its headers. */
  const inFull = (error: unknown): unknown => {
    const refused =
      error instanceof InsufficientScopeError ||
      (error instanceof SdkHttpError && error.status === refusals.at(-1)?.status);
    return refused ? (refusals.at(-1) ?? error) : error;
  };

  const sse = new SSEClientTransport(server.url, options);
  const transports: WatchfulTransport[] = [];
  const open = (mode: 'auto' | 'legacy'): Promise<Session> => {
    const transport = new WatchfulTransport(server.url, options);
    transports.push(transport);
    return connect(transport, { mode }, limits.signal).catch((error: unknown) => {
      throw inFull(error);
    });
  };

  async function fallBack(error: unknown): Promise<Session> {
    // The client answers a -32020 by trying an earlier revision, whose refusal hides the cause.
    if (mismatchIn(refusals[0])) throw refusals[0];
    if (!(error instanceof HttpError)) throw error;
    // If what follows fails too, the first answer says more about what is wrong.
    const fail = (later: unknown): never => {
      throw later instanceof HttpError && [401, 403].includes(later.status) ? later : error;
    };
    if (NOT_STREAMABLE.has(error.status)) {
      return connect(sse, { mode: 'legacy' }, limits.signal).catch(fail);
    }
    if (error.status < 500) throw error;
    const older = await open('legacy').catch(fail);
    // A server that has only now come up behind its proxy may well speak the newer revision.
    return isStartingUp(error) ? open('auto').catch(() => older) : older;
  }

  try {
    const session = await open('auto').catch(fallBack);
    const [first] = refusals;
    const unusual = first && (first.status >= 500 || mismatchIn(first));
    return await task(unusual ? { ...session, refusedOpening: first } : session);
  } catch (error) {
    throw inFull(error);
  } finally {
    if (!limits.signal.aborted) {
      await atMost(FAREWELL_MS, Promise.all(transports.map((one) => one.terminateSession())));
    }
    await Promise.all([...transports, sse].map((transport) => transport.close()));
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
