import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { getNodeValue, parseTree } from 'jsonc-parser';
import { ROOT } from '../support/paths.js';
import type { Sample } from './shapes.js';

const FIXTURES = join(ROOT, 'fixtures/json');

/** The input schema of a fixture's first tool. */
export function inputSchemaIn(text: string) {
  const value = JSON.parse(JSON.stringify(getNodeValue(parseTree(text)!)));
  return (value.tools?.[0] ?? value).inputSchema;
}

/** Each JSON fixture that `fix` rewrites and that has a call, before and after. */
export function fixtureSamples() {
  const broken: Sample[] = [];
  const fixed: Sample[] = [];
  for (const name of readdirSync(FIXTURES)) {
    const read = (file: string) => readFileSync(join(FIXTURES, name, file), 'utf8');
    const { expect, call } = JSON.parse(read('case.json'));
    if (expect !== 'fixed' || !call) continue;
    const sample = (file: string) => ({
      title: `${name}/${file}`,
      schema: inputSchemaIn(read(file)),
      arguments: call.arguments,
      headers: Object.fromEntries(new Headers(call.headers)),
    });
    broken.push(sample('input.json'));
    fixed.push(sample('output.json'));
  }
  return { broken, fixed };
}
