import manifest from '../../package.json' with { type: 'json' };
import { finding, RULES, type Rule } from '../analyze/finding.js';
import { RULE_HELP } from '../explain/rule-help.js';
import { stringify } from './json.js';
import { printable } from './printable.js';
import type { Report } from './report.js';
import { listAlerts } from './sarif-alerts.js';
import type { Sources } from './sources.js';

const RULE_IDS = Object.keys(RULES) as Rule[];

/** A SARIF 2.1.0 log. Input that could not be read is a notification, not a result. */
export function formatSarif(report: Report): string {
  const { sources, errors } = report;
  const results = listAlerts(report).map(({ rule, severity, message, pointer, place, tool }) => ({
    ruleId: rule,
    ruleIndex: RULE_IDS.indexOf(rule),
    level: severity,
    message: messageOf(message),
    locations: [
      {
        physicalLocation: locationOf(sources, place.file, place.offset),
        logicalLocations: [{ name: tool, fullyQualifiedName: `${tool}#${pointer}` }],
      },
    ],
  }));
  const toolExecutionNotifications = errors.map(({ message, file, offset }) => ({
    level: 'error',
    message: messageOf(printable(message)),
    locations: [{ physicalLocation: locationOf(sources, file, offset) }],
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

function locationOf(sources: Sources, file: string, offset: number | undefined): object {
  const uri = sources.label(file).split('/').map(encodeURIComponent).join('/');
  const at = offset === undefined ? undefined : sources.locate({ file, offset });
  return {
    artifactLocation: { uri, uriBaseId: '%SRCROOT%' },
    region: at && { startLine: at.line, startColumn: at.column },
  };
}
