import { memoize } from '../../../memo.js';
import type { ImportGraph } from './graph.js';

/** What a file of the project seems to be, by its text. */
export interface Roles {
  readonly isTest: (file: string) => boolean;
  /** It builds a schema or serves one, so what it imports may end up in a tool. */
  readonly mayServe: (file: string) => boolean;
  readonly mayHoldTools: (file: string) => boolean;
  /** Narrower than that, for the count of files that were passed over. */
  readonly registers: (file: string) => boolean;
}

const TEST_CALL = /^(?:describe|suite|test|it)(?:\.\w+)*\(/m;
/** Modules that work only under their test runner. */
const RUNNER = /^(?:vitest|@jest\/globals|bun:test)$/;
const TEST_NAME = /[.-](?:test|spec)\.\w+$|[\\/](?:__tests__|tests?)[\\/]/;
const SERVER_LIBRARY = /^(?:npm:)?(?:zod|fastmcp|@modelcontextprotocol)\b/;
const SERVER_WORDS = /tools?\s*[(<]|schema\w*['"]?\s*[:=(]/i;
const TOOL_WORDS =
  /input_?schema|(?:register|add|define|create)\w{0,40}Tool|[.@]tool\(|tools\/list|ListTools/i;
const REGISTRATION = /\binput_?schema['"]?\s*:|\.(?:registerTool|addTool|tool)\(/i;

export function rolesIn(graph: ImportGraph): Roles {
  const imports = (file: string, pattern: RegExp): boolean =>
    graph.importsIn(file).some(({ specifier }) => pattern.test(specifier));
  const has = (file: string, pattern: RegExp): boolean => pattern.test(graph.textOf(file));
  // A server may hold tests of its own behind `await import('vitest')`.
  const needsRunner = (file: string): boolean =>
    graph
      .importsIn(file)
      .some(
        ({ specifier, offset }) =>
          RUNNER.test(specifier) && graph.textOf(file).startsWith('from', offset),
      );
  // A name is no proof, and nor is a call, which may stand in a prompt's text.
  const callsTests = (file: string): boolean =>
    (TEST_NAME.test(file) || imports(file, /^(?:node:test|mocha)$/)) && has(file, TEST_CALL);
  return {
    isTest: memoize((file: string) => needsRunner(file) || callsTests(file)),
    mayServe: (file) => imports(file, SERVER_LIBRARY) || has(file, SERVER_WORDS),
    mayHoldTools: (file) => has(file, TOOL_WORDS) || (has(file, /zod/) && has(file, /tool/i)),
    registers: (file) => has(file, REGISTRATION),
  };
}
