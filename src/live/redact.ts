import { unescape } from 'node:querystring';
import { stripVTControlCharacters } from 'node:util';
import { setOwn } from '../analyze/schema.js';
import { mayBeKey, type HttpServer, type Server } from './server.js';

const SECRET_NAME = /key|token|secret|passw|passphrase|credential|auth|cookie/i;

/** `NAME=value`, `Name: value` or `--name value`, with the value quoted or bare. */
const SETTING =
  /(?:([\w-]+)(?:=|: *(?:Bearer +)?)|(--[\w-]+)\s+(?!-))(?=(?:"([^"]*)"|'([^']*)'|([^\s&;|"']+)))/g;

/** What gives a credential away wherever it comes from: `//user:password@` and `Bearer token`. */
const EVIDENT = /(?<=\/\/)[^\s/@]+(?=@)|(?<=\bBearer )[\w.~+/=-]{8,}/g;

/** Masking a value such as `1` or `eu` would garble the message and protect nothing. */
const MIN_SECRET_LENGTH = 4;
/** A definition is mostly words, and shorter ones match a setting by chance. */
const MIN_LISTED_SECRET_LENGTH = 8;

/** Masking these could change a verdict, or which tool it is about. */
const STRUCTURAL = /^(?:\$\w+|id|name|type|required|x-mcp-header)$/;

/**
 * Makes text that came from a server safe to print. Servers echo requests in their errors and
 * settings in their logs, so whatever credential they were given is masked.
 */
export function redact(text: string, server: Server): string {
  const plain = stripVTControlCharacters(text).replace(/(?![\n\t])\p{Cc}/gu, '');
  return masker(server, MIN_SECRET_LENGTH)(plain).replace(EVIDENT, '***');
}

/**
 * Masks, in place, the credentials that a server puts into its definitions, as it does with
 * `key: str = os.environ["API_KEY"]`. Reports quote those definitions.
 */
export function redactTools(tools: unknown[], server: Server): unknown[] {
  const mask = masker(server, MIN_LISTED_SECRET_LENGTH);
  const visit = (container: object, outer: string): void => {
    for (const [key, value] of Object.entries(container)) {
      const keyword = Array.isArray(container) ? outer : key;
      if (typeof value === 'object' && value !== null) visit(value, keyword);
      else if (typeof value === 'string' && !STRUCTURAL.test(keyword)) {
        setOwn(container, key, mask(value));
      }
    }
  };
  visit(tools, '');
  return tools;
}

function masker(server: Server, minLength: number): (text: string) => string {
  const spellings = secretsOf(server)
    .filter((secret) => secret.length >= minLength)
    .flatMap((secret) => [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)]);
  const secrets = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  return (text) => secrets.reduce((masked, secret) => masked.replaceAll(secret, '***'), text);
}

function secretsOf(server: Server): string[] {
  return [
    ...(server.kind === 'http' ? requestSecrets(server) : []),
    ...(server.command === undefined ? [] : processSecrets(server.command)),
  ];
}

function requestSecrets({ url, headers }: HttpServer): string[] {
  const inPath = url.pathname.split('/').filter(mayBeKey);
  const inQuery = url.search.split(/[?&]/).map((pair) => pair.slice(pair.indexOf('=') + 1));
  return [
    ...[...inPath, ...inQuery].flatMap((part) => [part, unescape(part)]),
    ...[...headers.values()].flatMap(headerSecrets),
  ];
}

/** A header's value, and the parts that a server may quote alone: a token, a password, a cookie. */
function headerSecrets(value: string): string[] {
  const [, scheme, token = ''] = /^(\w+) +(\S+)$/.exec(value) ?? [];
  const login = scheme?.toLowerCase() === 'basic' ? Buffer.from(token, 'base64').toString() : '';
  const cookies = value.split(';').map((pair) => pair.slice(pair.indexOf('=') + 1));
  return [value, token, ...login.split(':'), ...cookies];
}

function processSecrets(command: string): string[] {
  const settings = [...command.matchAll(SETTING)].map(
    ([, variable, flag, double, single, bare]) => [variable ?? flag, double ?? single ?? bare],
  );
  return [...settings, ...Object.entries(process.env)].flatMap(([name = '', value = '']) =>
    SECRET_NAME.test(name) ? [value] : [],
  );
}
