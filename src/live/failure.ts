import { STATUS_CODES } from 'node:http';
import {
  extractWWWAuthenticateParams,
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
} from '@modelcontextprotocol/client';
import { LimitError } from '../analyze/limits.js';
import { own } from '../analyze/schema.js';
import { mayHoldAnnotation } from '../languages/mention.js';
import { HttpError, rpcErrorIn, type RpcError } from './fetch.js';
import { redact } from './redact.js';
import { HEADER_REVISION } from './revision.js';
import { ServerError, type Server } from './server.js';

const MAX_QUOTE_LENGTH = 300;
const LOG_LINES = 15;
export const LOG_MARGIN = '\n  | ';

const HEADER_MISMATCH = -32020;

export const HUNG_UP = 'the server closed the connection before it answered.';

/** What a port, or a proxy in front of it, does until the server behind it is up. */
const EARLY_FAULTS = new Map([
  ['ECONNREFUSED', 'the connection was refused. Is the server running, and on this port?'],
  ['ECONNRESET', HUNG_UP],
  ['EPIPE', HUNG_UP],
  ['UND_ERR_SOCKET', HUNG_UP],
]);
const EARLY_STATUSES = new Set([502, 503]);

export function isStartingUp(error: unknown): boolean {
  return error instanceof HttpError
    ? EARLY_STATUSES.has(error.status)
    : earlyFault(error) !== undefined;
}

/** Why a request failed, in words that are safe to print. */
export function describeFailure(error: unknown, server: Server): string {
  if (error instanceof ServerError) return error.message;
  if (error instanceof LimitError) return `a tool is ${error.message}.`;
  if (error instanceof HttpError) return describeStatus(error, server);
  if (error instanceof SdkHttpError && error.status < 400) return describeRedirect(error, server);
  if (error instanceof ProtocolError) {
    return error.message === HUNG_UP ? HUNG_UP : describeRpcError(error, server);
  }
  if (error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed) return HUNG_UP;

  const root = rootCause(error);
  // A parser's message quotes a few characters of the reply, too few for a mask to match.
  if (root instanceof SyntaxError) return 'the reply is not JSON. Is this an MCP endpoint?';
  if (own(root, 'name') === 'ZodError')
    return 'the reply is not JSON-RPC. Is this an MCP endpoint?';
  return earlyFault(error) ?? quote(root instanceof Error ? root.message : String(root), server);
}

/** The last lines of a server's standard error, which usually hold the cause. */
export function describeLog(log: string, server: Server): string {
  const lines = redact(log, server)
    .split('\n')
    .filter((line) => line.trim() !== '');
  if (lines.length === 0) return '';
  const last = lines.slice(-LOG_LINES);
  // A long stack trace must not push out a complaint about an annotation.
  const complaint = last.some(mayHoldAnnotation) ? undefined : lines.findLast(mayHoldAnnotation);
  const shown = [...(complaint ? [complaint, '…'] : []), ...last].map(
    (line) => `${LOG_MARGIN}${shorten(line.replaceAll('\t', '  '))}`,
  );
  return ` Its standard error ends with:${shown.join('')}`;
}

/** The server's complaint that a request's headers and its body disagree, if `error` is that. */
export function mismatchIn(error: unknown): RpcError | undefined {
  const body = error instanceof SdkHttpError ? own(error.data, 'text') : own(error, 'body');
  const rpc = typeof body === 'string' ? rpcErrorIn(body) : error;
  return own(rpc, 'code') === HEADER_MISMATCH ? (rpc as RpcError) : undefined;
}

function describeRpcError({ code, message, data }: RpcError, server: Server): string {
  const head = `the server answered with error ${code}: ${sentence(message, server)}`;
  const supported = own(data, 'supported');
  if (code === ProtocolErrorCode.UnsupportedProtocolVersion && Array.isArray(supported)) {
    return `${head} It supports ${quote(supported.join(', '), server)}, and this release speaks the revisions up to ${HEADER_REVISION}.`;
  }
  if (code === ProtocolErrorCode.MethodNotFound) {
    return `${head} It lacks a method that a server with tools has. Does it register any?`;
  }
  if (code === HEADER_MISMATCH) {
    return `${head} The header was sent, so a proxy or gateway removed or changed it.`;
  }
  return data === undefined ? head : `${head} Its data: ${quote(JSON.stringify(data), server)}`;
}

function describeStatus({ status, headers, body }: HttpError, server: Server): string {
  const head = statusLine(status);
  const rpc = rpcErrorIn(body);
  if (status === 401 || status === 403) {
    const sent = server.kind === 'http' && [...server.headers].length > 0;
    const advice = sent
      ? 'The server did not accept the credentials.'
      : "Pass credentials with --header 'Authorization: Bearer TOKEN'.";
    const said = describeChallenge(headers, server) || describeBody(rpc?.message ?? body, server);
    return `${head}. ${advice}${said}`;
  }
  if (rpc) return `${head}, and ${describeRpcError(rpc, server)}`;
  if (status === 404 || status === 405) return `${head}. Is the path right? It is often /mcp.`;
  const wait = headers.get('retry-after');
  const retry = wait === null ? '' : ` (Retry-After: ${quote(wait, server)})`;
  return body.trim() === '' ? `${head}${retry}.` : `${head}${retry}: ${quote(body, server)}`;
}

/** What `WWW-Authenticate` asks for. */
function describeChallenge(headers: Headers, server: Server): string {
  const challenge = extractWWWAuthenticateParams(new Response(null, { headers }));
  const { error, errorDescription, scope, resourceMetadataUrl } = challenge;
  const cause = [error, errorDescription].filter(Boolean).join(': ');
  const parts = [
    cause && ` It says: ${sentence(cause, server)}`,
    scope && ` It asks for the scope ${sentence(scope, server)}`,
    resourceMetadataUrl &&
      ` Its authorization metadata is at ${quote(resourceMetadataUrl.href, server)}`,
  ];
  const raw = headers.get('www-authenticate');
  return parts.join('') || (raw ? ` It asks for: ${quote(raw, server)}` : '');
}

/** A page of HTML is a proxy's, and says no more than the status. */
function describeBody(body: string, server: Server): string {
  return /^\s*(?:<|$)/.test(body) ? '' : ` It says: ${quote(body, server)}`;
}

function describeRedirect({ status, message }: SdkHttpError, server: Server): string {
  const [target = ''] = /https?:\/\/\S+/.exec(message) ?? [];
  const where = URL.canParse(target) ? ` to ${quote(new URL(target).origin, server)}` : '';
  return (
    `${statusLine(status)}. The redirect${where} was not followed: only a 307 or 308 within the ` +
    'origin is. Pass the final URL if you trust it.'
  );
}

export function statusLine(status: number): string {
  return `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
}

function earlyFault(error: unknown): string | undefined {
  return EARLY_FAULTS.get(String(own(rootCause(error), 'code')));
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause !== undefined ? rootCause(error.cause) : error;
}

/** A server's words, with a full stop at their end. */
export function sentence(text: string, server: Server): string {
  return quote(text, server).replace(/(?<![.!?…])$/, '.');
}

function quote(text: string, server: Server): string {
  return shorten(redact(text, server).replace(/\s+/g, ' ').trim());
}

function shorten(text: string): string {
  return text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}…` : text;
}
