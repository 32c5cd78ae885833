import { FORMATS, type Format } from '../report/formats.js';
import { printable } from '../report/printable.js';
import type { Report } from '../report/report.js';
import type { Sources } from '../report/sources.js';
import { formatError, formatFindings } from '../report/text.js';
import { exitCode, type RunResult } from '../run/results.js';
import { hasColour } from './terminal.js';

/** Prints a report on `stream` and its errors on standard error, and sets the exit code. */
export function finish(
  report: Omit<Report, 'colour'>,
  format: Format,
  stream: NodeJS.WriteStream,
  strict = false,
): void {
  process.exitCode = exitCode(report, strict);
  // Standard error may be the stream of a report that a program reads.
  if (format === 'text' || stream !== process.stderr) {
    for (const error of report.errors) process.stderr.write(formatError(error, report.sources));
  }
  stream.write(FORMATS[format]({ ...report, colour: hasColour(stream) }));
}

/** Prints findings on standard error, for a command whose output is something else. */
export function printFindings(result: RunResult, sources: Sources): void {
  const colour = hasColour(process.stderr);
  for (const block of formatFindings({ ...result, mode: 'check', sources, colour }))
    process.stderr.write(`${block}\n\n`);
}

/** Prints lines on standard error. */
export function say(...lines: readonly string[]): void {
  for (const line of lines) process.stderr.write(`${printable(line, '\n')}\n`);
}
