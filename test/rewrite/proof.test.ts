import { expect, test } from 'vitest';
import { plan } from '../../src/rewrite/plan.js';
import { disprove } from '../../src/rewrite/proof.js';
import type { Fix } from '../../src/rewrite/types.js';
import { H } from '../support/tools.js';

const HOST = { generated: true, validates: false };
const NULLABLE = ['string', 'null'];

const branch = (type: unknown, required: string[], rest = {}) => ({
  type: 'object',
  properties: { zone: { type, ...rest } },
  required,
});

test.each([
  ['string', [], ['zone'], undefined],
  ['string', ['zone'], ['zone'], 'the root would require other properties'],
  [NULLABLE, [], ['zone'], 'the root would require other properties'],
  [NULLABLE, [], [], undefined],
])(
  'beside a branch of %j, a null default may leave %j and %j required: %s',
  (type, first, second, problem) => {
    const annotated = { [H]: 'Zone' };
    const before = {
      type: 'object',
      oneOf: [branch(NULLABLE, ['zone'], annotated), branch(type, ['zone'], annotated)],
    };
    const after = {
      type: 'object',
      oneOf: [branch(NULLABLE, first), branch(type, second)],
      properties: { zone: { type: 'string', ...annotated } },
    };
    expect(disprove(before, plan(before, {}, HOST) as Fix, after, HOST)).toBe(problem);
  },
);
