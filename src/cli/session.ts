import { isAbsolute, resolve } from 'node:path';
import type { PlacedContract } from '../contract/contract.js';
import { UsageError } from '../errors.js';
import { InputError } from '../languages/language.js';
import { SERVER } from '../live/listed.js';
import { serverFrom, serverLabel, type ServerOptions } from '../live/server.js';
import { memoize } from '../memo.js';
import { MAX_BYTES, TOO_LARGE } from '../project/bytes.js';
import { findContract } from '../project/contract-file.js';
import { discover, type Discovery } from '../project/discover.js';
import { openDisk, type Disk } from '../project/disk.js';
import { editScope } from '../project/scope.js';
import { isInside, labelOf, repositoryOf } from '../project/top.js';
import { createSources, type Sources } from '../report/sources.js';
import { examine } from '../run/examine.js';
import type { RunResult } from '../run/results.js';
import type { RunOptions } from '../run/run.js';
import { createProgress } from './terminal.js';
import { examineServer } from './with-server.js';

/** A name that no file has, since files go by absolute paths. */
export const STDIN = '<stdin>';

export interface InputArguments extends ServerOptions {
  readonly paths?: readonly string[] | undefined;
  readonly exclude?: readonly string[] | undefined;
  /** The earlier list, which a walk must not take for a part of the present one. */
  readonly against?: string | undefined;
}

/** The inputs of one command, wherever they come from. */
export interface Session {
  readonly disk: Disk;
  readonly sources: Sources;
  /** The name of the one input that is not a file, if the input is such. */
  readonly stream: typeof STDIN | typeof SERVER | undefined;
  readonly contract: PlacedContract | undefined;
  run(options: RunOptions): Promise<RunResult>;
  /** The same for a whole folder. Undefined if that is no more, or if the input is not files alone. */
  widenedTo(folder: string): Session | undefined;
}

export function openSession(args: InputArguments, disk = openDisk(process.cwd())): Session {
  const { paths = [], exclude = [] } = args;
  const server = serverFrom(args);
  if (paths.includes('-') && (paths.length > 1 || server))
    throw new UsageError('Give "-" alone, without other paths or a server.');

  const roots = paths.length > 0 ? paths : ['.'];
  const stream = paths[0] === '-' ? STDIN : server && paths.length === 0 ? SERVER : undefined;
  const against = args.against === undefined ? undefined : resolve(args.against);
  const label = memoize((file: string) => {
    if (file === SERVER) return server ? serverLabel(server) : 'the server';
    return isAbsolute(file) ? labelOf(disk.root, file) : file;
  });

  async function examinePaths(options: RunOptions): Promise<RunResult> {
    const { inputs, errors, given } = stream
      ? await readStandardInput(disk)
      : await discover(roots, exclude, disk);
    const outOfScope = editScope(disk, given);
    const progress = createProgress();
    const peek = (file: string): string => {
      progress.show(() => `Reading ${inputs.length} files…`);
      return disk.peek(file);
    };
    const result = await examine(
      inputs.filter(({ file, named }) => named || file !== against),
      { ...disk, peek },
      {
        ...options,
        forbids: (file) => (stream ? undefined : (outOfScope(file) ?? options.forbids?.(file))),
        onProgress: (done, total) => progress.show(() => `Checking tool ${done} of ${total}…`),
      },
    ).finally(() => progress.clear());
    return { ...result, errors: [...errors, ...result.errors] };
  }

  return {
    disk,
    stream,
    contract: findContract(disk),
    sources: createSources(
      (file) => disk.peek(file),
      label,
      (file) => labelOf(repositoryOf(disk.root, disk) ?? disk.root, file),
    ),
    run: (options) =>
      server
        ? examineServer(server, disk, options, stream ? undefined : examinePaths)
        : examinePaths(options),
    widenedTo: (folder) =>
      stream || server || roots.some((path) => isInside(resolve(path), folder))
        ? undefined
        : openSession({ ...args, paths: [folder] }, disk),
  };
}

async function readStandardInput(disk: Disk): Promise<Discovery> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_BYTES)
      return { inputs: [], errors: [new InputError(TOO_LARGE, STDIN)], given: [] };
    chunks.push(chunk);
  }
  disk.add(STDIN, Buffer.concat(chunks));
  return { inputs: [{ file: STDIN, named: true }], errors: [], given: [] };
}
