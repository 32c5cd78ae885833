import { finding, quote, type Finding } from '../finding.js';
import type { Position } from '../positions.js';
import { ANNOTATION } from '../schema.js';
import { isToken } from './name.js';

const PREFIX = /^mcp-param-(?=.)/i;
/** By default nginx passes a header only if its name has nothing else. */
const NOT_FOR_NGINX = /[^A-Za-z\d-]+/g;

/** A valid name that will not arrive as its author expects. */
export function checkRiskyName({ schema, pointer }: Position): Finding | undefined {
  const name = schema[ANNOTATION];
  if (typeof name !== 'string' || !isToken(name)) return undefined;
  const better = name.replace(PREFIX, '').replace(NOT_FOR_NGINX, '-');
  if (better === name) return undefined;
  const stray = name.match(NOT_FOR_NGINX)?.[0];
  const risk = stray
    ? `has ${quote(stray)}, and nginx with default settings removes such a header, so calls through it fail with -32020`
    : `repeats the prefix that clients add, so they send Mcp-Param-${name}`;
  const message = `${quote(name)} ${risk}. Name it ${quote(better)}.`;
  return finding('risky-name', message, pointer, ANNOTATION);
}
