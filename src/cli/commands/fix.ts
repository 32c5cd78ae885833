import type { Argv } from 'yargs';
import { runAndWrite, WRITE_OPTIONS } from '../fixing.js';
import { pathsOf, withUsage } from '../options.js';
import { runReviewed } from '../reviewed.js';

const SUMMARY = 'Rewrite those annotations, prove the result, and write it';

export function addFix(cli: Argv): Argv {
  return cli.command(
    'fix',
    SUMMARY,
    (parser) =>
      withUsage(
        parser,
        'fix [paths…]',
        `${SUMMARY}. Paths are files, folders or globs. "fix -" reads JSON on standard input and prints it fixed.`,
      )
        .options(WRITE_OPTIONS)
        .example('$0 fix --dry-run', 'See the diff for the working folder')
        .example('$0 fix tools.json --keep Zone=to.zone', 'Choose between two arguments')
        .example('$0 fix src --verify "node src/server.js"', 'Prove the patch on the real server'),
    (args) => runAndWrite(args, pathsOf(args), runReviewed),
  );
}
