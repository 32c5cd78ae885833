import type { VersionNegotiationOptions } from '@modelcontextprotocol/client';
import { ChildTransport } from './child-transport.js';
import type { Start } from './child.js';
import type { StdioServer } from './server.js';
import { connect, readPages } from './session.js';

export async function listOverStdio(
  server: StdioServer,
  start: Start,
  signal: AbortSignal,
): Promise<unknown[]> {
  let connected = false;

  async function list(negotiation: VersionNegotiationOptions): Promise<unknown[]> {
    const transport = new ChildTransport(start(server.command));
    try {
      const client = await connect(transport, negotiation, signal);
      connected = true;
      return await readPages(client, signal);
    } catch (error) {
      throw transport.failure ?? error;
    } finally {
      await transport.close();
    }
  }

  try {
    // Some servers of earlier revisions never answer the opening request of 2026-07-28.
    return await list({ mode: 'auto', probe: { timeoutMs: (server.timeout * 1000) / 2 } });
  } catch (error) {
    if (connected || signal.aborted) throw error;
    // Others exit on it. They are started again, and greeted with `initialize`.
    return list({ mode: 'legacy' });
  }
}
