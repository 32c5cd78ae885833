import { UsageError } from '../errors.js';
import type { Server } from '../live/server.js';
import type { Disk } from '../project/disk.js';
import { examine } from '../run/examine.js';
import type { RunResult } from '../run/results.js';
import type { RunOptions } from '../run/run.js';

/** The name of a server's tool list. No file has it, since files go by absolute paths. */
export const SERVER = '<server>';

/** Lists a server's tools and examines them. `source` reads the paths that were given with it. */
export async function examineServer(
  server: Server,
  disk: Disk,
  options: RunOptions,
  source?: (options: RunOptions) => Promise<RunResult>,
): Promise<RunResult> {
  if (source) throw new UsageError('Give paths or a server, not both.');
  const { listTools } = await import('../live/list.js');
  const tools = await listTools(server);
  disk.add(SERVER, Buffer.from(`${JSON.stringify({ tools }, null, 2)}\n`));
  return examine(tools.length > 0 ? [{ file: SERVER, named: true }] : [], disk, options);
}
