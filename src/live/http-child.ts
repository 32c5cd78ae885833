import { once } from 'node:events';
import { createConnection } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Start } from './child.js';
import { isStartingUp } from './failure.js';
import { listOverHttp } from './http.js';
import { ServerError, type HttpServer } from './server.js';

const POLL_MS = 50;
/** How long a server that was just stopped may hold on to its port. */
const RELEASE_MS = 1000;

/** The URL is served by a process that we did not start, which would list the old definitions. */
export class AddressTaken extends ServerError {}

/** Starts an HTTP server, lists it as soon as it answers, and stops it. */
export async function startAndListOverHttp(
  server: HttpServer,
  command: string,
  start: Start,
  signal: AbortSignal,
): Promise<unknown[]> {
  await expectFree(server.url, signal);
  const child = start(command);
  const exit = new AbortController();
  void child.ended.then((failure) => exit.abort(failure));
  // An HTTP server logs to either stream, and blocks on one that nobody reads.
  child.stdout.resume();
  try {
    return await listOnceUp(server, AbortSignal.any([signal, exit.signal]));
  } catch (error) {
    throw exit.signal.aborted ? exit.signal.reason : error;
  } finally {
    await child.stop();
  }
}

async function listOnceUp(server: HttpServer, signal: AbortSignal): Promise<unknown[]> {
  for (;;) {
    try {
      return await listOverHttp(server, signal);
    } catch (error) {
      if (!isStartingUp(error)) throw error;
    }
    await sleep(POLL_MS, undefined, { signal });
  }
}

async function expectFree(url: URL, signal: AbortSignal): Promise<void> {
  for (let waited = 0; await isListening(url, signal); waited += POLL_MS) {
    if (waited >= RELEASE_MS) {
      throw new AddressTaken(
        'another server is already listening there, and it would not show the patch. ' +
          'Stop it, or use another port.',
      );
    }
    await sleep(POLL_MS, undefined, { signal });
  }
  signal.throwIfAborted();
}

function isListening(url: URL, signal: AbortSignal): Promise<boolean> {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  const socket = createConnection({ host, port });
  return once(socket, 'connect', { signal })
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
