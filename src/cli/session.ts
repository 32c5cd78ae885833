import { languageOf } from '../languages/index.js';
import { InputError, type Input } from '../languages/language.js';
import { serverFrom, serverLabel, type Server, type ServerOptions } from '../live/server.js';
import { createSources, type Sources } from '../report/sources.js';
import type { RunResult } from '../run/results.js';
import { run, type RunOptions } from '../run/run.js';
import { discover, labelOf } from '../project/discover.js';
import { MAX_BYTES, openDisk, TOO_LARGE, type Disk } from '../project/disk.js';
import { createProgress, UsageError } from './terminal.js';

/** Names that no file has, since files go by absolute paths. */
export const STDIN = '<stdin>';
export const SERVER = '<server>';

export interface InputArguments extends ServerOptions {
  readonly paths?: readonly string[] | undefined;
  readonly exclude?: readonly string[] | undefined;
}

/** The inputs of one command, wherever they come from. */
export interface Session {
  readonly disk: Disk;
  readonly sources: Sources;
  /** The name of the one input that is not a file, if the input is such. */
  readonly stream: typeof STDIN | typeof SERVER | undefined;
  run(options: RunOptions): Promise<RunResult>;
}

export async function openSession(args: InputArguments): Promise<Session> {
  const { paths = [], exclude = [] } = args;
  const server = serverFrom(args);
  if (server && paths.length > 0) throw new UsageError('Give paths or a server, not both.');
  if (paths.includes('-') && paths.length > 1)
    throw new UsageError('Give "-" alone, without other paths.');

  const disk = openDisk(process.cwd());
  const stream = server ? SERVER : paths[0] === '-' ? STDIN : undefined;
  const { inputs, errors } = stream
    ? await openStream(disk, server)
    : await discover(paths.length > 0 ? paths : ['.'], exclude, disk);

  const labels = new Map<string, string>([[STDIN, STDIN]]);
  if (server) labels.set(SERVER, serverLabel(server));
  const label = (file: string): string => {
    if (!labels.has(file)) labels.set(file, labelOf(disk.root, file));
    return labels.get(file) ?? file;
  };

  return {
    disk,
    stream,
    sources: createSources((file) => disk.read(file), label),
    async run(options) {
      const progress = createProgress();
      const workspace = {
        ...disk,
        peek(file: string): string {
          progress.show(() => `Reading ${inputs.length} files…`);
          return disk.peek(file);
        },
      };
      const onProgress = (done: number, total: number): void =>
        progress.show(() => `Checking tool ${done} of ${total}…`);
      const result = await run(inputs, languageOf, workspace, { ...options, onProgress }).finally(
        () => progress.clear(),
      );
      return { ...result, errors: [...errors, ...result.errors] };
    },
  };
}

async function openStream(
  disk: Disk,
  server: Server | undefined,
): Promise<{ inputs: Input[]; errors: InputError[] }> {
  if (server) {
    const { listTools } = await import('../live/list.js');
    const tools = await listTools(server);
    disk.add(SERVER, Buffer.from(`${JSON.stringify({ tools }, null, 2)}\n`));
    return { inputs: tools.length > 0 ? [{ file: SERVER, named: true }] : [], errors: [] };
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_BYTES)
      return { inputs: [], errors: [new InputError(TOO_LARGE, STDIN)] };
    chunks.push(chunk);
  }
  disk.add(STDIN, Buffer.concat(chunks));
  return { inputs: [{ file: STDIN, named: true }], errors: [] };
}
