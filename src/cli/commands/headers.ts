import type { Argv } from 'yargs';
import { isUnsafe } from '../../analyze/rules/safe-integer.js';
import { isObject, type Schema } from '../../analyze/schema.js';
import { review } from '../../contract/review.js';
import { UsageError } from '../../errors.js';
import { sendsHeaders } from '../../live/revision.js';
import { isListed } from '../../live/listed.js';
import { serverFrom } from '../../live/server.js';
import { printable } from '../../report/printable.js';
import { formatPlace } from '../../report/text.js';
import { coverage } from '../../report/text-summary.js';
import { exitCode, type ToolResult } from '../../run/results.js';
import { FLAG, pathsOf, SERVER_OPTIONS, single, WALK_OPTIONS, withUsage } from '../options.js';
import { printFindings, say } from '../output.js';
import { listNames, selectTools } from '../selection.js';
import { openSession, type Session } from '../session.js';

const SUMMARY = 'Print the Mcp-Param-* headers that a client sends for a call';

export function addHeaders(cli: Argv): Argv {
  return cli.command(
    'headers',
    SUMMARY,
    (parser) =>
      withUsage(
        parser,
        'headers [paths…] --args JSON',
        `${SUMMARY}. Why one is encoded or left out goes to standard error. No tool is called without --call.`,
      )
        .options({
          args: {
            ...single('args'),
            demandOption: true,
            describe: "The call's arguments, as a JSON object",
          },
          tool: { ...single('tool'), describe: 'The tool that is called, if there are several' },
          call: {
            ...FLAG,
            describe: 'Really make this call at --url, once, and say who is at fault for a -32020',
          },
          origin: {
            ...single('origin'),
            describe: 'Ask whether CORS lets a page at this origin make the call',
          },
          ...WALK_OPTIONS,
          ...SERVER_OPTIONS,
        })
        .example(`$0 headers tools.json --args '{"zone":"Zürich"}'`, 'See how a value is sent')
        .example(`$0 headers --url "$URL" --args '{"zone":"eu"}' --call`, 'See whether it arrives'),
    async (args) => {
      const values = parseArguments(args.args, args.call);
      const origin = args.origin === undefined ? undefined : parseOrigin(args.origin);
      const server = serverFrom(args);
      if ((args.call || origin) && server?.kind !== 'http')
        throw new UsageError(
          `${args.call ? '--call' : '--origin'} needs --url: only HTTP has headers.`,
        );

      const session = openSession({ ...args, paths: pathsOf(args) });
      // The tool that is asked for may have no annotation.
      const run = await session.run({ every: args.tool !== undefined, choose: () => undefined });
      const whole = review(run, { contract: session.contract, partial: true });
      const result = selectTools(session, whole, args.tool);
      process.exitCode = exitCode(result);
      if (result.tools.length === 0 && result.errors.length > 0) return;

      const { sources } = session;
      printFindings({ ...result, tools: [] }, sources);
      say(...coverage({ ...result, mode: 'check', sources, passedOver: [], colour: false }));
      const chosen = onlyTool(session, result.tools);
      const revision = result.server?.revision;
      const isOld = server?.kind === 'http' && revision !== undefined && !sendsHeaders(revision);

      const { formatHeaders, headersFor } = await import('../../report/headers.js');
      const { lines, notes, faults } = formatHeaders(chosen, values);
      if (!isOld) process.stdout.write(lines);
      if (!isOld || chosen.headers.length === 0) process.stderr.write(notes);
      process.stderr.write(faults);
      if (server?.kind !== 'http' || (!args.call && !origin)) return;

      const obstacle = isOld ? 'no client sends this server a header' : obstacleTo(chosen);
      if (obstacle) {
        process.exitCode ||= 1;
        return say(`No call was made, since ${obstacle}.`);
      }
      const { probe } = await import('../../live/probe.js');
      const call = { tool: chosen.tool.name, args: values, headers: headersFor(chosen, values) };
      const passed = await probe(server, call, { calls: args.call === true, origin }, (lines) =>
        say(...lines.map((line) => printable(line))),
      );
      if (!passed) process.exitCode ||= 1;
    },
  );
}

function obstacleTo({ tool, verdict }: ToolResult): string | undefined {
  if (!isListed(tool)) return 'the server does not list this tool';
  return verdict === 'conforms' ? undefined : 'clients drop this tool: its definition is at fault';
}

function parseArguments(text: string, isSent = false): Schema {
  let value: unknown;
  let isRounded = false;
  try {
    value = JSON.parse(text, (_, member: unknown) => {
      isRounded ||= isUnsafe(member);
      return member;
    });
  } catch (error) {
    throw new UsageError(`--args is not JSON: ${(error as Error).message}.`);
  }
  if (!isObject(value))
    throw new UsageError(`--args must be a JSON object, as in '{"zone":"eu"}'.`);
  if (isSent && isRounded)
    throw new UsageError('--args has an integer beyond ±(2^53−1), which the call would round.');
  return value;
}

function parseOrigin(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return new URL(text).origin;
  throw new UsageError('--origin takes the origin of a page, such as https://app.example.com.');
}

function onlyTool({ sources }: Session, tools: readonly ToolResult[]): ToolResult {
  const [first, second] = tools;
  if (!first) throw new UsageError('No tool was found.');
  if (!second) return first;
  if (tools.some(({ tool }) => tool.name !== first.tool.name))
    throw new UsageError(`Choose a tool with --tool: ${listNames(tools)}.`);
  const [here, there] = [first, second].map(({ tool }) => formatPlace(sources, tool.place));
  throw new UsageError(
    `${first.tool.name} is defined at ${here} and at ${there}. Give an input that has it once.`,
  );
}
