import { once } from 'node:events';
import { createConnection } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Start } from './child.js';
import { isStartingUp } from './failure.js';
import { overHttp } from './http.js';
import { ServerError, type HttpServer } from './server.js';
import type { Limits, Task } from './session.js';

const POLL_MS = 50;
/** How long a server that was just stopped may hold on to its port. */
const RELEASE_MS = 1000;

/** The URL is served by a process that we did not start, which would list the old definitions. */
export class AddressTaken extends ServerError {}

/** Starts an HTTP server, runs the task as soon as it answers, and stops the server. */
export async function overStartedHttp<T>(
  server: HttpServer,
  command: string,
  start: Start,
  limits: Limits,
  task: Task<T>,
): Promise<T> {
  await expectFree(server.url, limits.signal);
  const child = start(command);
  const exit = new AbortController();
  void child.ended.then((failure) => exit.abort(failure));
  // An HTTP server logs to either stream, and blocks on one that nobody reads.
  child.stdout.resume();
  try {
    const signal = AbortSignal.any([limits.signal, exit.signal]);
    return await onceUp(server, { ...limits, signal }, task);
  } catch (error) {
    throw exit.signal.aborted ? exit.signal.reason : error;
  } finally {
    await child.stop('signal', limits.signal.aborted);
  }
}

async function onceUp<T>(server: HttpServer, limits: Limits, task: Task<T>): Promise<T> {
  for (;;) {
    try {
      return await overHttp(server, limits, task);
    } catch (error) {
      if (!isStartingUp(error)) throw error;
    }
    await sleep(POLL_MS, undefined, { signal: limits.signal });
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
