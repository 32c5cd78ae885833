import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/paths.js';
import { project } from '../support/project.js';
import { hasPython } from '../support/python.js';
import { pythonFiles, python } from './support.js';

test.skipIf(!hasPython)('the marker passes its own tests', () => {
  const tests = join(ROOT, 'test/pydantic/test_inline_headers.py');
  const cwd = join(ROOT, 'src/languages/pydantic');
  expect(python(['-m', 'pytest', '-q', '-p', 'no:cacheprovider', tests], { cwd })).toMatch(
    /\d+ passed/,
  );
});

test('the built command fixes the example, and writes the marker beside it', () => {
  const { run, read } = project(pythonFiles(join(ROOT, 'examples/pydantic')));
  expect([['check'], ['fix'], ['check']].map((args) => run(args).status)).toEqual([1, 0, 0]);
  expect(read('server.py')).toContain('site: Annotated[Site, InlineHeaders("zone")],');
  expect(read('inline_headers.py')).toContain('class InlineHeaders');
});
