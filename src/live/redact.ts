import { unescape } from 'node:querystring';
import { stripVTControlCharacters } from 'node:util';
import { isToken } from '../analyze/rules/name.js';
import { ANNOTATION, isObject, setOwn, type Schema } from '../analyze/schema.js';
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
/** The beginnings of a key that are masked too. */
const [MIN_CUT_LENGTH, MAX_CUT_LENGTH] = [10, 100];

/** These tell which tool a verdict is about, or decide it. So do the keys of every object. */
const STRUCTURAL = /^(?:\$(?!comment)\w+|id|name|type|required|x-mcp-header)$/;
/** Without one of these, an annotation would go unseen. */
const KEYWORDS = /^(?:inputSchema|properties|x-mcp-header)$/;
/** A setting such as `X-Team: warehouse` or `AUTH_TYPE=password`, which a name matches by chance. */
const WORDS = /^[A-Za-z]?[a-z]{1,14}(?:[_ -]?[A-Za-z][a-z]{1,14})?$/;

/**
 * Makes text that came from a server safe to print. Servers echo requests in their errors and
 * settings in their logs, so whatever credential they were given is masked.
 */
export function redact(text: string, server: Server): string {
  const plain = stripVTControlCharacters(text).replace(/(?![\n\t])\p{Cc}/gu, '');
  const secrets = secretsOf(server).filter(({ length }) => length >= MIN_SECRET_LENGTH);
  return masker(secrets.flatMap(beginnings))(plain).replace(EVIDENT, '***');
}

/**
 * The tools without the credentials that a server puts into its definitions, as it does with
 * `key: str = os.environ["API_KEY"]`. Reports quote those definitions. A name is masked alike
 * wherever it stands, so that references to it still hold.
 */
export function redactTools(tools: readonly unknown[], server: Server): unknown[] {
  const secrets = secretsOf(server).filter(({ length }) => length >= MIN_LISTED_SECRET_LENGTH);
  const declared = server.kind === 'http' ? declaredSecrets(server) : [];
  const maskText = masker(secrets);
  const maskName = masker(secrets.filter((one) => declared.includes(one) || !WORDS.test(one)));

  const visit = (value: unknown, keyword: string): unknown => {
    if (Array.isArray(value)) return value.map((item) => visit(item, keyword));
    if (isObject(value)) {
      const masked: Schema = {};
      for (const [key, member] of Object.entries(value)) {
        let name = KEYWORDS.test(key) ? key : maskName(key);
        while (Object.hasOwn(masked, name)) name += '*';
        setOwn(masked, name, visit(member, key));
      }
      return masked;
    }
    if (typeof value !== 'string') return value;
    const text = STRUCTURAL.test(keyword) ? maskName(value) : maskText(value);
    // An asterisk may be in a header's name, and the mask must not make a bad name good.
    return keyword === ANNOTATION && text !== value && !isToken(value) ? `(${text})` : text;
  };
  return tools.map((tool) => visit(tool, ''));
}

/** A key, and what is left of it where a server cuts it short: `Unknown key sk-live-4f9a1c77…`. */
function beginnings(secret: string): string[] {
  const cut = /^\w[\w.~+/=-]*$/.test(secret) ? secret.slice(0, MAX_CUT_LENGTH) : '';
  const lengths = Array.from({ length: cut.length }, (_, index) => index + 1);
  return [secret, ...lengths.slice(MIN_CUT_LENGTH - 1).map((length) => cut.slice(0, length))];
}

function masker(secrets: readonly string[]): (text: string) => string {
  const spellings = secrets.flatMap((secret) => [
    secret,
    encodeURIComponent(secret),
    JSON.stringify(secret).slice(1, -1),
    Buffer.from(secret).toString('base64').replace(/=+$/, ''),
  ]);
  const longestFirst = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((masked, secret) => masked.replaceAll(secret, '***'), text);
}

/** The values of the headers whose names say that they are credentials. */
function declaredSecrets({ headers }: HttpServer): string[] {
  return [...headers].flatMap(([name, value]) =>
    SECRET_NAME.test(name) ? headerSecrets(value) : [],
  );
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
