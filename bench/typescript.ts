// TypeScript projects, shaped like the public MCP repositories that the real rows measure.
import { times, type Files } from './repositories.js';

const PER_FOLDER = 20;
const H = "'x-mcp-header'";
const ZOD = "import { z } from 'zod';\n";
const SDK = "import type { McpServer } from '@modelcontextprotocol/server';\n";

const PROJECT: Files = {
  'package.json': '{ "type": "module", "prettier": { "singleQuote": true, "printWidth": 100 } }\n',
  'tsconfig.json': JSON.stringify({
    compilerOptions: {
      strict: true,
      skipLibCheck: true,
      module: 'nodenext',
      lib: ['es2022'],
      paths: { '@/*': ['./src/*'] },
    },
  }),
};

const helpers = (count: number, prefix: string): string =>
  times(
    count,
    (each) => `/** Keeps the entries that have a value. */
export function ${prefix}_${each}(value: Record<string, unknown>, limit = ${each}): string {
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return JSON.stringify(entries.slice(0, limit));
}
`,
  );

const tool = (index: number, argument: string): string => `
export function register${index}(server: McpServer): void {
  server.registerTool(
    'tool_${index}',
    {
      description: 'Finds the orders that match a query',
      inputSchema: z.object({
        query: z.string().min(1).describe('What to look for'),
        limit: z.int().max(100).default(20),
        ${argument},
      }),
    },
    async ({ query }) => ({ content: [{ type: 'text', text: query.trim() }] }),
  );
}
`;

function entryPoint(modules: readonly (readonly [index: number, specifier: string])[]): string {
  return `import { McpServer } from '@modelcontextprotocol/server';
${modules.map(([index, specifier]) => `import { register${index} } from '${specifier}';`).join('\n')}

const server = new McpServer({ name: 'bench', version: '1' });
${modules.map(([index]) => `register${index}(server);`).join('\n')}
`;
}

/** `count` tools, each in a file of its own. `shared` is the module that they take `Shared` from. */
function server(count: number, argument: (index: number) => string, shared: string): Files {
  const indexes = Array.from({ length: count }, (_, index) => index);
  const head = (index: number): string =>
    SDK +
    ZOD +
    (argument(index).includes('Shared') ? "import { Shared } from '../shared.js';\n" : '');
  return {
    ...PROJECT,
    'src/shared.ts': `${ZOD}\n${shared}\n`,
    'src/server.ts': entryPoint(indexes.map((index) => [index, `./tools/tool${index}.js`])),
    ...Object.fromEntries(
      indexes.map((index) => [
        `src/tools/tool${index}.ts`,
        head(index) + tool(index, argument(index)),
      ]),
    ),
  };
}

/** Every tool imports one object, which has an `id` and a nullable leaf with the annotation. */
export function sharedSchema(importers: number): Files {
  const shared = `export const Shared = z
  .object({ zone: z.string().meta({ ${H}: 'Zone' }).nullish() })
  .meta({ id: 'Site' });`;
  return server(importers, () => 'site: Shared', shared);
}

/** No tool has an annotation. Half take `region` from a constant, and half declare their own. */
export function plainServer(tools: number): Files {
  const argument = (index: number): string =>
    `region: ${index % 2 ? 'Shared' : 'z.string().optional()'}`;
  return server(tools, argument, "export const Shared = z.string().describe('Where to run');");
}

/** The same, with handlers that call packages: barrels, bundles, CommonJS, and some that read the key. */
export function serverWithDependencies(tools: number): Files {
  const imports = `import { Client } from '@modelcontextprotocol/client';
import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import Ajv from 'ajv';
import express from 'express';
import { Hono } from 'hono';
import { format } from 'prettier';
import { startHTTPServer } from 'mcp-proxy';
import yargs from 'yargs';
import * as yaml from 'yaml';

export const services = [Client, createTwoFilesPatch, fc, Ajv, express, Hono, format, startHTTPServer, yargs, yaml];
`;
  const files = plainServer(tools);
  return {
    ...files,
    'src/server.ts': `import './services.js';\n${files['src/server.ts']}`,
    'src/services.ts': imports,
  };
}

/**
 * Modules of about 6 KB that import each other through barrels and path aliases. Of every twenty, six
 * are tests, two register a tool, and one reads or speaks of the key. The last five tools are
 * dropped, and one test in twenty writes the key.
 */
export function typescriptRepository(count: number): Files {
  const files: Files = {
    ...PROJECT,
    'src/headers.ts': `${ZOD}
export const KEY = ${H};
export const routed = (schema: z.ZodType, name: string) => schema.meta({ [KEY]: name });
export const isRouted = (schema: object): boolean => KEY in schema;
`,
    'src/index.ts': `export * from './headers.js';\n${times(count / PER_FOLDER, (part) => `export * from './part${part}/index.js';`)}\n`,
  };
  const tools: [number, string][] = [];
  for (let index = 0; index < count; index++) {
    const [part, kind] = [Math.floor(index / PER_FOLDER), index % PER_FOLDER];
    const folder = `src/part${part}`;
    const helper = `pick${part * PER_FOLDER + 3}_0`;
    const body = helpers(20, `pick${index}`);
    if (kind >= 14) {
      const schema = index % 120 === 14 ? `{ type: 'string', ${H}: 'Zone' }` : "{ type: 'string' }";
      files[`${folder}/module${index}.test.ts`] = test(helper, schema);
      continue;
    }
    let head =
      kind === 3
        ? ''
        : `import { ${helper} } from '@/index.js';\n\nexport const other${index} = ${helper};\n`;
    if (kind < 2) {
      const isBroken = kind === 0 && index >= count - 5 * PER_FOLDER;
      const zone = isBroken ? "routed(z.string(), 'Zone').nullish()" : 'z.string()';
      head = `${SDK}${ZOD}${isBroken ? "import { routed } from '@/index.js';\n" : ''}${tool(index, `zone: ${zone}`)}`;
      tools.push([index, `./part${part}/index.js`]);
    } else if (kind === 2) {
      head = `import { isRouted } from '../headers.js';

/** Clients drop a tool whose \`x-mcp-header\` is invalid. */
export function lint${index}(schema: Record<string, unknown>): string | undefined {
  return isRouted(schema) && schema[${H}] === '' ? 'x-mcp-header must not be empty' : undefined;
}
`;
    }
    files[`${folder}/module${index}.ts`] = `${head}\n${body}`;
    files[`${folder}/index.ts`] =
      `${files[`${folder}/index.ts`] ?? ''}export * from './module${index}.js';\n`;
  }
  return { ...files, 'src/server.ts': entryPoint(tools) };
}

function test(helper: string, schema: string): string {
  const cases = times(
    20,
    (each) => `test('keeps ${each} entries', () => {
  const tool = { name: 'mock_${each}', inputSchema: { type: 'object', properties: { zone: ${schema} } } };
  expect(${helper}(tool, ${each})).toContain('[');
});
`,
  );
  return `import { expect, test } from 'vitest';\nimport { ${helper} } from '@/index.js';\n\n${cases}`;
}
