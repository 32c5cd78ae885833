import { interruptible } from './abort.js';
import { describeFailure } from './failure.js';
import { objectionsTo, type Objection } from './objections.js';
import { readPages } from './pages.js';
import { reach } from './reach.js';
import { redact, redactTools } from './redact.js';
import type { Server } from './server.js';
import type { Session } from './session.js';

/** What a server lists. All of it is safe to print. */
export interface Listing {
  /** Those of all pages, with the ones that clients drop. */
  readonly tools: readonly unknown[];
  readonly revision: string;
  /** The fault that the opening request of 2026-07-28 met with, if it met with one. */
  readonly refusedOpening?: string;
  readonly objections: readonly Objection[];
}

/** Throws a `ServerError` that names the cause. */
export function listServer(server: Server): Promise<Listing> {
  return interruptible((interrupt) => listUntil(interrupt, server));
}

export function listUntil(interrupt: AbortSignal, server: Server, cwd?: string): Promise<Listing> {
  async function task(session: Session): Promise<Listing> {
    const { revision, refusedOpening } = session;
    const pages = await readPages(session);
    const objections = await objectionsTo(pages, session);
    return {
      tools: redactTools(
        pages.flatMap(({ tools }) => tools),
        server,
      ),
      revision,
      ...(refusedOpening && { refusedOpening: describeFailure(refusedOpening, server) }),
      objections: objections.map((one) => ({ ...one, message: redact(one.message, server) })),
    };
  }
  return reach(server, { goal: 'a full tool list', task, interrupt, cwd });
}
