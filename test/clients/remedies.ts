// Follows the remedies that `check` gives for Go and Rust on real servers. Each case has a tool as
// its author first writes it, `NAME_before`, and one with the remedy, `NAME_after`.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from '../../fixtures/live/http.js';
import { BIN } from '../support/paths.js';
import { here, output, requireGoSdk } from './probes.js';
import { markdownTable } from './tables.js';

interface Stack {
  title: string;
  source: string;
  /** Takes a tool's name, and a port to serve HTTP in place of stdio. */
  program: string;
  cases: Case[];
}

interface Case {
  name: string;
  shape: string;
  /** What the report must advise, and `NAME_after` does. */
  remedy: string;
  header: string;
  /** The first call sends the header. Any other must go on working without it. */
  calls: object[];
}

const OPTIONAL = { name: 'optional', header: 'Region', calls: [{ region: 'Zürich' }, {}] };
const NESTED = { name: 'nested', header: 'Zone', calls: [{ site: { zone: 'eu' } }] };

function go(): Stack {
  const version = requireGoSdk();
  output('go', 'go', 'get', './server');
  output('go', 'go', 'build', '-buildvcs=false', '-o', 'target/', './server');
  return {
    title: `Go ${version}`,
    source: here('go/server/main.go'),
    program: here('go/target/server'),
    cases: [
      { ...OPTIONAL, shape: '`*string`', remedy: 'string, with omitempty' },
      { ...NESTED, shape: 'Behind `Ref`', remedy: 'under Properties' },
    ],
  };
}

function rust(): Stack {
  const cargo = (...args: string[]) => output('rust-server', 'cargo', ...args, '--quiet');
  cargo('update');
  cargo('build', '--target-dir', '../rust/target');
  return {
    title: `Rust ${cargo('pkgid', 'rmcp').split('@').at(-1)}`,
    source: here('rust-server/src/main.rs'),
    program: here('rust/target/debug/server'),
    cases: [
      {
        ...OPTIONAL,
        shape: '`Option<String>`',
        remedy: '#[schemars(with = "String")]',
        calls: [...OPTIONAL.calls, { region: null }],
      },
      { ...NESTED, shape: 'A nested struct', remedy: '#[schemars(inline)]' },
      {
        name: 'enum',
        shape: 'An enum',
        remedy: '"type" = "string"',
        header: 'Tier',
        calls: [{ tier: 'Free' }],
      },
    ],
  };
}

const run = (...args: string[]) =>
  spawnSync(process.execPath, [BIN, ...args], { encoding: 'utf8' });

/** What happens without the remedy, once the report is seen to give it at the annotation's line. */
function diagnose({ source, program }: Stack, { name, header, remedy }: Case) {
  const tool = `${name}_before`;
  const { stdout } = run('check', source, '--stdio', `"${program}" ${tool}`, '--format', 'json');
  const report = JSON.parse(stdout);
  const listed = report.tools.find((one: any) => one.name === tool);
  const finding =
    listed?.findings[0] ?? report.findings.find((one: any) => one.message.includes(tool));
  const advice = listed ? listed.fix.refusals[0].remedy : finding.message;
  assert.ok(advice.includes(remedy), `${tool}: the report advises "${advice}"`);
  assert.ok(readFileSync(source, 'utf8').split('\n')[finding.line - 1]!.includes(`"${header}"`));
  return listed ? `\`${listed.verdict}\`` : 'The server does not start';
}

async function call({ program }: Stack, { name, header, calls }: Case) {
  const { origin, close } = await listen(() => {});
  await close();
  const tool = `${name}_after`;
  const server = spawn(program, [tool, new URL(origin).port], { stdio: 'ignore' });
  try {
    for (let tries = 0; tries < 100 && !(await fetch(origin).catch(() => false)); tries++) {
      await sleep(100);
    }
    for (const [index, args] of calls.entries()) {
      const options = ['--url', `${origin}/mcp`, '--tool', tool, '--args', JSON.stringify(args)];
      const { status, stdout, stderr } = run('headers', ...options, '--call');
      assert.equal(status, 0, stderr);
      assert.match(stderr, /accepted the call/);
      assert.doesNotMatch(stderr, /itself then failed/);
      assert.equal(stdout.startsWith(`Mcp-Param-${header}: `), index === 0);
    }
  } finally {
    server.kill();
    await once(server, 'exit');
  }
  return 'The header is sent and accepted';
}

/** The table for docs/clients.md. Throws if a remedy is not given, or does not work. */
export async function proveRemedies() {
  output('../..', process.execPath, 'scripts/build.js');
  const rows = [];
  for (const stack of [go(), rust()]) {
    for (const one of stack.cases) {
      console.log(`${stack.title}: the remedy for ${one.shape}`);
      rows.push([stack.title, one.shape, diagnose(stack, one), await call(stack, one)]);
    }
  }
  return markdownTable(['SDK', 'Argument', 'As first written', 'With the remedy'], rows);
}
