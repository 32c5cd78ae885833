import { spawn, spawnSync } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { atMost } from './abort.js';
import { ServerError } from './server.js';

export type Start = (command: string) => Child;

/** A server's command, with every process that it starts. */
export interface Child {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Resolves when the command is over, with the error for a caller that still needed it. */
  readonly ended: Promise<ServerError>;
  /** The end of its standard error. */
  log(): string;
  /** Asks it to end, and waits for that before it insists. `hurry` cuts the wait short. */
  stop(request: 'close input' | 'signal', hurry: boolean): Promise<void>;
}

/** How long a server has to clean up once it is asked to end. */
const PATIENCE_MS = 5000;
/** The same after a time-out, an interruption or a flood, and after each signal that follows. */
const HURRIED_MS = 1500;
/** How long the last output of a failed command is waited for. */
const DRAIN_MS = 200;

const MAX_LOG_LENGTH = 65_536;

/** Python runs `finally` blocks, and so a lifespan's end, on SIGINT and not on SIGTERM. */
const PYTHON = /\b(?:python[\d.]*|uvx?|uvicorn|fastmcp|poetry)\b|\.py\b/;

const WINDOWS = process.platform === 'win32';

/**
 * Runs a command in a process group of its own. `npm start` and `uv run` leave the real server a
 * grandchild, which the SDK's transport would not stop: it signals one process.
 */
export function startChild(command: string, cwd: string | undefined): Child {
  const child = spawn(command, { cwd, shell: true, detached: !WINDOWS, windowsHide: true });
  let log = '';
  const decoder = new StringDecoder();
  child.stderr.on('data', (chunk: Buffer) => {
    log += decoder.write(chunk);
    // A cut line goes whole, since half a credential could not be masked.
    if (log.length > MAX_LOG_LENGTH) log = log.slice(-MAX_LOG_LENGTH).replace(/^.*/, '');
  });
  // A broken pipe only means that the command is over, which `ended` explains better.
  child.stdin.on('error', () => {});

  // The pipes close when the last process that holds them is gone.
  const closed = new Promise((resolve) => child.once('close', resolve));
  const ended = new Promise<string>((resolve) => {
    child.once('error', (error) => resolve(`failed (${error.message})`));
    child.once('exit', (code, signal) => {
      // A launcher that succeeds may have left the server running in the background.
      const over = code === 0 ? closed : atMost(DRAIN_MS, closed);
      void over.then(() => resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`));
    });
  }).then((how) => new ServerError(`the server ${how} before it listed its tools.`));

  const kill = (): void => signalGroup(child.pid, 'SIGKILL');
  process.on('exit', kill);

  async function stop(request: 'close input' | 'signal', hurry: boolean): Promise<void> {
    const patience = hurry ? HURRIED_MS : PATIENCE_MS;
    child.stdin.end();
    if (request === 'close input') await atMost(patience, ended);
    signalGroup(child.pid, PYTHON.test(command) ? 'SIGINT' : 'SIGTERM');
    await atMost(request === 'signal' ? patience : HURRIED_MS, closed);
    kill();
    await atMost(DRAIN_MS, closed);
    process.off('exit', kill);
    // A daemon that left the group must not keep this process alive through the pipes.
    for (const pipe of child.stdio) pipe?.destroy();
  }

  let stopping: Promise<void> | undefined;
  return {
    stdin: child.stdin,
    stdout: child.stdout,
    stderr: child.stderr,
    ended,
    log: () => log,
    stop: (request, hurry) => (stopping ??= stop(request, hurry)),
  };
}

function signalGroup(pid: number | undefined, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  try {
    if (WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    else process.kill(-pid, signal);
  } catch {
    // The group is already gone.
  }
}
