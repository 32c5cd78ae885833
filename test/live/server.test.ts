import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { redact } from '../../src/live/redact.js';
import { ServerError, serverFrom, serverLabel, type HttpServer } from '../../src/live/server.js';

const url = 'https://example.com/mcp';

describe('options', () => {
  test('name no server by default', () => {
    expect(serverFrom({})).toBeUndefined();
    expect(serverFrom({ header: [], timeout: 5 })).toBeUndefined();
  });

  test('take headers as people type them', () => {
    const header = ['Authorization:Bearer a:b', ' X-Team :  blue ', 'X-Team: red\r\n', 'X-Empty:'];
    expect([...(serverFrom({ url, header }) as HttpServer).headers]).toEqual([
      ['authorization', 'Bearer a:b'],
      ['x-empty', ''],
      ['x-team', 'blue, red'],
    ]);
  });

  test('turn a login in the URL into Basic authorization', () => {
    const server = serverFrom({ url: 'https://me:p%40ss@example.com/mcp' }) as HttpServer;
    expect(server.url.href).toBe(url);
    expect(server.headers.get('authorization')).toBe(`Basic ${btoa('me:p@ss')}`);
  });

  test.each([
    [{ url, stdio: 'node s3cret' }, /not both/],
    [{ header: ['Key: s3cret'] }, /--header needs --url/],
    [{ stdio: ' ' }, /needs the command/],
    [{ url: 'localhost:3000/s3cret' }, /http or https URL/],
    [{ url: 's3cret' }, /http or https URL/],
    [{ url, header: ['Bearer s3cret'] }, /^--header is not .* 'Name: value'/],
    [{ url, header: ['A: b', 'Key: s3cret\nHost: other'] }, /^--header number 2 /],
    [{ url, header: ['Key: “s3cret”'] }, /not a valid HTTP header/],
    [{ url, timeout: 0 }, /--timeout/],
    [{ url, timeout: NaN }, /--timeout/],
    [{ url, timeout: Infinity }, /--timeout/],
  ])('refuse %j without quoting it', (options, message) => {
    const read = () => serverFrom(options);
    expect(read).toThrow(ServerError);
    expect(read).toThrow(message);
    expect(read).not.toThrow(/s3cret/);
  });
});

test.each([
  [{ url: 'http://localhost:3000/api/v1/mcp' }, 'http://localhost:3000/api/v1/mcp'],
  [{ url: 'https://me:pw@example.com/mcp?key=k#part' }, url],
  [{ url: 'https://example.com/s/Zm9vYmFy/mcp' }, 'https://example.com/s/***/mcp'],
  [{ stdio: 'API_KEY=k node server.js' }, 'stdio'],
])('labels %j as %s', (options, label) => {
  expect(serverLabel(serverFrom(options)!)).toBe(label);
});

describe('text from a server', () => {
  test('loses a credential, however it was given', () => {
    const ways = [
      (key: string) => ({ url, header: [`Authorization: Bearer ${key}`] }),
      (key: string) => ({ url, header: [`Authorization: Basic ${btoa(`me:${key}`)}`] }),
      (key: string) => ({ url, header: [`X-Anything: ${key}`] }),
      (key: string) => ({ url, header: [`Cookie: theme=dark; session=${key}`] }),
      (key: string) => ({ url: `${url}?page=1&k=${encodeURIComponent(key)}` }),
      (key: string) => ({ url: `${url}/${encodeURIComponent(key)}` }),
      (key: string) => ({ url: `https://me:${encodeURIComponent(key)}@example.com` }),
      (key: string) => ({ stdio: `DEBUG=1 API_KEY=${key} node server.js` }),
      (key: string) => ({ stdio: `node server.js --verbose --token '${key}'` }),
      (key: string) => ({ stdio: `proxy --header "Authorization: Bearer ${key}"` }),
      (key: string) => ({ stdio: `docker run --env DB_PASSWORD="${key}" server` }),
    ];
    const keys = fc.stringMatching(/^K[A-Za-z0-9+/_.-]{7,40}={0,2}$/);
    fc.assert(
      fc.property(keys, fc.constantFrom(...ways), (key, way) => {
        const text = `bad key ${key}, sent as ${encodeURIComponent(key)}`;
        expect(redact(text, serverFrom(way(key))!)).toBe('bad key ***, sent as ***');
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test('loses the secrets of the environment that a command inherits', ({ onTestFinished }) => {
    vi.stubEnv('WAREHOUSE_TOKEN', 'hunter22');
    onTestFinished(() => void vi.unstubAllEnvs());
    const text = 'hunter22 failed at postgres://me:pw@db/main';
    expect(redact(text, serverFrom({ stdio: 'server' })!)).toBe(
      '*** failed at postgres://***@db/main',
    );
  });

  test('loses a key that is cut short or encoded', () => {
    const key = 'sk-live-4f9a1c77d2e8b6';
    const server = serverFrom({ url, header: [`X-Api-Key: ${key}`] })!;
    expect(redact(`${key.slice(0, 14)}… or ${btoa(key)}`, server)).toBe('***… or ***==');
  });

  test('cannot drive the terminal', () => {
    const text = '\x1b[31mred\x1b[0m\x1b]0;title\x07\r\b\n\tnext';
    expect(redact(text, serverFrom({ url })!)).toBe('red\n\tnext');
  });
});
