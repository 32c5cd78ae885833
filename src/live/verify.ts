import { interruptible } from './abort.js';
import { compareListings, type Expected } from './compare.js';
import { AddressTaken } from './http-child.js';
import { listUntil, type Listing } from './list.js';
import { redact } from './redact.js';
import { ServerError, startedServer, type ServerOptions } from './server.js';

export interface VerifyOptions extends Omit<ServerOptions, 'stdio'> {
  /** Starts the server, which speaks stdio unless there is a `url`. */
  readonly command: string;
  readonly cwd?: string | undefined;
  /** The patched tools. */
  readonly expected: readonly Expected[];
  /** Applies the patch. If it throws, it has left the files as they were. */
  readonly write: () => unknown;
  /** Undoes `write`. After an interruption the process ends as soon as this has returned. */
  readonly restore: (interrupted: boolean) => unknown;
}

export type Verification =
  /** Without a listing from before the patch, only the patched tools were looked at. */
  | { readonly ok: true; readonly listedBefore: boolean; readonly listing: Listing }
  /** The files are restored. Each difference is a message that is safe to print. */
  | { readonly ok: false; readonly differences: readonly string[]; readonly listing?: Listing };

/**
 * Applies a patch, and keeps it only if the server then lists what the static proof expects.
 * A `ServerError` means that the options are wrong, and that nothing was written.
 */
export async function verify(options: VerifyOptions): Promise<Verification> {
  const { command, cwd, expected, write, restore } = options;
  const server = startedServer(command, options);

  return interruptible(async (interrupt) => {
    const list = (): Promise<Listing | ServerError> =>
      listUntil(interrupt, server, cwd).catch((error: unknown) => {
        if (error instanceof ServerError) return error;
        throw error;
      });

    // A server may refuse to start for the very fault that the patch mends.
    const first = await list();
    if (first instanceof AddressTaken) throw first;
    const before = first instanceof ServerError ? undefined : first;

    await write();
    let kept = false;
    try {
      const after = await list();
      const listedBefore = before !== undefined;
      if (after instanceof ServerError) {
        return { ok: false, differences: [notListed(after, listedBefore)], listing: before };
      }
      const differences = compareListings(expected, before?.tools, after.tools);
      kept = differences.length === 0;
      return kept
        ? { ok: true, listedBefore, listing: after }
        : {
            ok: false,
            differences: differences.map((text) => redact(text, server)),
            listing: after,
          };
    } finally {
      if (!kept) await restore(interrupt.aborted);
    }
  });
}

function notListed(error: ServerError, listedBefore: boolean): string {
  const when = listedBefore
    ? 'before the patch, but not after it'
    : 'neither before nor after the patch';
  return `The server could be listed ${when}. ${error.message}`;
}
