import { dirname } from 'node:path';
import type { EarlierTool } from '../contract/drift.js';
import { review } from '../contract/review.js';
import type { RunResult } from '../run/results.js';
import type { RunOptions } from '../run/run.js';
import type { Session } from './session.js';

/** A run that is held to the contract, and to an earlier list if there is one. */
export async function runReviewed(
  session: Session,
  options: RunOptions,
  earlier?: readonly EarlierTool[],
): Promise<RunResult> {
  const { contract } = session;
  const run = await session.run({ ...options, contract });
  const result = review(run, { contract, earlier });

  // One package of a monorepo need not use every line of the contract at its top.
  const file = contract?.locate([]).file;
  if (file === undefined || !result.findings.some(({ place }) => place.file === file))
    return result;
  const around = session.widenedTo(dirname(file));
  const whole = await around?.run({ contract, choose: () => undefined });
  return whole ? review(run, { contract, earlier, whole }) : result;
}
