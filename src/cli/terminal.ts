export function hasColour(stream: NodeJS.WriteStream): boolean {
  // On a pipe `isTTY` is undefined, which picocolors would take as leave to guess.
  return Boolean(stream.isTTY) && stream.hasColors();
}

export interface Progress {
  show(text: () => string): void;
  clear(): void;
}

/** A run that is over by then has no use for a progress line. */
const QUIET_MS = 1000;
const REFRESH_MS = 100;

/** One line on a terminal's standard error. The work is synchronous, so it draws when called. */
export function createProgress(): Progress {
  let due = QUIET_MS;
  let shown = false;
  return {
    show(text) {
      if (process.uptime() * 1000 < due) return;
      due = process.stderr.isTTY ? process.uptime() * 1000 + REFRESH_MS : Infinity;
      if (due === Infinity) return;
      process.stderr.write(`\r${text()}\x1b[K`);
      shown = true;
    },
    clear() {
      if (shown) process.stderr.write('\r\x1b[K');
      shown = false;
    },
  };
}
