import { isAbsolute } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { finding, RULES, type Rule } from '../analyze/finding.js';
import { RULE_HELP } from '../explain/rule-help.js';
import { stringify } from './json.js';
import { printable } from './printable.js';
import type { Report } from './report.js';
import { listAlerts, type Alert } from './alerts.js';
import type { Sources } from './sources.js';

const RULE_IDS = Object.keys(RULES) as Rule[];

/** A SARIF 2.1.0 log. Input that could not be read is a notification, not a result. */
export function formatSarif(report: Report): string {
  const { sources, errors } = report;
  const counts = new Map<string, number>();
  const results = listAlerts(report).map((alert) => {
    const { rule, severity, message, pointer, place, tools } = alert;
    const identity = identityOf(alert, sources);
    counts.set(identity, (counts.get(identity) ?? 0) + 1);
    const logicalLocations = [...new Set(tools)].map((name) => ({
      name,
      fullyQualifiedName: `${name}#${pointer}`,
    }));
    return {
      ruleId: rule,
      ruleIndex: RULE_IDS.indexOf(rule),
      level: severity,
      message: messageOf(message),
      locations: [{ physicalLocation: locationOf(sources, place), logicalLocations }],
      partialFingerprints: { 'finding/v1': `${identity}:${counts.get(identity)}` },
    };
  });
  const toolExecutionNotifications = errors.map((error) => ({
    level: 'error',
    message: messageOf(printable(error.message)),
    locations: [{ physicalLocation: locationOf(sources, error) }],
  }));
  const { name, version } = manifest;
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name, semanticVersion: version, rules: RULE_IDS.map(describeRule) } },
        invocations: [{ executionSuccessful: errors.length === 0, toolExecutionNotifications }],
        columnKind: 'utf16CodeUnits',
        results,
        properties: report.server && { revision: report.server.revision },
      },
    ],
  };
  return stringify(log);
}

function describeRule(id: Rule): object {
  const { summary, clause } = RULES[id];
  const { why, remedy } = RULE_HELP[id];
  const text = `${why}\n\n${remedy}`;
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: messageOf(why),
    help: { ...messageOf(text), markdown: messageOf(text.replaceAll('"', '`')).text },
    defaultConfiguration: { level: finding(id, '', '').severity },
    properties: { tags: ['mcp', ...(clause ? [`clause-${clause}`] : [])] },
  };
}

/** In a message, braces mark a placeholder and `[text](target)` is a link. */
function messageOf(text: string): { text: string } {
  const unlinked = text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text;
  return { text: unlinked.replace(/[{}]/g, '$&$&') };
}

/** What stays the same while lines move, and while a server changes its address. */
function identityOf({ rule, pointer, place, tools }: Alert, sources: Sources): string {
  const file = isAbsolute(place.file) ? sources.inRepository(place.file) : '';
  const subject =
    tools.toSorted()[0] ??
    (file && sources.line(place.file, sources.locate(place).line)?.trim().slice(0, 200));
  return JSON.stringify([rule, file, subject, pointer]);
}

/** Standard input and a server's list are no files, and so have no location. */
function locationOf(
  sources: Sources,
  { file, offset, end }: { file: string; offset: number | undefined; end?: number },
): object | undefined {
  if (!isAbsolute(file)) return undefined;
  const uri = sources.inRepository(file).split('/').map(encodeURIComponent).join('/');
  const [from, to] = [offset, end].map((at) =>
    at === undefined ? undefined : sources.locate({ file, offset: at }),
  );
  return {
    artifactLocation: { uri, uriBaseId: '%SRCROOT%' },
    region: from && {
      startLine: from.line,
      startColumn: from.column,
      endLine: to?.line,
      endColumn: to?.column,
    },
  };
}
