import type { Argv } from 'yargs';
import { isObject } from '../../analyze/schema.js';
import { formatPlace } from '../../report/text.js';
import { exitCode, type ToolResult } from '../../run/results.js';
import { pathsOf, SERVER_OPTIONS, single, WALK_OPTIONS, withUsage } from '../options.js';
import { openSession, type Session } from '../session.js';
import { UsageError } from '../terminal.js';
import { namesOf, selectTools } from './explain.js';

const SUMMARY = 'Print the Mcp-Param-* headers that a client sends for a call';

export function addHeaders(cli: Argv): Argv {
  return cli.command(
    'headers',
    SUMMARY,
    (parser) =>
      withUsage(
        parser,
        'headers [paths…] --args JSON',
        `${SUMMARY}. Why one is encoded or left out goes to standard error. No tool is called.`,
      )
        .options({
          args: {
            ...single('args'),
            demandOption: true,
            describe: "The call's arguments, as a JSON object",
          },
          tool: { ...single('tool'), describe: 'The tool that is called, if there are several' },
          ...WALK_OPTIONS,
          ...SERVER_OPTIONS,
        })
        .example(`$0 headers tools.json --args '{"zone":"Zürich"}'`, 'See how a value is sent'),
    async (args) => {
      const call = parseArguments(args.args);
      const session = await openSession({ ...args, paths: pathsOf(args) });
      const result = selectTools(session, await session.run({ plans: 0 }), args.tool);
      process.exitCode = exitCode(result);
      if (result.tools.length === 0 && result.errors.length > 0) return;

      const { formatHeaders } = await import('../../report/headers.js');
      const { lines, notes } = formatHeaders(onlyTool(session, result.tools), call);
      process.stdout.write(lines);
      process.stderr.write(notes);
    },
  );
}

function parseArguments(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new UsageError(`--args is not JSON: ${(error as Error).message}.`);
  }
  if (isObject(value)) return value;
  throw new UsageError(`--args must be a JSON object, as in '{"zone":"eu"}'.`);
}

function onlyTool({ sources }: Session, tools: readonly ToolResult[]): ToolResult {
  const [first, second] = tools;
  if (!first) throw new UsageError('No tool was found.');
  if (!second) return first;
  if (tools.some(({ tool }) => tool.name !== first.tool.name))
    throw new UsageError(`Choose a tool with --tool: ${namesOf(tools)}.`);
  const [here, there] = [first, second].map(({ tool }) => formatPlace(sources, tool.place));
  throw new UsageError(
    `${first.tool.name} is defined at ${here} and at ${there}. Give an input that has it once.`,
  );
}
