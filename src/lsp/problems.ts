import {
  DiagnosticSeverity,
  type Diagnostic,
  type DiagnosticRelatedInformation,
  type Range,
} from 'vscode-languageserver';
import type { Finding } from '../analyze/finding.js';
import { append } from '../collections.js';
import type { InputError, Place } from '../languages/language.js';
import { shareFindings } from '../report/groups.js';
import { printable } from '../report/printable.js';
import { isMendable, type Placed, type ToolResult } from '../run/results.js';
import type { Files } from './files.js';
import type { Snapshot } from './project.js';

export const SOURCE = 'mcp-header-fix';
/** How many tools a message names. */
const NAMED = 3;
/** How many tools a diagnostic links to. */
const RELATED = 20;

/** A diagnostic, and the tools whose fix would put an end to it. */
export interface Problem {
  readonly uri: string;
  readonly diagnostic: Diagnostic;
  readonly tools: readonly ToolResult[];
}

/**
 * A finding that tools share through one definition is one problem. A tool whose finding is in
 * another file also gets it at its own place, or its file would look sound.
 */
export function listProblems({ result, files }: Snapshot): Problem[] {
  const shared = shareFindings(result.tools).flatMap(({ finding, results }) => {
    const tools = [...results];
    const elsewhere = tools.filter(({ tool }) => tool.place.file !== finding.place.file);
    const related = elsewhere
      .slice(0, RELATED)
      .map(({ tool }) => note(tool.place, tool.name, files));
    return problem(finding, tools, finding.place, files, related);
  });
  const echoes = result.tools.flatMap((each) =>
    each.findings
      .filter(({ place }) => place.file !== each.tool.place.file)
      .map((finding) => echo(finding, each, files)),
  );
  return [
    ...shared,
    ...echoes,
    ...result.findings.map((finding) => problem(finding, [], finding.place, files)),
    ...result.errors.map((error) => unreadable(error, files)),
  ];
}

export function diagnosticsByUri(problems: readonly Problem[]): Map<string, Diagnostic[]> {
  const byUri = new Map<string, Diagnostic[]>();
  for (const { uri, diagnostic } of problems) append(byUri, uri, diagnostic);
  return byUri;
}

/** "a", "a and b", or "a, b, c and 97 more". */
export function nameTools(tools: readonly ToolResult[], most = NAMED): string {
  const names = tools.slice(0, most).map(({ tool }) => printable(tool.name));
  const last = tools.length > most ? `${tools.length - most} more` : names.pop();
  return names.length > 0 ? `${names.join(', ')} and ${last}` : (last ?? '');
}

function problem(
  finding: Finding,
  tools: readonly ToolResult[],
  place: Place,
  files: Files,
  relatedInformation: DiagnosticRelatedInformation[] = [],
): Problem {
  const message = printable(finding.message);
  return {
    uri: files.uriOf(place.file),
    diagnostic: {
      range: underline(place, files),
      severity:
        finding.severity === 'error' ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
      code: finding.rule,
      source: SOURCE,
      message: tools.length > 0 ? `${nameTools(tools)}: ${message}` : message,
      ...(relatedInformation.length > 0 && { relatedInformation }),
    },
    tools: tools.filter(({ tool }) => isMendable(finding, tool)),
  };
}

function echo(finding: Placed<Finding>, each: ToolResult, files: Files): Problem {
  const related = [note(finding.place, 'The cause is here.', files)];
  return problem(finding, [each], each.tool.place, files, related);
}

function note(place: Place, message: string, files: Files): DiagnosticRelatedInformation {
  const location = { uri: files.uriOf(place.file), range: underline(place, files) };
  return { location, message: printable(message) };
}

function unreadable({ file, offset = 0, message }: InputError, files: Files): Problem {
  const range = underline({ file, offset, end: offset }, files);
  return {
    uri: files.uriOf(file),
    diagnostic: {
      range,
      severity: DiagnosticSeverity.Error,
      source: SOURCE,
      message: printable(message),
    },
    tools: [],
  };
}

/** No more than the first line, since a place can be a whole tool, and no less than a character. */
function underline(place: Place, files: Files): Range {
  const { start, end } = files.rangeOf({ ...place, end: Math.max(place.end, place.offset + 1) });
  return { start, end: end.line === start.line ? end : files.endOfLine(place.file, start.line) };
}
