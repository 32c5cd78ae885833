import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { inputSchemaIn } from '../clients/fixtures.js';
import { serveSchemas } from '../clients/server.js';
import { ROOT } from '../support/paths.js';
import { project } from '../support/project.js';

// Each folder has input.json and case.json. `vitest -u` writes output.json and report.txt.
const FIXTURES = join(ROOT, 'fixtures/json');

/** Whether the official client keeps a tool with this schema, and the headers of a call to it. */
async function observe(text: string, args?: Record<string, unknown>) {
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  const server = await serveSchemas([inputSchemaIn(text)]);
  const versionNegotiation = { mode: { pin: '2026-07-28' } };
  const client = new Client({ name: 'fixtures', version: '0' }, { versionNegotiation });
  onTestFinished(() => client.close().then(server.close));
  await client.connect(new StreamableHTTPClientTransport(new URL(server.url(0))));
  const { tools } = await client.listTools();
  if (args) await client.callTool({ name: 'probe', arguments: args });
  return { kept: tools.length === 1, headers: server.calls.get(0) };
}

describe.each(readdirSync(FIXTURES))('%s', (name) => {
  const file = (base: string) => join(FIXTURES, name, base);
  const input = readFileSync(file('input.json'), 'utf8');
  const about = JSON.parse(readFileSync(file('case.json'), 'utf8'));

  test('gives its output and report, and a second run changes nothing', async () => {
    const { run, read } = project({ 'tools.json': input });
    const fix = () => run(['fix', 'tools.json', ...(about.flags ?? [])]);
    const first = fix();
    const output = read('tools.json');

    expect([first.status, first.stderr]).toEqual([about.expect === 'refused' ? 1 : 0, '']);
    await expect(first.stdout).toMatchFileSnapshot(file('report.txt'));
    if (about.expect === 'fixed') {
      await expect(output).toMatchFileSnapshot(file('output.json'));
      // Snapshots overlook line ends.
      expect(output.includes('\r\n')).toBe(input.includes('\r\n'));
    } else expect(output).toBe(input);
    expect([fix().status, read('tools.json')]).toEqual([first.status, output]);

    const isSound = about.expect === 'unchanged' || about.keptByClient === true;
    if (about.rejectedByClient) await expect(observe(input)).rejects.toThrow('tools/list');
    else expect((await observe(input)).kept).toBe(isSound);
    if (about.expect === 'refused') return;
    const headers = about.call && Object.fromEntries(new Headers(about.call.headers));
    expect(await observe(output, about.call?.arguments)).toEqual({ kept: true, headers });
  });
});
