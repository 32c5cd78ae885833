import { expect, test } from 'vitest';
import { project } from '../support/project.js';

test("a tool is not refused because another's first edit spoilt it", () => {
  const { run } = project({
    'tools.js': `const id = { type: 'string' };
export const tools = [
  { name: 'a', inputSchema: { type: 'object', properties: { zone: id, other: id } } },
  { name: 'c', inputSchema: { type: 'object', properties: { zone: { type: 'string' }, x: id } } },
];
`,
  });
  expect(run(['add', 'Zone=zone']).status).toBe(0);
  const { tools } = JSON.parse(run(['check', '--format=json']).stdout);
  const zone = [{ name: 'Zone', path: ['zone'], type: 'string' }];
  expect(tools.map(({ headers }) => headers)).toEqual([zone, zone]);
});
