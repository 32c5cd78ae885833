import {
  isJSONRPCRequest,
  SdkError,
  SdkErrorCode,
  type Transport,
} from '@modelcontextprotocol/client';
import { own, type Schema } from '../analyze/schema.js';
import type { Page } from './pages.js';
import { sendsHeaders } from './revision.js';
import { connect, EMPTY_RESULT, type Session } from './session.js';

/** Why the official TypeScript client gives its host no tool at all. */
export interface Objection {
  /** Whole sentences. */
  readonly message: string;
  /** The tool at fault, by its index in the whole list. Without one, a page or the server is. */
  readonly tool?: number;
}

/** One faulty tool loses the list, so a few of them are enough to show. */
const MAX_TOOLS_BLAMED = 20;

const REJECTS = 'The official TypeScript client rejects the whole list';

/** Plays the pages to a second client, so that the verdict is the client's own and cannot drift. */
export async function objectionsTo(pages: readonly Page[], session: Session): Promise<Objection[]> {
  const tools = pages.flatMap((page) => page.tools);
  const objections: Objection[] = [];
  if (tools.length > 0 && !session.client.getServerCapabilities()?.tools) {
    objections.push({
      message:
        'The server does not declare the tools capability, so the official TypeScript client ' +
        'never asks for its list. Add "tools": {} to its capabilities.',
    });
  }

  const play = await createPlayer(session);
  const ofPages = await play(pages.map((page) => ({ ...page, tools: [] })));
  if (ofPages !== undefined) objections.push({ message: `${REJECTS}: ${ofPages}.` });

  async function blame(from: number, to: number): Promise<void> {
    if (objections.length >= MAX_TOOLS_BLAMED) return;
    const fault = await play([{ ...EMPTY_RESULT, tools: tools.slice(from, to) }]);
    if (fault === undefined) return;
    if (to - from <= 1) {
      objections.push({ message: `${REJECTS} because of this tool: ${fault}.`, tool: from });
      return;
    }
    const middle = Math.floor((from + to) / 2);
    await blame(from, middle);
    await blame(middle, to);
  }
  await blame(0, tools.length);
  return objections;
}

/** Gives the client's complaint about some pages, if it has one. */
type Player = (pages: readonly Schema[]) => Promise<string | undefined>;

async function createPlayer({ revision, signal }: Session): Promise<Player> {
  const opening = {
    ...EMPTY_RESULT,
    supportedVersions: [revision],
    protocolVersion: revision,
    capabilities: { tools: {} },
    serverInfo: { name: 'recording', version: '0' },
  };
  let replies: Schema[] = [opening];
  // With `pid` and `stderr` it passes for stdio, where the client drops no tool and logs nothing.
  const transport: Transport & { pid: null; stderr: null } = {
    pid: null,
    stderr: null,
    async start() {},
    async close() {},
    async send(message) {
      if (!isJSONRPCRequest(message)) return;
      const result = replies.shift() ?? EMPTY_RESULT;
      transport.onmessage?.({ jsonrpc: '2.0', id: message.id, result });
    },
  };
  const mode = sendsHeaders(revision) ? 'auto' : 'legacy';
  const { client } = await connect(transport, { mode }, signal);
  return (pages) => {
    replies = [...pages];
    return client.listTools(undefined, { cacheMode: 'bypass' }).then(() => undefined, complaintOf);
  };
}

/**
 * The client's error, with zod's dump put into words. `Invalid result for tools/list: [{ "path":
 * ["ttlMs"], "message": "Invalid input: expected number" }]` gives `ttlMs: expected number`.
 */
function complaintOf(error: unknown): string {
  if (!(error instanceof Error)) throw error;
  if (error instanceof SdkError && error.code === SdkErrorCode.ListPaginationExceeded) {
    return `it has more than the ${String(own(error.data, 'listMaxPages'))} pages that the client reads`;
  }
  const text = error.message.replace(/^Invalid result for tools\/list: /, '');
  try {
    const issues = JSON.parse(text) as { path: unknown[]; message: string }[];
    return issues
      .map(({ path, message }) => {
        const where = (path[0] === 'tools' ? path.slice(2) : path).join('.');
        return [where, message.replace(/^Invalid \w+: /, '')].filter(Boolean).join(': ');
      })
      .join('; ');
  } catch {
    return text.replace(/ — .*/s, '');
  }
}
