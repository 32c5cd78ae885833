import { describe, expect, test } from 'vitest';
import { project } from '../support/project.js';
import { H, pretty, sound, tool } from '../support/tools.js';

const UNKNOWN = `export const tools = [
  { name: 'late', inputSchema: { type: 'object', properties: { a: { type: 'string', '${H}': process.env.A } } } },
];`;

describe.each([['explain'], ['headers', '--args={}']])('%s with an open entry', (...command) => {
  const said = (files, name: string) => {
    const { run } = project({ 'tools.json': pretty(sound()), ...files });
    const { status, stdout, stderr } = run([...command, '--tool', name]);
    return [status, stdout + stderr];
  };

  test.each([
    ['sound', 1],
    ['in_yaml', 2],
  ])('shows an unaccounted annotation when asked for %s', (name, code) => {
    expect(said({ 'a.yaml': `${H}: Hub\n` }, name)).toEqual([
      code,
      expect.stringContaining('a.yaml:1:1'),
    ]);
  });

  test('names another tool that could not be decided', () => {
    expect(said({ 'a.ts': UNKNOWN }, 'sound')).toEqual([
      0,
      expect.stringContaining('could not be decided: late'),
    ]);
  });

  test('says why a tool that sends a header still fails', () => {
    const half = tool('half', {
      a: { type: 'string', [H]: 'A' },
      b: { type: 'string', x_mcp_header: 'B' },
    });
    expect(said({ 'a.json': pretty(half) }, 'half')).toEqual([
      1,
      expect.stringContaining('[lost-annotation]'),
    ]);
  });

  test('finds a tool with no annotation, and honours an ignore', () => {
    const files = {
      'a.json': pretty(tool('ping', {})),
      'a.yaml': `# mcp-header-fix-ignore: data\n${H}: Hub\n`,
    };
    expect(said(files, 'ping')).toEqual([0, expect.stringContaining('ping')]);
  });
});
