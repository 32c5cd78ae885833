import Ajv07 from 'ajv';
import Ajv2019 from 'ajv/dist/2019.js';
import Ajv2020 from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { checkTool, fixTool, type FixOptions, type Step } from '../../src/index.js';
import { withoutAnnotations } from '../../src/rewrite/proof.js';
import { random, seeds, type Random } from '../support/random.js';
import {
  DRAFT_07,
  DRAFT_2019,
  generateSchema,
  generateValue,
  NAMES,
  SCALARS,
} from '../support/schemas.js';

/** One validator for each way in which the schema's draft is read. */
function validators(schema: any) {
  const options = { strict: false, meta: false, validateSchema: false, logger: false } as const;
  if (schema.$schema !== DRAFT_07) {
    return [new (schema.$schema === DRAFT_2019 ? Ajv2019 : Ajv2020)(options).compile(schema)];
  }
  // Ajv's option ignores every sibling of $ref but the type.
  const untyped = JSON.parse(JSON.stringify(schema), (_, value) =>
    value?.$ref ? { ...value, type: undefined } : value,
  );
  return [
    new Ajv07(options).compile(schema),
    new Ajv07({ ...options, ignoreKeywordsWithRef: true }).compile(untyped),
  ];
}

const at = (value: any, path: readonly string[]) => path.reduce((each, key) => each?.[key], value);

function withValueAt(value: any, [key, ...rest]: readonly string[], leaf: unknown): any {
  if (key === undefined) return leaf;
  const object = value?.constructor === Object ? value : {};
  return { ...object, [key]: withValueAt(object[key], rest, leaf) };
}

/** One or two headers for arguments that a generated schema may have, under new names or its own. */
function generateContract({ below, pick }: Random) {
  const path = () => Array.from({ length: 1 + below(2) }, () => pick(NAMES)).join('.');
  const [first, second] = [path(), path()];
  return { headers: { [pick(['W', 'H0'])]: [first], ...(first !== second && { V: [second] }) } };
}

function compare(
  given: FixOptions,
  excused: (step: Step, value: unknown) => boolean,
  adds = false,
) {
  const seen = { fixed: 0, accepted: 0, kinds: new Set<string>() };
  for (const seed of seeds(500)) {
    const source = random(seed);
    const generated = generateSchema(source);
    const strips = adds && source.chance(60);
    const inputSchema = strips ? (withoutAnnotations(generated) as object) : generated;
    const options = adds ? { ...given, contract: generateContract(source) } : given;
    const text = JSON.stringify(inputSchema);
    const result = fixTool({ inputSchema }, options);
    expect(JSON.stringify(inputSchema)).toBe(text);
    expect(
      result.refusals.filter(({ reason }) => reason.includes('proof')),
      text,
    ).toEqual([]);
    if (result.status !== 'fixed') continue;

    const values = Array.from({ length: 60 }, () => generateValue(source));
    for (const { path } of result.headers) {
      for (const base of [{}, ...values.slice(0, 8)]) {
        values.push(...SCALARS.map((leaf) => withValueAt(base, path, leaf)));
        values.push(withValueAt(base, [...path.slice(0, -1), 'c'], 'x'));
      }
    }
    let before;
    try {
      before = validators(inputSchema).map((validate) => values.map((value) => validate(value)));
    } catch {
      continue; // A reference that loops, or that the generator left dangling.
    }

    const context = `${text}\n${JSON.stringify(result.tool.inputSchema)}`;
    expect(checkTool(result.tool).verdict, context).toBe('conforms');
    expect(fixTool(result.tool, options).status, context).toBe('unchanged');
    for (const [reading, validate] of validators(result.tool.inputSchema).entries()) {
      const changed = values.filter(
        (value, index) =>
          validate(value) !== before[reading]?.[index] &&
          !result.steps.some((step) => excused(step, value)),
      );
      expect(changed.slice(0, 1), `reading ${reading}\n${context}\n`).toEqual([]);
    }
    seen.fixed++;
    seen.accepted += before[0]?.filter(Boolean).length ?? 0;
    for (const { kind } of result.steps) seen.kinds.add(kind);
  }
  expect(seen.fixed).toBeGreaterThan(50);
  expect(seen.accepted).toBeGreaterThan(1000);
  return [...seen.kinds];
}

const isReportedNull = ({ kind, path = [] }: Step, value: unknown) =>
  kind === 'collapse-null' && at(value, path) === null;

const isReportedGap = ({ kind, path = [] }: Step, value: unknown) =>
  kind === 'make-optional' && at(value, path) === undefined;
const isReported = (step: Step, value: unknown) =>
  isReportedNull(step, value) || isReportedGap(step, value);

test('an exact fix changes no verdict', () => {
  const kinds = compare({ exact: true }, () => false);
  expect(kinds).toEqual(
    expect.arrayContaining(['inline', 'unwrap', 'restate', 'redirect-reference']),
  );
});

test('a default fix changes only the verdicts on the nulls that it reports', () => {
  expect(compare({}, isReportedNull)).toContain('collapse-null');
});

test('an unsafe fix also changes only the verdicts on arguments that it makes optional', () => {
  const kinds = compare({ unsafe: true, stripUnfixable: true }, isReported);
  expect(kinds).toEqual(expect.arrayContaining(['make-optional', 'strip']));
});

test('adding and renaming change no other verdicts', () => {
  const kinds = compare({ unsafe: true }, isReported, true);
  expect(kinds).toEqual(expect.arrayContaining(['annotate', 'rename', 'inline', 'restate']));
});
