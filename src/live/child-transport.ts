import {
  ReadBuffer,
  serializeMessage,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import type { Child } from './child.js';
import { ServerError } from './server.js';
import type { Limits } from './session.js';

/** The stdio transport, over a command that can be stopped as a whole. */
export class ChildTransport implements Transport {
  onmessage: Transport['onmessage'];
  onclose: Transport['onclose'];
  /** Why the connection ended, unless we ended it. The client only knows that it did. */
  failure: ServerError | undefined;

  // The client knows a stdio transport by these two members, and then allows for a silent server.
  readonly pid = null;
  readonly stderr = null;

  readonly #child: Child;
  readonly #limits: Limits;
  // The meter is what bounds it.
  readonly #buffer = new ReadBuffer({ maxBufferSize: Infinity });
  #closed = false;

  constructor(child: Child, limits: Limits) {
    this.#child = child;
    this.#limits = limits;
  }

  async start(): Promise<void> {
    const { stdout } = this.#child;
    const admits = this.#limits.meter.counter('lines');
    stdout.on('data', (chunk: Buffer) => {
      if (this.#closed) return;
      if (admits(chunk)) this.#receive(chunk);
      else stdout.destroy();
    });
    void this.#child.ended.then((failure) => this.#end(failure));
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.#closed) throw new ServerError('the server closed the connection.');
    this.#child.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.#end();
    return this.#child.stop('close input', this.#limits.signal.aborted);
  }

  #end(failure?: ServerError): void {
    if (this.#closed) return;
    this.#closed = true;
    this.failure = failure;
    this.onclose?.();
  }

  #receive(chunk: Buffer): void {
    this.#buffer.append(chunk);
    for (let message = this.#next(); message; message = this.#next()) this.onmessage?.(message);
  }

  #next(): JSONRPCMessage | null {
    for (;;) {
      try {
        return this.#buffer.readMessage();
      } catch {
        // A line of JSON that is not a message is a log entry. Other lines never get this far.
      }
    }
  }
}
