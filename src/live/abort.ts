import { setImmediate as nextTurn } from 'node:timers/promises';
import { SIGNALS } from '../project/signals.js';

/**
 * Holds back Ctrl-C and its kin while `task` runs. They abort it instead, and once it has cleaned
 * up, the process dies by that signal, as the shell expects.
 */
export async function interruptible<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  let received: NodeJS.Signals | undefined;
  const interrupt = (name: NodeJS.Signals): void => {
    received ??= name;
    controller.abort(new Error(`Interrupted by ${name}.`));
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    return await task(controller.signal);
  } finally {
    // A write of files holds signals back for two turns, and would swallow the one that is raised here.
    if (received) await nextTurn().then(() => nextTurn());
    for (const name of SIGNALS) process.off(name, interrupt);
    if (received) process.kill(process.pid, received);
  }
}

/** Stops waiting for work that takes no signal of its own. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort);
    if (signal.aborted) abort();
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Waits until `work` has ended either way, but no longer than `ms`. */
export function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    void Promise.allSettled([work]).then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}
