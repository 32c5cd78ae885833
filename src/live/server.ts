import { unescape } from 'node:querystring';

/** A server that is reached at a URL. With a `command`, it is started first. */
export interface HttpServer {
  readonly kind: 'http';
  /** Without user name and password, which are in `headers`. */
  readonly url: URL;
  readonly headers: Headers;
  readonly command?: string;
  /** The seconds that starting and listing may take together. */
  readonly timeout: number;
}

export interface StdioServer {
  readonly kind: 'stdio';
  /** A line for the system's shell. */
  readonly command: string;
  readonly timeout: number;
}

export type Server = HttpServer | StdioServer;

/** The command line's options, as they were typed. */
export interface ServerOptions {
  readonly url?: string | undefined;
  readonly header?: readonly string[] | undefined;
  readonly stdio?: string | undefined;
  readonly timeout?: number | undefined;
}

/** A server is named wrongly or cannot be listed. The message is safe to print. */
export class ServerError extends Error {}

export const DEFAULT_TIMEOUT = 30;
const MAX_TIMEOUT = 86_400;

/** The server that the options name, if any. No error quotes them: they may hold credentials. */
export function serverFrom(options: ServerOptions): Server | undefined {
  const { url, header = [], stdio, timeout = DEFAULT_TIMEOUT } = options;
  if (!(timeout > 0 && timeout <= MAX_TIMEOUT)) {
    throw new ServerError(`--timeout takes a number of seconds, above 0 and up to ${MAX_TIMEOUT}.`);
  }
  if (url !== undefined) {
    if (stdio !== undefined) throw new ServerError('Give --url or --stdio, not both.');
    return httpServer(parseUrl(url), parseHeaders(header), timeout);
  }
  if (header.length > 0) throw new ServerError('--header needs --url.');
  if (stdio === undefined) return undefined;
  if (stdio.trim() === '') throw new ServerError('--stdio needs the command that starts a server.');
  return { kind: 'stdio', command: stdio, timeout };
}

/** The server that `--verify` starts: at `url` if there is one, else over stdio. */
export function startedServer(command: string, options: Omit<ServerOptions, 'stdio'>): Server {
  if (command.trim() === '') {
    throw new ServerError('--verify needs the command that starts a server.');
  }
  const { url, header, timeout = DEFAULT_TIMEOUT } = options;
  const server = serverFrom({ url, header, timeout });
  return server ? { ...server, command } : { kind: 'stdio', command, timeout };
}

/** A name that is safe to print. Commands and queries often hold a key, so it shows neither. */
export function serverLabel(server: Server): string {
  if (server.kind === 'stdio') return 'stdio';
  const segments = server.url.pathname.split('/');
  return server.url.origin + segments.map((part) => (mayBeKey(part) ? '***' : part)).join('/');
}

/** Hosted servers put keys in the path too. Only a short word, such as `mcp` or `v1`, is safe. */
export function mayBeKey(segment: string): boolean {
  return !/^[a-z._-]{0,15}\d{0,2}$/.test(segment);
}

function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new ServerError('--url takes an http or https URL, such as http://localhost:3000/mcp.');
}

function parseHeaders(lines: readonly string[]): Headers {
  const headers = new Headers();
  for (const [index, line] of lines.entries()) {
    const [, name = '', value = ''] = /^([^:]*):(.*)$/s.exec(line) ?? [];
    try {
      headers.append(name.trim(), value);
    } catch {
      const which = lines.length > 1 ? `--header number ${index + 1}` : '--header';
      throw new ServerError(`${which} is not a valid HTTP header. Write it as 'Name: value'.`);
    }
  }
  return headers;
}

/** `fetch` refuses `user:password@host`, so it becomes Basic authorization, as it does in curl. */
function httpServer(url: URL, headers: Headers, timeout: number): HttpServer {
  if ((url.username || url.password) && !headers.has('authorization')) {
    const pair = Buffer.from(unescape(`${url.username}:${url.password}`));
    headers.set('authorization', `Basic ${pair.toString('base64')}`);
  }
  url.username = url.password = '';
  return { kind: 'http', url, headers, timeout };
}
