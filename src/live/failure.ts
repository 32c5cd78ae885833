import { STATUS_CODES } from 'node:http';
import {
  InsufficientScopeError,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
} from '@modelcontextprotocol/client';
import { LimitError } from '../analyze/limits.js';
import { own } from '../analyze/schema.js';
import { redact } from './redact.js';
import { ServerError, type Server } from './server.js';

const MAX_QUOTE_LENGTH = 300;
const LOG_LINES = 15;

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
  return error instanceof SdkHttpError
    ? EARLY_STATUSES.has(error.status)
    : earlyFault(error) !== undefined;
}

/** Why a listing failed, in words that are safe to print. */
export function describeFailure(error: unknown, server: Server): string {
  if (error instanceof ServerError) return error.message;
  if (error instanceof LimitError) return `a tool is ${error.message}.`;
  if (error instanceof SdkHttpError) return describeStatus(error, server);
  if (error instanceof InsufficientScopeError) {
    return `HTTP 403 Forbidden. The token lacks a scope: ${quote(error.message, server)}`;
  }
  if (error instanceof ProtocolError) {
    if (error.message === HUNG_UP) return HUNG_UP;
    return `the server answered with error ${error.code}: ${quote(error.message, server)}`;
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
  const shown = lines.slice(-LOG_LINES).map((line) => `\n  | ${shorten(line)}`);
  return ` Its standard error ends with:${shown.join('')}`;
}

function describeStatus(error: SdkHttpError, server: Server): string {
  const { status } = error;
  const head = `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  if (status === 401 || status === 403) {
    const sent = server.kind === 'http' && [...server.headers].length > 0;
    return sent
      ? `${head}. The server did not accept the credentials.`
      : `${head}. Pass credentials with --header 'Authorization: Bearer TOKEN'.`;
  }
  if (status >= 300 && status < 400) {
    const [target = ''] = /https?:\/\/\S+/.exec(error.message) ?? [];
    const where = URL.canParse(target) ? ` to ${new URL(target).origin}` : '';
    return (
      `${head}. The redirect${where} was not followed: only a 307 or 308 within the origin is. ` +
      'Pass the final URL if you trust it.'
    );
  }
  if (status === 404 || status === 405) return `${head}. Is the path right? It is often /mcp.`;
  const body = own(error.data, 'text');
  return typeof body === 'string' && body !== '' ? `${head}: ${quote(body, server)}` : `${head}.`;
}

function earlyFault(error: unknown): string | undefined {
  return EARLY_FAULTS.get(String(own(rootCause(error), 'code')));
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause !== undefined ? rootCause(error.cause) : error;
}

function quote(text: string, server: Server): string {
  return shorten(redact(text, server).replace(/\s+/g, ' ').trim());
}

function shorten(text: string): string {
  return text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}…` : text;
}
