import { own } from '../analyze/schema.js';
import type { Meter } from './meter.js';

/** Enough for any error that a person would read. */
const MAX_ERROR_BYTES = 65_536;

/** An answer with an error status. The client keeps too little of one to explain it. */
export class HttpError extends Error {
  readonly status: number;
  readonly headers: Headers;
  readonly body: string;

  constructor({ status, headers }: Response, body: string) {
    super(`HTTP ${status}`);
    this.status = status;
    this.headers = headers;
    this.body = body;
  }
}

/** A `fetch` whose bodies are held to the limits, and which tells of each POST that is refused. */
export function boundedFetch(meter: Meter, onRefusal: (error: HttpError) => void): typeof fetch {
  return async (url, init) => {
    const response = await fetch(url, init);
    if (!response.body) return response;
    if (response.ok) return new Response(metered(response.body, response.headers, meter), response);

    const body = await startOf(response.body);
    if (init?.method === 'POST' && response.status >= 400) onRefusal(new HttpError(response, body));
    return new Response(body, response);
  };
}

function metered(
  body: ReadableStream<Uint8Array>,
  headers: Headers,
  meter: Meter,
): ReadableStream<Uint8Array> {
  const isStream = headers.get('content-type')?.includes('text/event-stream');
  const admits = meter.counter(isStream ? 'events' : 'body');
  return body.pipeThrough(
    new TransformStream({
      transform(chunk, controller) {
        if (admits(chunk)) controller.enqueue(chunk);
        else controller.error(meter.signal.reason);
      },
    }),
  );
}

async function startOf(body: ReadableStream<Uint8Array>): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    if ((size += chunk.length) > MAX_ERROR_BYTES) break;
  }
  return Buffer.concat(chunks).toString();
}

export interface RpcError {
  readonly code: number;
  readonly message: string;
  readonly data?: unknown;
}

/** The JSON-RPC error in an error's body, if that is what it holds. */
export function rpcErrorIn(body: string): RpcError | undefined {
  let error: unknown;
  try {
    error = own(JSON.parse(body), 'error');
  } catch {
    return undefined;
  }
  const [code, message] = [own(error, 'code'), own(error, 'message')];
  if (typeof code !== 'number' || code >= 0 || typeof message !== 'string') return undefined;
  return { code, message, data: own(error, 'data') };
}
