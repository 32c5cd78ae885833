import { startChild, type Child, type Start } from './child.js';
import { describeFailure, describeLog } from './failure.js';
import { AddressTaken, overStartedHttp } from './http-child.js';
import { overHttp } from './http.js';
import { createMeter } from './meter.js';
import { ServerError, serverLabel, type Server } from './server.js';
import type { Limits, Task } from './session.js';
import { overStdio } from './stdio.js';

export interface Errand<T> {
  /** What is waited for, as it follows "timed out without". */
  readonly goal: string;
  readonly task: Task<T>;
  readonly interrupt: AbortSignal;
  readonly cwd?: string | undefined;
}

/**
 * Runs a task in a session with a server, or throws a `ServerError` that names the cause. Whatever
 * this starts is stopped by the time it settles, also when it is interrupted.
 */
export async function reach<T>(server: Server, errand: Errand<T>): Promise<T> {
  const { goal, task, interrupt, cwd } = errand;
  const meter = createMeter();
  let child: Child | undefined;
  const start: Start = (command) => {
    child = startChild(command, cwd);
    child.stderr.on('data', meter.counter('body'));
    return child;
  };

  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(timedOut(server, goal)), server.timeout * 1000);
  const signal = AbortSignal.any([interrupt, deadline.signal, meter.signal]);
  try {
    const value = await over(server, start, { signal, meter }, task);
    interrupt.throwIfAborted();
    return value;
  } catch (error) {
    interrupt.throwIfAborted();
    // Work that is aborted fails in many ways, and none of them is the cause.
    const aborted = signal.aborted && error instanceof Error && error.name === 'AbortError';
    const cause = describeFailure(aborted || meter.signal.aborted ? signal.reason : error, server);
    const message = `${serverLabel(server)}: ${cause}${describeLog(child?.log() ?? '', server)}`;
    throw error instanceof AddressTaken ? new AddressTaken(message) : new ServerError(message);
  } finally {
    clearTimeout(timer);
  }
}

function over<T>(server: Server, start: Start, limits: Limits, task: Task<T>): Promise<T> {
  if (server.kind === 'stdio') return overStdio(server, start, limits, task);
  if (server.command === undefined) return overHttp(server, limits, task);
  return overStartedHttp(server, server.command, start, limits, task);
}

function timedOut(server: Server, goal: string): ServerError {
  const hint = server.kind === 'stdio' ? ', or use --url if the server speaks HTTP' : '';
  return new ServerError(
    `timed out after ${server.timeout} s without ${goal}. Raise --timeout${hint}.`,
  );
}
