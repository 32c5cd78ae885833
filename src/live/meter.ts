import { ServerError } from './server.js';

/** What a server may send in one session: all its replies, streams and pages together. */
const MAX_MB = 64;
/** Parsed, a small value takes many times its bytes. */
const MAX_VALUES = 4_000_000;
/** Each one is validated, so a flood of them costs time long before it costs memory. */
const MAX_MESSAGES = 20_000;

/** How a source is cut into messages: not at all, at each line, or at each empty line. */
export type Framing = 'body' | 'lines' | 'events';

export interface Meter {
  /** Aborts with a `ServerError` at the first limit that is passed. */
  readonly signal: AbortSignal;
  /** Counts the chunks of one source. For each, it says whether the server is within the limits. */
  readonly counter: (framing: Framing) => (chunk: Uint8Array) => boolean;
}

const [LF, CR, COMMA, BRACKET, BRACE] = Buffer.from('\n\r,[{');

export function createMeter(): Meter {
  const controller = new AbortController();
  let [bytes, values, messages] = [0, 0, 0];

  function excess(): string | undefined {
    if (bytes > MAX_MB * 2 ** 20) return `${MAX_MB} MB`;
    if (values > MAX_VALUES) return `${MAX_VALUES / 1e6} million values and lines`;
    return messages > MAX_MESSAGES ? `${MAX_MESSAGES.toLocaleString('en')} messages` : undefined;
  }

  function counter(framing: Framing): (chunk: Uint8Array) => boolean {
    let previous: number | undefined;
    return (chunk) => {
      bytes += chunk.length;
      for (let at = 0; at < chunk.length; at++) {
        const byte = chunk[at];
        const endsLine = byte === CR || (byte === LF && previous !== CR);
        if (endsLine || byte === COMMA || byte === BRACKET || byte === BRACE) values++;
        const isEmpty = previous === LF || previous === CR;
        if (endsLine && (framing === 'lines' || (framing === 'events' && isEmpty))) messages++;
        previous = byte;
      }
      const limit = excess();
      if (limit) {
        controller.abort(
          new ServerError(`the server sent more than ${limit}, which is the limit.`),
        );
      }
      return !controller.signal.aborted;
    };
  }

  return { signal: controller.signal, counter };
}
