import { resolve } from 'node:path';
import type { Argv } from 'yargs';
import { readEarlier } from '../../contract/earlier.js';
import { fixOptionsOf } from '../../fix-flags.js';
import {
  FIX_OPTIONS,
  FLAG,
  single,
  pathsOf,
  REPORT_OPTIONS,
  SERVER_OPTIONS,
  WALK_OPTIONS,
  withUsage,
} from '../options.js';
import { finish } from '../output.js';
import { runReviewed } from '../reviewed.js';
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
        .options({
          strict: { ...FLAG, describe: 'Fail on warnings too' },
          against: {
            ...single('against'),
            describe: 'Fail if a header has gone or changed since this saved list',
          },
          ...REPORT_OPTIONS,
          ...WALK_OPTIONS,
          ...FIX_OPTIONS,
          ...SERVER_OPTIONS,
        })
        .example('$0 check', 'Check the working folder')
        .example('$0 check src tools.json --format json', 'Report to a program')
        .example('$0 check --url http://localhost:3000/mcp', 'Check a running server'),
    async (args) => {
      const options = fixOptionsOf(args);
      const session = openSession({ ...args, paths: pathsOf(args) });
      const { disk, sources } = session;
      const earlier =
        args.against === undefined ? undefined : await readEarlier(resolve(args.against), disk);
      const every = earlier !== undefined;
      const result = await runReviewed(session, { ...options, every }, earlier);
      finish({ ...result, mode: 'check', sources }, args.format, process.stdout, args.strict);
    },
  );
}
