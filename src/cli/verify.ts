import { review } from '../contract/review.js';
import { InputError } from '../languages/language.js';
import { serverLabel, startedServer, type ServerOptions } from '../live/server.js';
import { replaceFiles, reversed } from '../project/write.js';
import { mapFixed, type Patch, type RunResult } from '../run/results.js';
import { say } from './output.js';
import { replacementsOf } from './patches.js';
import type { Session } from './session.js';

const REFUSAL = {
  kind: 'proof',
  pointer: '',
  reason: 'The fix passed the static proof, and failed the one against the server.',
  remedy: 'Mend what the error above names, or run without --verify.',
} as const;

/** Writes all the patches, and keeps them only if the user's server then lists what was proved. */
export async function writeAndVerify(
  session: Session,
  result: RunResult,
  command: string,
  server: ServerOptions,
): Promise<RunResult> {
  const { verify, withListing } = await import('../live/index.js');
  const started = startedServer(command, server);
  const replacements = new Map(
    result.patches.map((patch) => [patch, replacementsOf(session, patch.changes)]),
  );
  /** The patches that could not be undone. One edited file must not hold back the others. */
  const stuck = new Map<Patch, InputError>();

  function restore(interrupted: boolean): void {
    for (const [patch, files] of replacements) {
      try {
        replaceFiles(files.map(reversed));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        stuck.set(patch, new InputError(`It keeps the patch. ${error.message}`, error.file));
      }
    }
    if (interrupted) say(`Interrupted. ${restored(session, [...stuck.keys()])}`);
  }

  const verification = await verify({
    ...server,
    command,
    expected: result.tools.flatMap(({ tool, outcome }) =>
      outcome?.kind === 'fixed' ? { name: tool.name, headers: outcome.fix.headers } : [],
    ),
    write: () => replaceFiles([...replacements.values()].flat()),
    restore,
  });

  if (verification.ok) {
    if (!verification.listedBefore) {
      say(
        'The server could not be listed before the patch, so only the patched tools were checked.',
      );
    }
    const proved = mapFixed(result, (outcome) => ({ ...outcome, proof: 'server' }));
    const listed = withListing(proved, verification.listing, started);
    return review(listed, { contract: session.contract, partial: true });
  }

  const patches = [...stuck.keys()];
  const differences = verification.differences.map((text) => `  ${text}\n`).join('');
  say(`error: The proof against the server failed. ${restored(session, patches)}\n${differences}`);
  const refused = mapFixed(result, (_, { place }) => ({
    kind: 'refused',
    refusals: [{ ...REFUSAL, place }],
  }));
  const { listing } = verification;
  return {
    ...refused,
    patches,
    errors: [...result.errors, ...stuck.values()],
    server: listing && { label: serverLabel(started), revision: listing.revision },
  };
}

function restored({ sources }: Session, stuck: readonly Patch[]): string {
  const files = stuck.flatMap(({ changes }) => changes.map(({ file }) => sources.label(file)));
  return `Every file is restored${files.length > 0 ? `, except for ${files.join(', ')}` : ''}.`;
}
