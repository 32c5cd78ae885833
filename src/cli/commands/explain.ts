import type { Argv } from 'yargs';
import { fixOptionsOf } from '../../fix-flags.js';
import { exitCode } from '../../run/results.js';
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
import { runReviewed } from '../reviewed.js';
import { selectTools } from '../selection.js';
import { openSession } from '../session.js';
import { hasColour } from '../terminal.js';

const SUMMARY = 'Show a tool clause by clause, and where an annotation is legal';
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
      const name = args.tool;
      // The tool that is asked for may have no annotation yet, and the others need no fix.
      const only: RunOptions =
        name === undefined
          ? {}
          : { every: true, choose: ({ tool }) => (tool.name === name ? {} : undefined) };
      const whole = await runReviewed(session, { ...options, ...only });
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
