import { interruptible } from './abort.js';
import { startChild, type Child, type Start } from './child.js';
import { describeFailure, describeLog } from './failure.js';
import { AddressTaken, startAndListOverHttp } from './http-child.js';
import { listOverHttp } from './http.js';
import { redactTools } from './redact.js';
import { ServerError, serverLabel, type Server } from './server.js';
import { listOverStdio } from './stdio.js';

/** A server's tools, unfiltered and from all pages. Throws a `ServerError` that names the cause. */
export function listTools(server: Server): Promise<unknown[]> {
  return interruptible((interrupt) => listUntil(interrupt, server));
}

/** Whatever this starts is stopped by the time it settles, also when `interrupt` aborts it. */
export async function listUntil(
  interrupt: AbortSignal,
  server: Server,
  cwd?: string,
): Promise<unknown[]> {
  let child: Child | undefined;
  const start = (command: string): Child => (child = startChild(command, cwd));

  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), server.timeout * 1000);
  try {
    const tools = await list(server, start, AbortSignal.any([interrupt, deadline.signal]));
    interrupt.throwIfAborted();
    return redactTools(tools, server);
  } catch (error) {
    interrupt.throwIfAborted();
    // A cause that was found in time stands, even if stopping the server ran past the deadline.
    const late = deadline.signal.aborted && !(error instanceof ServerError);
    const cause = late ? timedOut(server) : describeFailure(error, server);
    const message = `${serverLabel(server)}: ${cause}${describeLog(child?.log() ?? '', server)}`;
    throw error instanceof AddressTaken ? new AddressTaken(message) : new ServerError(message);
  } finally {
    clearTimeout(timer);
  }
}

function list(server: Server, start: Start, signal: AbortSignal): Promise<unknown[]> {
  if (server.kind === 'stdio') return listOverStdio(server, start, signal);
  if (server.command === undefined) return listOverHttp(server, signal);
  return startAndListOverHttp(server, server.command, start, signal);
}

function timedOut(server: Server): string {
  const hint = server.kind === 'stdio' ? ', or use --url if the server speaks HTTP' : '';
  return `timed out after ${server.timeout} s without a full tool list. Raise --timeout${hint}.`;
}
