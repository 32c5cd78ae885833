import type { Position } from '../analyze/positions.js';
import { formatPath } from '../analyze/routes.js';
import { keyOfName } from '../analyze/rules/unique.js';
import type { Argument } from './arguments.js';
import type { Context, Decision } from './context.js';

/** A header can be on exponentially many arguments. A refusal offers so many of them. */
export const MAX_CHOICES = 12;

/** Several arguments for one header. */
export interface Rivalry {
  readonly name: string;
  readonly rivals: readonly [Argument, ...Argument[]];
  /** The argument that the user has chosen, if it is a rival. */
  readonly chosen: Argument | undefined;
  /** Where a refusal points, and why a choice is needed. */
  readonly site: Position;
  readonly reason: string;
  readonly decideOn: (argument: Argument) => Decision;
}

/** The dotted path that `keep` gives for a header. */
export function choiceFor({ options }: Context, name: string): string | undefined {
  const choices = Object.entries(options.keep ?? {});
  return choices.find(([header]) => keyOfName(header) === keyOfName(name))?.[1];
}

/**
 * The decision for the chosen rival, or else a refusal that offers those that can carry a header.
 * Of a string `zone` and an array `zones`, it offers `zone` alone.
 */
export function chooseAmong(context: Context, rivalry: Rivalry): Decision {
  const { name, rivals, chosen, site, decideOn } = rivalry;
  const decision = chosen && decideOn(chosen);
  if (decision && decision.kind !== 'unfixable') return decision;

  const choices = rivals
    .filter((rival) => decideOn(rival).kind !== 'unfixable')
    .map(({ path }) => formatPath(path));
  if (choices.length === 0) return decision ?? decideOn(rivals[0]);

  const choice = choiceFor(context, name);
  const miss = choice === undefined ? undefined : `The choice, ${choice}, is not among them.`;
  const reason = [rivalry.reason, decision?.refusal.reason ?? miss].filter(Boolean).join(' ');
  return {
    kind: 'locked',
    refusal: {
      kind: 'choice',
      pointer: site.pointer,
      reason,
      remedy: 'Choose the argument that carries it. The others then send no header.',
      liftedBy: { option: 'keep', header: name, choices },
    },
  };
}
