import yargs from 'yargs';
import manifest from '../../package.json' with { type: 'json' };
import { UsageError } from '../errors.js';
import { InputError } from '../languages/language.js';
import { ServerError } from '../live/server.js';
import { openDisk } from '../project/disk.js';
import { createSources } from '../report/sources.js';
import { formatError } from '../report/text.js';
import { printable } from '../report/printable.js';
import { addAdd } from './commands/add.js';
import { addCheck } from './commands/check.js';
import { addExplain } from './commands/explain.js';
import { addFix } from './commands/fix.js';
import { addHeaders } from './commands/headers.js';
import { addList } from './commands/list.js';
import { addLsp } from './commands/lsp.js';
import { addPlayground } from './commands/playground.js';
import { labelOf } from '../project/top.js';
import { tuneForShortRun } from './engine.js';

tuneForShortRun();

const streams = [process.stdout, process.stderr];
// A reader that has seen enough, as `head` has, is not an error.
for (const stream of streams) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exitCode = 2;
  });
}

const cli = [addCheck, addFix, addAdd, addList, addExplain, addHeaders, addLsp, addPlayground]
  .reduce((parser, add) => add(parser), yargs(process.argv.slice(2)))
  .scriptName('mcp-header-fix')
  .usage(
    '$0 <command> [paths…] [options]\n\nFinds and fixes the x-mcp-header annotations that make MCP clients drop a tool, in JSON, zod and Pydantic.',
  )
  .example('$0 check', 'Check the working folder')
  .example('$0 fix --dry-run', 'See the fixes as a diff')
  .example('$0 add Region=region', 'Send an argument as a header, in every tool')
  .example('$0 fix --help', 'See the options of a command')
  .epilogue(
    'Exit codes: 0, no error was found; 1, there is a finding that is an error; 2, bad usage or input.',
  )
  .parserConfiguration({ 'parse-positional-numbers': false, 'dot-notation': false })
  .locale('en')
  .demandCommand(1, 'Name a command, such as check or fix.')
  .strictCommands()
  .strictOptions()
  .version(manifest.version)
  .alias('help', 'h')
  .wrap(Math.min(100, process.stdout.columns ?? 100))
  .exitProcess(false)
  .fail((message: string | null, error: Error | undefined) => {
    throw message ? new UsageError(message) : error;
  });

// yargs lays out the help after every command, in case it is asked for later. It never is, and
// that takes longer than checking a file.
const internals = cli as unknown as { getInternalMethods(): { getUsageInstance(): object } };
Object.assign(internals.getInternalMethods().getUsageInstance(), { cacheHelpMessage() {} });

void main();

async function main(): Promise<void> {
  try {
    await cli.parseAsync();
  } catch (error) {
    process.stderr.write(`${printable(describe(error), '\n')}\n`);
    process.exitCode = 2;
  }
  // Left to end by itself, Node first waits for code that it is still optimizing.
  await Promise.all(streams.map((stream) => new Promise((flushed) => stream.write('', flushed))));
  process.exit();
}

function describe(error: unknown): string {
  if (error instanceof UsageError)
    return `error: ${error.message}\nRun "mcp-header-fix --help" for usage.`;
  if (error instanceof ServerError) return `error: ${error.message}`;
  if (error instanceof InputError) {
    const disk = openDisk(process.cwd());
    const sources = createSources(
      (file) => disk.peek(file),
      (file) => labelOf(disk.root, file),
    );
    return formatError(error, sources).trimEnd();
  }
  return `error: mcp-header-fix has a bug. Please report it, with this:\n${error instanceof Error ? error.stack : String(error)}`;
}
