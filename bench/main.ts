// Prints the tables of docs/performance.md.
//
//   npm run bench -- [--only WORDS]… [--node BINARY] [--seconds N] [FOLDER]…
//
// Each FOLDER is a real repository to measure as well. --only keeps the rows that have WORDS.
// A row takes up to nine pairs of runs, and starts no further pair after N seconds.
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { catalogue } from './catalogues.js';
import { compare, MAX_PAIRS } from './measure.js';
import { timePage } from './page.js';
import { ROWS, rowsFor } from './rows.js';

const { values, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', multiple: true, default: [''] },
    node: { type: 'string', default: process.execPath },
    seconds: { type: 'string', default: '2.5' },
  },
});
const wanted = (work: string): boolean => values.only.some((words) => work.includes(words));
const whole = (value: number): string => Math.round(value).toLocaleString('en');
const printRow = (...cells: (string | number)[]): void => console.log(`| ${cells.join(' | ')} |`);

const version = execFileSync(values.node, ['-p', 'process.versions.node'], { encoding: 'utf8' });
console.log(`Node ${version.trim()}, ${cpus().length} cores of ${cpus()[0]?.model}\n`);
printRow('Work', 'Time', 'Peak memory', 'Baseline', 'Its time', 'Ratio', 'Pairs');
printRow('---', '--:', '--:', '---', '--:', '--:', '--:');
for (const [work, subject, baseline, command] of [...folders.flatMap(rowsFor), ...ROWS]) {
  if (!wanted(work)) continue;
  const { ms, megabytes, baselineMs, ratio, pairs } = compare(subject(), command(), {
    node: values.node,
    seconds: Number(values.seconds),
  });
  const times = [`${whole(ms)} ms`, `${whole(megabytes)} MB`, baseline, `${whole(baselineMs)} ms`];
  printRow(work, ...times, ratio.toFixed(2), pairs);
}

if (wanted('the page')) {
  console.log('\n| Opened in the page | Time |\n| --- | --: |');
  for (const count of [3, 100, 1000]) {
    const text = JSON.stringify(catalogue(count), null, 2);
    printRow(`${whole(count)} tools`, `${whole(await timePage(text, MAX_PAIRS))} ms`);
  }
}
