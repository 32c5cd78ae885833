import { InputError } from '../languages/language.js';
import type { Listing } from '../live/list.js';
import { SERVER } from '../live/listed.js';
import { ServerError, type Server } from '../live/server.js';
import type { Disk } from '../project/disk.js';
import { examine } from '../run/examine.js';
import type { RunResult } from '../run/results.js';
import type { RunOptions } from '../run/run.js';
import { say } from './output.js';

/** Beside source, the plan for a listed tool is only advice to its author, so no step is held back. */
const BY_HAND = { unsafe: true, exact: false };

/** Lists a server's tools and examines them. `source` reads the paths that were given with it. */
export async function examineServer(
  server: Server,
  disk: Disk,
  options: RunOptions,
  source?: (options: RunOptions) => Promise<RunResult>,
): Promise<RunResult> {
  const { join, listServer, withLastWords, withListing } = await import('../live/index.js');
  const read = await source?.(options);
  let listing: Listing;
  try {
    listing = await listServer(server);
  } catch (error) {
    if (!read || !(error instanceof ServerError)) throw error;
    // The source often shows why a server does not start.
    say(error.message);
    const unlisted = new InputError('It was not listed, so only the source was checked.', SERVER);
    return withLastWords({ ...read, errors: [unlisted, ...read.errors] }, error.message, disk);
  }

  const { tools } = listing;
  disk.add(SERVER, Buffer.from(`${JSON.stringify({ tools }, null, 2)}\n`));
  const inputs = tools.length > 0 ? [{ file: SERVER, named: true }] : [];
  const listed = await examine(inputs, disk, { ...options, ...(read && BY_HAND) });
  return withListing(read ? join(listed, read, disk) : listed, listing, server);
}
