import { finding, quote, type Finding } from '../analyze/finding.js';
import { formatPath } from '../analyze/routes.js';
import { ANNOTATION, type Schema } from '../analyze/schema.js';
import type { WantedHeader } from '../rewrite/types.js';
import { unmet } from '../rewrite/wanted.js';
import type { Contract } from './contract.js';

export function wantedBy({ headers = {} }: Contract): WantedHeader[] {
  return Object.entries(headers).flatMap(([name, paths]) =>
    paths.map((path) => ({ name, path: path.split('.') })),
  );
}

/** `missing-header` and `wrong-header`. Throws a `LimitError` for a schema past the limits. */
export function checkWanted(schema: Schema, wanted: readonly WantedHeader[]): Finding[] {
  return unmet(schema, wanted).map((one) => {
    const { name: header, pointer } = one;
    const sends = one.kind === 'missing' ? 'no header' : quote(one.sent);
    const message = `${formatPath(one.path)} sends ${sends}, and the contract asks for ${quote(header)}.`;
    return one.kind === 'missing'
      ? { ...finding('missing-header', message, pointer), header }
      : { ...finding('wrong-header', message, pointer, ANNOTATION), header };
  });
}
