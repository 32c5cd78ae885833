import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { statementsIn } from '../../../src/languages/zod/project/statements.js';
import { boundNames, parse, ts } from '../../../src/languages/zod/syntax.js';
import { ROOT } from '../../support/paths.js';

const SOURCES = globSync('src/languages/zod/{project,patch}/*.ts', { cwd: ROOT, absolute: true });

/** The names that the compiler sees declared in a statement that is not known to give them. */
function missedIn(file: string, text: string) {
  const statements = statementsIn(text);
  return parse(file, text).statements.flatMap((node) => {
    const names = ts.isVariableStatement(node)
      ? node.declarationList.declarations.flatMap(({ name }) => boundNames(name))
      : ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)
        ? [node.name!]
        : [];
    const { gives } = statements.find(({ end }) => end >= node.end - 1)!;
    return names.map(({ text }) => text).filter((name) => gives && !gives.includes(name));
  });
}

test.each([
  ['as it is', (text: string) => text],
  ['without semicolons', (text: string) => text.replace(/^(\S.*);$/gm, '$1')],
  ['without indentation', (text: string) => text.replace(/^ +/gm, '')],
  [
    'indented, with CRLF',
    (text: string) => text.replace(/^(\S.*);$/gm, '$1').replaceAll('\n', '\r\n\t'),
  ],
])('finds the declarations that the compiler finds in real source, %s', (_, restyle) => {
  expect(SOURCES.length).toBeGreaterThan(10);
  expect(SOURCES.flatMap((file) => missedIn(file, restyle(readFileSync(file, 'utf8'))))).toEqual(
    [],
  );
});
