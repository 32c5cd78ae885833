import { expect, test } from 'vitest';
import { project } from '../support/project.js';

const H = "'x-mcp-header'";
const tools = (...properties: string[]) =>
  `export const tools = [\n${properties.map((each, index) => `  { name: 't${index}', inputSchema: { type: 'object', properties: { ${each} } } },\n`).join('')}];\n`;

function add(source: string, ...lines: string[]) {
  const { run, read } = project({ 'server.ts': source });
  const { status, stdout } = run(['add', ...lines, '--no-save']);
  expect(status, stdout).toBe(0);
  return read('server.ts');
}

test('a constant of one argument is annotated, and one that others share is spread', () => {
  const constants = (region: string) =>
    `const Id = { type: 'string' };\nconst Region = { type: 'string'${region} };\n`;
  const before = constants('') + tools('project: Id, region: Region', 'user: Id, region: Region');
  expect(add(before, 'Project=project', 'Region=region')).toBe(
    constants(`, ${H}: 'Region'`) +
      tools(`project: { ...Id, ${H}: 'Project' }, region: Region`, 'user: Id, region: Region'),
  );
});

test('a helper function is left as it is, although one argument alone calls it', () => {
  const helper = "const text = (title: string) => ({ type: 'string', title });\n";
  expect(add(helper + tools("zone: text('Zone')"), 'Zone=zone')).toBe(
    helper + tools(`zone: { ...text('Zone'), ${H}: 'Zone' }`),
  );
});

test('a comment in a value that is replaced stays beside it', () => {
  expect(add(tools("zone: { type: ['string', /* unset */ 'null'] }"), 'Zone=zone')).toBe(
    tools(`zone: { /* unset */ type: 'string', ${H}: 'Zone' }`),
  );
});
