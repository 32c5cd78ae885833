import { ProtocolError, type VersionNegotiationOptions } from '@modelcontextprotocol/client';
import { ChildTransport } from './child-transport.js';
import type { Start } from './child.js';
import type { StdioServer } from './server.js';
import { connect, type Limits, type Task } from './session.js';

export async function overStdio<T>(
  server: StdioServer,
  start: Start,
  limits: Limits,
  task: Task<T>,
): Promise<T> {
  let connected = false;

  async function attempt(negotiation: VersionNegotiationOptions): Promise<T> {
    const transport = new ChildTransport(start(server.command), limits);
    try {
      const session = await connect(transport, negotiation, limits.signal);
      connected = true;
      return await task(session);
    } catch (error) {
      throw transport.failure ?? error;
    } finally {
      await transport.close();
    }
  }

  try {
    // Some servers of earlier revisions never answer the opening request of 2026-07-28.
    return await attempt({ mode: 'auto', probe: { timeoutMs: (server.timeout * 1000) / 2 } });
  } catch (error) {
    if (connected || error instanceof ProtocolError || limits.signal.aborted) throw error;
    // Others exit on it. They are started again, and greeted with `initialize`.
    return attempt({ mode: 'legacy' });
  }
}
