import { FORMATS, type Format } from '../report/formats.js';
import type { Report } from '../report/report.js';
import { formatError } from '../report/text.js';
import { exitCode } from '../run/results.js';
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
