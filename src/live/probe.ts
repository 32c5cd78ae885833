import { describeAnswer, describePreflight } from '../report/call.js';
import { callOnce, type Call } from './call.js';
import { preflight } from './preflight.js';
import type { HttpServer } from './server.js';

export interface ProbeOptions {
  /** Without this, only the preflight is asked. */
  readonly calls: boolean;
  /** A page that must be able to make the call. */
  readonly origin: string | undefined;
}

/** Where a client in a browser usually is while its server is being developed. */
const DEFAULT_ORIGIN = 'http://localhost';

/** Says whether a call's headers get through. CORS fails it only for an origin that the user named. */
export async function probe(
  server: HttpServer,
  call: Call,
  { calls, origin }: ProbeOptions,
  say: (lines: readonly string[]) => void,
): Promise<boolean> {
  const answer = calls ? await callOnce(server, call) : undefined;
  if (answer) say(describeAnswer(call, answer));
  const from = origin ?? DEFAULT_ORIGIN;
  const cors = await preflight(server, from, Object.keys(call.headers));
  say(describePreflight(cors, from));
  return answer?.kind !== 'mismatch' && (origin === undefined || cors.kind === 'allowed');
}
