import { isAbsolute } from 'node:path';
import type { Severity } from '../analyze/finding.js';
import { printable } from './printable.js';
import type { Report } from './report.js';
import { listAlerts } from './alerts.js';
import type { Sources } from './sources.js';

interface Command {
  readonly severity: Severity;
  readonly title: string;
  readonly message: string;
  readonly place: { readonly file: string; readonly offset: number | undefined };
}

/** Workflow commands, which GitHub Actions shows on the lines of a pull request. */
export function formatGithub(report: Report): string {
  const commands: Command[] = [
    ...report.errors.map((error) => ({
      severity: 'error' as const,
      title: 'mcp-header-fix',
      message: printable(error.message),
      place: error,
    })),
    ...listAlerts(report).map((alert) => ({ ...alert, title: `mcp-header-fix (${alert.rule})` })),
  ];
  const { server, sources } = report;
  const revision = server
    ? [`The server negotiated revision ${printable(server.revision)}.\n`]
    : [];
  return [...commands.map((command) => formatCommand(command, sources)), ...revision].join('');
}

function formatCommand({ severity, title, message, place }: Command, sources: Sources): string {
  const { file, offset } = place;
  const at = offset === undefined ? undefined : sources.locate({ file, offset });
  // The runner makes the path relative to the repository, whatever the step's working folder is.
  // Standard input and servers have no path.
  const properties = isAbsolute(file)
    ? { title, file: printable(file), ...(at && { line: at.line, col: at.column }) }
    : { title };
  const list = Object.entries(properties).map(
    ([key, value]) => `${key}=${escape(String(value), /[%:,]/g)}`,
  );
  // The log shows the message alone.
  const where = printable(sources.label(file)) + (at ? `:${at.line}:${at.column}` : '');
  return `::${severity} ${list.join(',')}::${escape(`${where}: ${message}`, /[%\n]/g)}\n`;
}

function escape(text: string, reserved: RegExp): string {
  return text.replace(reserved, encodeURIComponent);
}
