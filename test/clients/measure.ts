// `npm run test:clients`: serves every sample to the official clients, writes the tables of
// docs/clients.md, and fails where a client contradicts what the product says of it, or where a
// remedy for Go or Rust does not work on a real server.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { analyze } from '../../src/analyze/analyze.js';
import { checkListable } from '../../src/analyze/rules/listable.js';
import { ROOT } from '../support/paths.js';
import { fixtureSamples } from './fixtures.js';
import { observe, outcomeOf, type Column } from './observe.js';
import { currentProbes, earlierProbes, type Probe } from './probes.js';
import { proveRemedies } from './remedies.js';
import { BROKEN, CONFORMING, REWRITTEN, type Sample } from './shapes.js';
import { countTable, shapeTable, writeTables } from './tables.js';

const conforming = [...REWRITTEN, ...CONFORMING];
const fixtures = fixtureSamples();
const samples = [...BROKEN, ...conforming, ...fixtures.broken, ...fixtures.fixed];

async function observeAll(probes: Probe[]) {
  const columns: Column[] = [];
  for (const probe of probes) {
    console.log(`${probe.client} ${probe.version}: ${samples.length} tools`);
    columns.push(await observe(probe, samples));
  }
  return columns;
}

/** A conforming tool gets a warning that names a release exactly when that release mishandles it. */
function contradiction(column: Column, sample: Sample) {
  const release = `${column.client} client ${column.version}`;
  const outcome = outcomeOf(column, sample);
  const warnings = [analyze(sample.schema).findings, checkListable(sample.schema) ?? []]
    .flat()
    .filter(({ rule }) => rule === 'portability' || rule === 'list-rejected')
    .map(({ message }) => message)
    .join(' ');
  if (
    outcome === 'sends' ? !warnings.includes(`${column.client} client`) : warnings.includes(release)
  ) {
    return [];
  }
  return [`${sample.title}: the ${release} gives "${outcome}". Warnings: ${warnings || 'none'}`];
}

function record(columns: Column[]) {
  const rows = columns.flatMap(({ client, version, seen }) =>
    [...seen].map(([{ title }, observation]) => ({ client, version, title, ...observation })),
  );
  const folder = join(ROOT, 'test/.scratch');
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, 'clients.jsonl'),
    rows.map((row) => `${JSON.stringify(row)}\n`).join(''),
  );
}

const remedies = await proveRemedies();
const current = await observeAll(currentProbes());
const earlier = await observeAll(earlierProbes());
record([...current, ...earlier]);

const mendedSince = (sample: Sample) =>
  earlier.some((old) => {
    const successor = current.find(({ client }) => client === old.client)!;
    return outcomeOf(old, sample) !== 'sends' && outcomeOf(successor, sample) === 'sends';
  });

await writeTables(join(ROOT, 'docs/clients.md'), {
  remedies,
  fixtures: countTable(current, { 'Before `fix`': fixtures.broken, 'After `fix`': fixtures.fixed }),
  broken: shapeTable(current, BROKEN),
  rewritten: shapeTable(current, REWRITTEN),
  conforming: shapeTable(current, CONFORMING),
  earlier: shapeTable(earlier, conforming.filter(mendedSince)),
});
console.log('Wrote docs/clients.md, and every header sent to test/.scratch/clients.jsonl.');

const faults = current.flatMap((column) =>
  [...conforming, ...fixtures.fixed].flatMap((sample) => contradiction(column, sample)),
);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
