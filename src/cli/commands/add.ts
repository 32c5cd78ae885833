import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Argv } from 'yargs';
import { keyOfName } from '../../analyze/rules/unique.js';
import type { Contract, ContractLine } from '../../contract/contract.js';
import { sortLines } from '../../contract/lines.js';
import { review } from '../../contract/review.js';
import { UsageError } from '../../errors.js';
import { spliceBetween } from '../../languages/edits.js';
import { InputError } from '../../languages/language.js';
import { withLines } from '../../project/contract-edit.js';
import { CONTRACT_NAME, parseContract } from '../../project/contract-file.js';
import { editScope } from '../../project/scope.js';
import type { RunResult } from '../../run/results.js';
import type { RunOptions } from '../../run/run.js';
import { runAndWrite, WRITE_OPTIONS } from '../fixing.js';
import { pathsOf, withUsage } from '../options.js';
import type { Session } from '../session.js';

const SUMMARY = 'Make every tool that has an argument send it as a header';
/** Where a finding about the command line is. */
const ARGUMENTS = { file: '<arguments>', offset: 0, end: 0 };

export function addAdd(cli: Argv): Argv {
  return cli.command(
    'add',
    SUMMARY,
    (parser) =>
      withUsage(
        parser,
        'add Name=path… [paths…]',
        `${SUMMARY}, and record that in ${CONTRACT_NAME}, so that check holds new tools to it.`,
      )
        .options({
          save: {
            type: 'boolean',
            default: true,
            describe: 'Record the contract. --no-save only edits the tools',
          },
          ...WRITE_OPTIONS,
        })
        .example('$0 add Project=project_id --dry-run', 'See the edits')
        .example('$0 add Region=region Region=location.region src', 'One header, two arguments'),
    (args) => {
      const words = pathsOf(args);
      const isLine = (word: string): boolean => word.includes('=') && !existsSync(word);
      const lines = words.filter(isLine).map(parseLine);
      if (lines.length === 0)
        throw new UsageError('Name a header and its argument, as in "add Region=region".');
      const paths = words.filter((word) => !isLine(word));
      return runAndWrite(args, paths, (session, options) =>
        add(lines, args.save, session, options),
      );
    },
  );
}

function parseLine(word: string): ContractLine {
  const at = word.indexOf('=');
  return { name: word.slice(0, at), path: word.slice(at + 1) };
}

async function add(
  lines: readonly ContractLine[],
  save: boolean,
  session: Session,
  options: RunOptions,
): Promise<RunResult> {
  const { disk } = session;
  const file = session.contract?.locate([]).file ?? join(disk.root, CONTRACT_NAME);
  const before = disk.read(file);
  const contract = contractFor(lines, before, file);
  const choose: RunOptions['choose'] = ({ findings }) =>
    findings.some(({ header, rule }) => header !== undefined || rule === 'list-rejected')
      ? {}
      : undefined;
  const run = await session.run({ ...options, contract, choose });
  const { kept, findings } = sortLines(lines, run, ARGUMENTS);
  const reviewed = review(run, { contract: session.contract, partial: true });
  const result = { ...reviewed, findings: [...reviewed.findings, ...findings] };
  if (!save || session.stream || kept.length === 0) return result;

  const after = withLines(before, file, kept);
  if (after === before || options.forbids?.(file)) return result;
  const outOfScope = editScope(disk, [dirname(file)])(file);
  if (outOfScope) {
    const error = new InputError(`The lines were not recorded. ${outOfScope}`, file);
    return { ...result, errors: [...result.errors, error] };
  }
  const changes = [{ file, before, after, edits: [spliceBetween(before ?? '', after)] }];
  return { ...result, patches: [...result.patches, { changes, tools: [] }] };
}

/** The project's contract with the lines added, and with only the headers that they name. */
function contractFor(
  lines: readonly ContractLine[],
  text: string | undefined,
  file: string,
): Contract {
  try {
    const { headers = {}, ignore } = parseContract(withLines(text, file, lines), file);
    const named = Object.entries(headers).filter(([name]) =>
      lines.some((line) => keyOfName(line.name) === keyOfName(name)),
    );
    return { headers: Object.fromEntries(named), ignore };
  } catch (error) {
    throw error instanceof InputError ? new UsageError(error.message) : error;
  }
}
