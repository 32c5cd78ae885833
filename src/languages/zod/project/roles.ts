import { memoize } from '../../../memo.js';
import type { ImportGraph } from './graph.js';
import { hasStatement } from './statements.js';

/** What a file of the project seems to be, by its text. */
export interface Roles {
  readonly isTest: (file: string) => boolean;
  /** It builds a schema or serves one, so what it imports may end up in a tool. */
  readonly mayServe: (file: string) => boolean;
  readonly mayHoldTools: (file: string) => boolean;
  /** Narrower than that, for the count of files that were passed over. */
  readonly registers: (file: string) => boolean;
}

/** Modules that work only under their test runner. */
const RUNNER = /^(?:vitest|@jest\/globals|bun:test|@playwright\/test|ava)$/;
const TEST_CALL = /^[ \t]*(?:await |void |Deno\.)?(?:describe|suite|test|it)(?:\.\w+)*\(/m;
const TEST_STATEMENT = /^(?:await |void |Deno\.)?(?:describe|suite|test|it)(?:\.\w+)*\([^]*[,(]/;
const IN_SOURCE = /^if\s*\(\s*import\.meta\.vitest\b/m;
const TEST_FILE = /[._-](?:test|spec)\.\w+$/;
const TEST_FOLDER = /[\\/](?:__tests__|tests?)[\\/]/;
const SERVER_LIBRARY = /^(?:npm:)?(?:zod|fastmcp|@modelcontextprotocol)\b/;
const SERVER_WORDS = /tools?\s*[(<]|schema\w*['"]?\s*[:=(]/i;
const TOOL_WORDS =
  /input_?schema|(?:register|add|define|create)\w{0,40}Tool|[.@]tool\(|tools\/list|ListTools/i;
export const SCHEMA_WORDS = /['"]zod\b|\.meta\(|\binputSchema\b|\bproperties['"]?:\s*\{|\bx-mcp-/;
export const REGISTRATION =
  /\binput_?schema['"]?\s*:|\.(?:registerTool|addTool|tool)(?:\.bind)?\(/i;

export function rolesIn(graph: ImportGraph): Roles {
  const imports = (file: string, pattern: RegExp): boolean =>
    graph.importsIn(file).some(({ specifier }) => pattern.test(specifier));
  const has = (file: string, pattern: RegExp): boolean => pattern.test(graph.textOf(file));

  // A name is no proof, and nor is an import or a call, which may stand in a prompt's text. A server
  // may also hold tests of its own, behind `await import('vitest')` or `import.meta.vitest`.
  function isTest(file: string): boolean {
    const runner = graph.importsIn(file).find(({ specifier }) => RUNNER.test(specifier));
    if (TEST_FILE.test(file)) return runner !== undefined || has(file, TEST_CALL);
    const text = graph.textOf(file);
    if (runner && has(file, IN_SOURCE) && hasStatement(text, IN_SOURCE)) return false;
    if (runner && hasStatement(text, new RegExp(`^import\\b[^('"]*from\\s*.${runner.specifier}`)))
      return true;
    const isAmongTests = TEST_FOLDER.test(file) || imports(file, /^(?:node:test|mocha)$/);
    return isAmongTests && has(file, TEST_CALL) && hasStatement(text, TEST_STATEMENT);
  }

  return {
    isTest: memoize(isTest),
    mayServe: (file) => imports(file, SERVER_LIBRARY) || has(file, SERVER_WORDS),
    mayHoldTools: (file) => has(file, TOOL_WORDS) || (has(file, /zod/) && has(file, /tool/i)),
    registers: (file) => has(file, REGISTRATION),
  };
}
