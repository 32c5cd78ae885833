import type { Slot } from '../evaluate/values.js';
import { isAtLeast, isBelow } from '../python/versions.js';
import type { Origin } from '../tools/describe.js';
import type { Project } from './project.js';
import { RefusalError } from './refusal.js';

/** The first FastMCP that leaves a parameter's type as it is written, on every Python. */
const SOUND_FASTMCP = '4.0.11';

/**
 * Python 3.10 makes a parameter that defaults to None `Optional` once more, and an older FastMCP
 * advertises that: a new `anyOf` around whatever a fix writes.
 */
export function checkFramework(
  { modules }: Project,
  { isFastMcp }: Extract<Origin, { kind: 'parameters' }>,
  fixed: readonly Slot[],
  defaulted: ReadonlySet<Slot>,
): void {
  const slot = isFastMcp && fixed.find((each) => defaulted.has(each) || each.value?.() === null);
  if (!slot) return;
  const environment = modules.environmentOf(slot.span.source.file);
  const [fastmcp, python] = [environment.versionOf('fastmcp'), environment.python()];
  if (!isBelow(fastmcp, SOUND_FASTMCP) || !python.lowest || isAtLeast(python, '3.11')) return;
  const version = fastmcp.exact ?? `below ${fastmcp.below}`;
  throw new RefusalError(
    `On Python 3.10, FastMCP ${version} puts ${slot.name} behind one more anyOf because it defaults to None, which would undo the fix.`,
    `Upgrade FastMCP to ${SOUND_FASTMCP} or later, or Python to 3.11 or later.`,
    slot.span,
  );
}
