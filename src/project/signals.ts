/** The signals by which people and service managers end a process. */
export const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

let holding = false;

/**
 * Keeps a signal from ending the process in the synchronous code that follows. Node runs a listener
 * only between turns of its loop, and this one then lets the signal do what it would have done.
 */
export function holdSignals(): void {
  if (holding) return;
  holding = true;
  const release = (): void => {
    holding = false;
    for (const signal of SIGNALS) process.off(signal, passOn);
  };
  const passOn = (signal: NodeJS.Signals): void => {
    release();
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.on(signal, passOn);
  // A signal that came meanwhile is delivered within two turns.
  setImmediate(() => setImmediate(release));
}
