// npm run bench [-- WORDS]: prints the tables of docs/performance.md, or the rows that have WORDS.
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { BIN, ROOT } from '../test/support/paths.js';
import { catalogue, wideTool } from './catalogues.js';
import { compare, program, type Command } from './measure.js';
import { timePage } from './page.js';
import { pythonRepository, typescriptRepository } from './repositories.js';

const PAIRS = Number(process.env.PAIRS ?? 9);
const scratch = mkdtempSync(join(tmpdir(), 'mcp-header-fix-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** An input, which is generated when a row first needs it. */
type Input = () => Pick<Command, 'cwd' | 'prepare'>;

function repository(generate: () => Record<string, string>): Input {
  let cwd: string | undefined;
  return () => {
    if (cwd) return { cwd };
    cwd = mkdtempSync(join(scratch, 'input-'));
    for (const [name, text] of Object.entries(generate())) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text);
    }
    return { cwd };
  };
}

function jsonFile(generate: () => object, indent = 2): Input {
  const input = repository(() => ({ original: JSON.stringify(generate(), null, indent) }));
  return () => {
    const { cwd } = input();
    return { cwd, prepare: () => copyFileSync(join(cwd, 'original'), join(cwd, 'tools.json')) };
  };
}

const node =
  (input: Input, args: string[], status = 0): (() => Command) =>
  () => ({ ...input(), args, status });
const ours = (input: Input, words: string): (() => Command) =>
  node(input, [BIN, ...words.split(' ')], words.startsWith('fix') ? 0 : 1);
const floor = (input: Input): (() => Command) => node(input, [program('floor.cjs')]);

const small = jsonFile(() => catalogue(3));
const large = jsonFile(() => catalogue(10_000));
const huge = jsonFile(() => catalogue(100_000));
const minified = jsonFile(() => catalogue(10_000), 0);
const allBroken = jsonFile(() => catalogue(10_000, 1));
const [wide, wider] = [jsonFile(() => wideTool(2000)), jsonFile(() => wideTool(20_000))];
const [ts, moreTs] = [
  repository(() => typescriptRepository(600)),
  repository(() => typescriptRepository(6000)),
];
const [py, morePy] = [
  repository(() => pythonRepository(2000)),
  repository(() => pythonRepository(20_000)),
];
const [check, fix] = ['check tools.json', 'fix tools.json'];
const jscodeshift = [
  join(ROOT, 'node_modules/jscodeshift/bin/jscodeshift.js'),
  '--extensions=ts',
  '-t',
  program('parse-only.cjs'),
  'src',
];
const peer = (name: string): [string, () => Command] => [
  name,
  node(large, [program('peer.cjs'), name]),
];

const ROWS: [work: string, subject: () => Command, baseline: string, command: () => Command][] = [
  ['`check`, one small file', ours(small, check), 'bare Node', node(small, ['-e', '0'])],
  ['`fix`, one small file', ours(small, fix), 'bare Node', node(small, ['-e', '0'])],
  [
    '`explain`, one small file',
    ours(small, 'explain tools.json'),
    'bare Node',
    node(small, ['-e', '0']),
  ],
  ['`check`, 10,000 tools', ours(large, check), 'floor', floor(large)],
  ['`fix`, 10,000 tools', ours(large, fix), 'floor', floor(large)],
  ['`fix`, 10,000 tools', ours(large, fix), ...peer('json-schema-ref-parser')],
  ['`fix`, 10,000 tools', ours(large, fix), ...peer('dereference-json-schema')],
  ['`fix --dry-run`, 10,000 tools', ours(large, `${fix} --dry-run`), 'floor', floor(large)],
  [
    '`check --format json`, 10,000 tools',
    ours(large, `${check} --format json`),
    'floor',
    floor(large),
  ],
  ['`explain`, 10,000 tools', ours(large, 'explain tools.json'), 'floor', floor(large)],
  ['`fixTools`, 10,000 tools', node(large, [program('library.js')]), 'floor', floor(large)],
  ['`fix`, 10,000 tools on one line', ours(minified, fix), 'floor', floor(minified)],
  [
    '`fix --dry-run`, 10,000 tools on one line',
    ours(minified, `${fix} --dry-run`),
    'floor',
    floor(minified),
  ],
  ['`check`, 10,000 tools, all broken', ours(allBroken, check), 'floor', floor(allBroken)],
  ['`fix`, 10,000 tools, all broken', ours(allBroken, fix), 'floor', floor(allBroken)],
  [
    '`check`, 600 TypeScript files',
    ours(ts, 'check'),
    'jscodeshift, parsing only',
    node(ts, jscodeshift),
  ],
  [
    '`fix --dry-run`, 600 TypeScript files',
    ours(ts, 'fix --dry-run'),
    'jscodeshift, parsing only',
    node(ts, jscodeshift),
  ],
  [
    '`check`, 2,000 Python files',
    ours(py, 'check'),
    'reading every file',
    node(py, [program('read-all.cjs')]),
  ],
  [
    '`fix --dry-run`, 2,000 Python files',
    ours(py, 'fix --dry-run'),
    'reading every file',
    node(py, [program('read-all.cjs')]),
  ],
  ['`check`, 100,000 tools', ours(huge, check), 'a tenth of them', ours(large, check)],
  ['`fix`, 100,000 tools', ours(huge, fix), 'a tenth of them', ours(large, fix)],
  ['`fix`, 20,000 annotations in one tool', ours(wider, fix), 'a tenth of them', ours(wide, fix)],
  ['`check`, 6,000 TypeScript files', ours(moreTs, 'check'), 'a tenth of them', ours(ts, 'check')],
  ['`check`, 20,000 Python files', ours(morePy, 'check'), 'a tenth of them', ours(py, 'check')],
];

const wanted = (work: string): boolean => work.includes(process.argv.slice(2).join(' '));
const ms = (value: number): string => `${Math.round(value).toLocaleString('en')} ms`;

console.log(
  `Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0]?.model}, ${PAIRS} pairs\n`,
);
console.log(
  '| Work | Time | Peak memory | Baseline | Its time | Ratio |\n|---|--:|--:|---|--:|--:|',
);
for (const [work, subject, baseline, command] of ROWS.filter(([each]) => wanted(each))) {
  const figures = compare(subject(), command(), PAIRS);
  const memory = `${Math.round(figures.megabytes).toLocaleString('en')} MB`;
  console.log(
    `| ${work} | ${ms(figures.ms)} | ${memory} | ${baseline} | ${ms(figures.baselineMs)} | ${figures.ratio.toFixed(2)} |`,
  );
}

if (wanted('the page')) {
  console.log('\n| Opened in the page | Time |\n|---|--:|');
  for (const count of [3, 100, 1000]) {
    const text = JSON.stringify(catalogue(count), null, 2);
    console.log(`| ${count.toLocaleString('en')} tools | ${ms(await timePage(text, PAIRS))} |`);
  }
}
