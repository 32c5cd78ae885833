import {
  ReadBuffer,
  serializeMessage,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import type { Child } from './child.js';
import { ServerError } from './server.js';

const MAX_MESSAGE_MB = 256;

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
  readonly #buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_MB * 2 ** 20 });
  #closed = false;

  constructor(child: Child) {
    this.#child = child;
  }

  async start(): Promise<void> {
    this.#child.stdout.on('data', (chunk: Buffer) => this.#receive(chunk));
    void this.#child.ended.then((failure) => this.#end(failure));
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.#closed) throw new ServerError('the server closed the connection.');
    this.#child.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.#end();
    return this.#child.stop();
  }

  #end(failure?: ServerError): void {
    if (this.#closed) return;
    this.#closed = true;
    this.failure = failure;
    this.onclose?.();
  }

  #receive(chunk: Buffer): void {
    try {
      this.#buffer.append(chunk);
    } catch {
      this.#end(new ServerError(`the server sent a message of over ${MAX_MESSAGE_MB} MB.`));
    }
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
