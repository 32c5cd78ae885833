import { ProtocolError } from '@modelcontextprotocol/client';
import { own, type Schema } from '../analyze/schema.js';
import { interruptible } from './abort.js';
import { describeFailure, mismatchIn, sentence } from './failure.js';
import type { RpcError } from './fetch.js';
import { reach } from './reach.js';
import { sendsHeaders } from './revision.js';
import { ServerError, type HttpServer } from './server.js';
import { requestOnce, type Session } from './session.js';

export interface Call {
  readonly tool: string;
  readonly args: Schema;
  /** The `Mcp-Param-*` headers, by their full names. */
  readonly headers: Readonly<Record<string, string>>;
}

/** How a call ended. Its texts are safe to print. */
export type Answer =
  /** The server found nothing wrong with the headers. `failure` is the tool's own. */
  | { readonly kind: 'accepted'; readonly failure?: string }
  | {
      readonly kind: 'mismatch';
      readonly message: string;
      /** The header that the server names, if it names one. */
      readonly header?: string;
      readonly change?: 'removed' | 'changed';
    };

/** Calls a tool once, and never again. Throws a `ServerError` if that says nothing of the headers. */
export function callOnce(server: HttpServer, call: Call): Promise<Answer> {
  async function task(session: Session): Promise<Answer> {
    if (!sendsHeaders(session.revision)) {
      throw new ServerError(
        `the server has now negotiated ${session.revision}, so no call was made. ` +
          'Do several versions of it answer at this address?',
      );
    }
    const params = { name: call.tool, arguments: call.args };
    try {
      const result = await requestOnce(session, { method: 'tools/call', params }, call.headers);
      if (result.isError !== true) return { kind: 'accepted' };
      const text = ['content', '0', 'text'].reduce<unknown>(own, result);
      return {
        kind: 'accepted',
        failure: sentence(typeof text === 'string' ? text : 'no text', server),
      };
    } catch (error) {
      const mismatch = mismatchIn(error);
      if (mismatch) return mismatchOf(mismatch, server);
      if (!(error instanceof ProtocolError)) throw error;
      throw new ServerError(
        `${describeFailure(error, server)} That is no complaint about a header.`,
      );
    }
  }
  const goal = 'an answer to the call, which may have run';
  return interruptible((interrupt) => reach(server, { goal, task, interrupt }));
}

/** Each SDK words it in its own way, and all of them name the header. */
function mismatchOf({ message, data }: RpcError, server: HttpServer): Answer {
  const said = sentence(message, server);
  const named = own(own(data, 'mismatch'), 'header');
  const text = `${typeof named === 'string' ? sentence(named, server) : ''} ${said}`;
  const header = /\bMcp-(?:Name|Method|Protocol-Version|Param-[^\s"'`,:;()]*\w)/i.exec(text)?.[0];
  const change = /absent|missing/i.test(said)
    ? 'removed'
    : /match|disagree/i.test(said)
      ? 'changed'
      : undefined;
  return { kind: 'mismatch', message: said, ...(header && { header }), ...(change && { change }) };
}
