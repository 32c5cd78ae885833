import { finding, quote, type Finding } from '../finding.js';
import type { Position } from '../positions.js';
import { ANNOTATION } from '../schema.js';
import { isPersonal, nameAt, secretIn } from '../secrets.js';

/** Proxies and their logs see headers, so the specification advises against these. */
export function checkSensitive(site: Position): Finding | undefined {
  const { schema, pointer } = site;
  const name = schema[ANNOTATION];
  const names = typeof name === 'string' ? [nameAt(site), name] : [nameAt(site)];
  const what = secretIn(names, [schema]) ?? (isPersonal(names, [schema]) && 'personal data');
  if (!what) return undefined;
  const message = `${quote(name)} seems to put ${what} in a header, where proxies can read and log it. Route on another argument.`;
  return finding('sensitive-value', message, pointer, ANNOTATION);
}
