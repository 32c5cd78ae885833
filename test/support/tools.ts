export const H = 'x-mcp-header';

export const tool = (name: string, properties: object, rest: object = {}) => ({
  name,
  inputSchema: { type: 'object', properties, ...rest },
});

export const sound = (name = 'sound') => tool(name, { zone: { type: 'string', [H]: 'Zone' } });

/** The default fix turns this into `sound`. */
export const broken = (name = 'broken') =>
  tool(name, { zone: { anyOf: [{ type: 'string' }, { type: 'null' }], [H]: 'Zone' } });

export const unfixable = (name = 'unfixable') =>
  tool(name, { ratio: { type: 'number', [H]: 'Ratio' } });

export const pretty = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
