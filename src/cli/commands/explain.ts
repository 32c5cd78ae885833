import type { Argv } from 'yargs';
import { isError } from '../../analyze/finding.js';
import { review } from '../../contract/review.js';
import { UsageError } from '../../errors.js';
import { SERVER } from '../../live/server.js';
import { fixOptionsOf } from '../../fix-flags.js';
import { findContract } from '../../project/contract-file.js';
import { formatError } from '../../report/text.js';
import { exitCode, type LooseFinding, type RunResult, type ToolResult } from '../../run/results.js';
import type { RunOptions } from '../../run/run.js';
import {
  FIX_OPTIONS,
  pathsOf,
  REPORT_OPTIONS,
  SERVER_OPTIONS,
  single,
  WALK_OPTIONS,
  withUsage,
} from '../options.js';
import { openSession, type Session } from '../session.js';
import { hasColour } from '../terminal.js';

const SUMMARY = 'Show a tool clause by clause, and where an annotation is legal';
/** How many names a message lists. */
const SHOWN = 10;
const CHUNK = 2 ** 16;

export function addExplain(cli: Argv): Argv {
  return cli.command(
    'explain',
    SUMMARY,
    (parser) =>
      withUsage(parser, 'explain [paths…]', `${SUMMARY}. Takes any input that check takes.`)
        .options({
          tool: { ...single('tool'), describe: 'Explain only the tool with this name' },
          format: { ...REPORT_OPTIONS.format, choices: ['text', 'json'] },
          ...WALK_OPTIONS,
          ...FIX_OPTIONS,
          ...SERVER_OPTIONS,
        })
        .example('$0 explain tools.json --tool place_job', 'Explain one tool')
        .example('$0 explain --stdio "uv run server.py"', "Explain a server's tools"),
    async (args) => {
      const options = fixOptionsOf(args);
      const session = openSession({ ...args, paths: pathsOf(args) });
      const contract = findContract(session.disk);
      const name = args.tool;
      // The tool that is asked for may have no annotation yet, and the others need no fix.
      const only: RunOptions =
        name === undefined
          ? {}
          : { every: true, choose: ({ tool }) => (tool.name === name ? {} : undefined) };
      const whole = review(await session.run({ ...options, contract, ...only }), { contract });
      const result = selectTools(session, whole, name);

      const { formatExplanation, formatExplanationJson } = await import('../../report/explain.js');
      const format = args.format === 'json' ? formatExplanationJson : formatExplanation;
      const colour = hasColour(process.stdout);
      process.exitCode = exitCode(result);
      const parts = format({ ...result, mode: 'check', sources: session.sources, colour });
      for (const text of inChunks(parts)) {
        // Waiting lets a reader that has seen enough, as `head` has, end the run.
        if (await new Promise((resolve) => process.stdout.write(text, resolve))) break;
      }
    },
  );
}

/** A write for each tool would cost a catalogue more than its explanations do. */
function* inChunks(parts: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const part of parts) {
    chunk += part;
    if (chunk.length < CHUNK) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

/** Reports the input that could not be read, and keeps the tools that `--tool` names. */
export function selectTools(
  { sources }: Session,
  result: RunResult,
  name: string | undefined,
): RunResult {
  for (const error of result.errors) process.stderr.write(formatError(error, sources));
  if (name === undefined) return result;
  const tools = result.tools.filter(({ tool }) => tool.name === name);
  if (tools.length > 0 || result.errors.length > 0)
    return { ...result, tools, findings: [...result.findings, ...siblingFaults(result, tools)] };
  const found =
    result.tools.length > 0 ? `There are: ${namesOf(result.tools)}.` : 'None was found.';
  throw new UsageError(`No tool is named "${name}". ${found}`);
}

/** A client that rejects a list for another tool never learns of these. */
function siblingFaults({ tools }: RunResult, selected: readonly ToolResult[]): LooseFinding[] {
  const lists = new Set(selected.map(({ tool }) => listOf(tool)));
  return tools
    .filter((result) => !selected.includes(result) && lists.has(listOf(result.tool)))
    .flatMap(({ tool, findings }) =>
      findings
        .filter((one) => one.rule === 'list-rejected' && isError(one))
        .map((one) => ({ ...one, message: `${tool.name}: ${one.message}` })),
    );
}

/** The pages of a server's list are one list. */
export function listOf({ list, place }: ToolResult['tool']): string {
  return place.file === SERVER ? SERVER : (list ?? place.file);
}

export function namesOf(tools: readonly ToolResult[]): string {
  const names = [...new Set(tools.map(({ tool }) => tool.name))];
  const rest = names.length > SHOWN ? ` and ${names.length - SHOWN} more` : '';
  return names.slice(0, SHOWN).join(', ') + rest;
}
