import type { Argv } from 'yargs';
import {
  FIX_OPTIONS,
  fixOptionsOf,
  pathsOf,
  REPORT_OPTIONS,
  SERVER_OPTIONS,
  WALK_OPTIONS,
  withUsage,
} from '../options.js';
import { finish } from '../output.js';
import { openSession } from '../session.js';

const SUMMARY = 'Find the annotations that make clients drop a tool';

export function addCheck(cli: Argv): Argv {
  return cli.command(
    'check',
    SUMMARY,
    (parser) =>
      withUsage(
        parser,
        'check [paths…]',
        `${SUMMARY}. Writes nothing. Paths are files, folders or globs, and "-" is JSON on standard input.`,
      )
        .options({ ...REPORT_OPTIONS, ...WALK_OPTIONS, ...FIX_OPTIONS, ...SERVER_OPTIONS })
        .example('$0 check', 'Check the working folder')
        .example('$0 check src tools.json --format json', 'Report to a program')
        .example('$0 check --url http://localhost:3000/mcp', 'Check a running server'),
    async (args) => {
      const options = fixOptionsOf(args);
      const session = await openSession({ ...args, paths: pathsOf(args) });
      const result = await session.run(options);
      finish({ ...result, mode: 'check', sources: session.sources }, args.format, process.stdout);
    },
  );
}
