import { explain } from '../../src/explain/explain.js';
import { fixText } from '../support/json.js';

export const H = 'x-mcp-header';
export const ZONE = { type: 'string', [H]: 'Zone' };

export const object = (properties: object, rest: object = {}) => ({
  type: 'object',
  properties,
  ...rest,
});

export const NESTED = object(
  { site: { $ref: '#/$defs/Site' } },
  { $defs: { Site: object({ zone: ZONE }) } },
);

export const toolText = (name: string, inputSchema: object) =>
  `${JSON.stringify({ name, inputSchema }, null, 2)}\n`;

export async function explainText(text: string) {
  const { tools, errors } = await fixText(text);
  if (errors[0]) throw errors[0];
  return explain(tools[0]);
}

export const explainSchema = (schema: object) =>
  explainText(JSON.stringify({ name: 'tool', inputSchema: schema }));
