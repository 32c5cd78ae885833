import type { Argv } from 'yargs';
import { isError, type Finding } from '../../analyze/finding.js';
import { withoutCopies } from '../../contract/copies.js';
import { review } from '../../contract/review.js';
import { formatError } from '../../report/text.js';
import {
  FLAG,
  pathsOf,
  REPORT_OPTIONS,
  SERVER_OPTIONS,
  WALK_OPTIONS,
  withUsage,
} from '../options.js';
import { printFindings } from '../output.js';
import { openSession } from '../session.js';

const SUMMARY = 'Show which tool sends which argument as which header';

export function addList(cli: Argv): Argv {
  return cli.command(
    'list',
    SUMMARY,
    (parser) =>
      withUsage(parser, 'list [paths…]', `${SUMMARY}. Takes any input that check takes.`)
        .options({
          candidates: { ...FLAG, describe: 'Rank the arguments that could carry a header instead' },
          format: { ...REPORT_OPTIONS.format, choices: ['text', 'json'] },
          ...WALK_OPTIONS,
          ...SERVER_OPTIONS,
        })
        .example('$0 list --candidates', 'See what is worth routing on')
        .example('$0 list --format json > released.json', 'Save a list for check --against'),
    async (args) => {
      const session = openSession({ ...args, paths: pathsOf(args) });
      const { sources, contract } = session;
      const read = await session.run({ every: true, choose: () => undefined });
      const result = review(read, { contract, partial: true });
      const report = {
        ...result,
        tools: withoutCopies(result.tools),
        mode: 'check',
        sources,
        colour: false,
      } as const;

      const { formatCandidates, formatInventory, formatListJson } =
        await import('../../report/list.js');
      const { candidates = false } = args;
      if (args.format === 'json')
        process.stdout.write(formatListJson(report, candidates, contract));
      else
        process.stdout.write((candidates ? formatCandidates : formatInventory)(report, contract));

      const tools = result.tools.map((each) => ({
        ...each,
        findings: each.findings.filter(qualifiesTable),
      }));
      const findings = result.findings.filter(qualifiesTable);
      for (const error of result.errors) process.stderr.write(formatError(error, sources));
      printFindings({ ...result, tools, findings }, sources);
      const isWhole = ![...tools.flatMap((each) => each.findings), ...findings].some(isError);
      process.exitCode = result.errors.length > 0 ? 2 : Number(!isWhole);
    },
  );
}

/** Whether a finding means that the table is not the whole truth. The rest is for `check` to say. */
function qualifiesTable({ rule }: Finding): boolean {
  return ['unreadable-source', 'unaccounted', 'list-rejected', 'old-revision'].includes(rule);
}
