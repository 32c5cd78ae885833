import { basename, join, resolve } from 'node:path';
import { BIN, ROOT } from '../test/support/paths.js';
import { catalogue, wideTool } from './catalogues.js';
import { jsonFile, repository, type Input } from './inputs.js';
import { program, type Command } from './measure.js';
import { pythonRepository } from './repositories.js';
import {
  plainServer,
  serverWithDependencies,
  sharedSchema,
  typescriptRepository,
} from './typescript.js';

type Run = () => Command;
type Baseline = [name: string, run: Run];
export type Row = [work: string, subject: Run, ...Baseline];

const node =
  (input: Input, args: string[], statuses = [0]): Run =>
  () => ({ ...input(), args, statuses });
/** `check` and `explain` find dropped tools in these inputs, unless the statuses say otherwise. */
const ours = (
  input: Input,
  words: string,
  statuses = [/^(?:check|explain)/.test(words) ? 1 : 0],
): Run => node(input, [BIN, ...words.split(' ')], statuses);

const bare = (input: Input): Baseline => ['bare Node', node(input, ['-e', '0'])];
const floor = (input: Input): Baseline => ['floor', node(input, [program('floor.cjs')])];
const peer = (input: Input, name: string): Baseline => [
  name,
  node(input, [program('peer.cjs'), name]),
];
const reading = (input: Input): Baseline => [
  'reading its own files',
  node(input, [program('read-all.cjs')]),
];
const tenth = (input: Input, words: string): Baseline => ['a tenth of them', ours(input, words)];
const jscodeshift = (input: Input): Baseline => [
  'jscodeshift, parsing only',
  node(input, [
    join(ROOT, 'node_modules/jscodeshift/bin/jscodeshift.js'),
    '--extensions=ts,tsx,mts,cts,js,jsx,mjs,cjs',
    '--ignore-pattern=**/node_modules/**',
    `--transform=${program('parse-only.cjs')}`,
    '.',
  ]),
];

const small = jsonFile(() => catalogue(3));
const large = jsonFile(() => catalogue(10_000));
const huge = jsonFile(() => catalogue(100_000));
const minified = jsonFile(() => catalogue(10_000), 0);
const allBroken = jsonFile(() => catalogue(10_000, 1));
const [wide, wider] = [jsonFile(() => wideTool(2000)), jsonFile(() => wideTool(20_000))];
const ts = repository(() => typescriptRepository(600));
const moreTs = repository(() => typescriptRepository(6000));
const installed = repository(() => serverWithDependencies(50));
const [shared, moreShared] = [
  repository(() => sharedSchema(200)),
  repository(() => sharedSchema(2000)),
];
const [tools, moreTools] = [
  repository(() => plainServer(100)),
  repository(() => plainServer(1000)),
];
const py = repository(() => pythonRepository(2000));
const morePy = repository(() => pythonRepository(20_000));

const [check, fix, explain] = ['check tools.json', 'fix tools.json', 'explain tools.json'];
const [dryRun, add] = ['fix --dry-run', 'add Region=region --dry-run'];

export const ROWS: Row[] = [
  ['`check`, one small file', ours(small, check), ...bare(small)],
  ['`fix`, one small file', ours(small, fix), ...bare(small)],
  ['`explain`, one small file', ours(small, explain), ...bare(small)],

  ['`check`, 10,000 tools', ours(large, check), ...floor(large)],
  ['`check`, 10,000 tools', ours(large, check), ...peer(large, 'json-schema-ref-parser')],
  ['`fix`, 10,000 tools', ours(large, fix), ...floor(large)],
  ['`fix`, 10,000 tools', ours(large, fix), ...peer(large, 'json-schema-ref-parser')],
  ['`fix`, 10,000 tools', ours(large, fix), ...peer(large, 'dereference-json-schema')],
  ['`fix --dry-run`, 10,000 tools', ours(large, `${fix} --dry-run`), ...floor(large)],
  ['`check --format json`, 10,000 tools', ours(large, `${check} --format json`), ...floor(large)],
  ['`explain`, 10,000 tools', ours(large, explain), ...floor(large)],
  ['`fixTools`, 10,000 tools', node(large, [program('library.js')]), ...floor(large)],
  ['`fix`, 10,000 tools on one line', ours(minified, fix), ...floor(minified)],
  ['`fix`, 10,000 tools, all broken', ours(allBroken, fix), ...floor(allBroken)],

  ['`check`, a server with no annotation', ours(installed, 'check', [0]), ...reading(installed)],
  ['`check`, 600 TypeScript files', ours(ts, 'check'), ...jscodeshift(ts)],
  ['`fix --dry-run`, 600 TypeScript files', ours(ts, dryRun), ...jscodeshift(ts)],
  ['`list`, 100 zod tools', ours(tools, 'list'), ...jscodeshift(tools)],
  ['`add --dry-run`, 100 zod tools', ours(tools, add), ...jscodeshift(tools)],
  ['`check`, 2,000 Python files', ours(py, 'check'), ...reading(py)],
  ['`fix --dry-run`, 2,000 Python files', ours(py, dryRun), ...reading(py)],

  ['`check`, 100,000 tools', ours(huge, check), ...tenth(large, check)],
  ['`fix`, 100,000 tools', ours(huge, fix), ...tenth(large, fix)],
  ['`fix`, 20,000 annotations in one tool', ours(wider, fix), ...tenth(wide, fix)],
  ['`check`, 6,000 TypeScript files', ours(moreTs, 'check'), ...tenth(ts, 'check')],
  [
    '`fix --dry-run`, 2,000 importers of a schema',
    ours(moreShared, dryRun),
    ...tenth(shared, dryRun),
  ],
  ['`list`, 1,000 zod tools', ours(moreTools, 'list'), ...tenth(tools, 'list')],
  ['`add --dry-run`, 1,000 zod tools', ours(moreTools, add), ...tenth(tools, add)],
  ['`check`, 20,000 Python files', ours(morePy, 'check'), ...tenth(py, 'check')],
];

/** `check` on a real repository, which is only read. */
export function rowsFor(folder: string): Row[] {
  const input: Input = () => ({ cwd: resolve(folder) });
  const [work, subject] = [`\`check\`, ${basename(resolve(folder))}`, ours(input, 'check', [0, 1])];
  return [
    [work, subject, ...jscodeshift(input)],
    [work, subject, ...reading(input)],
  ];
}
