import { quote } from '../analyze/finding.js';
import type { Graph } from '../analyze/graph.js';
import { appendPointer } from '../analyze/pointer.js';
import { directPath, isSite, type Position } from '../analyze/positions.js';
import { formatPath } from '../analyze/routes.js';
import { checkSafeInteger } from '../analyze/rules/safe-integer.js';
import { checkSensitive } from '../analyze/rules/sensitive.js';
import { checkType } from '../analyze/rules/type.js';
import { isObject, type Pointer } from '../analyze/schema.js';
import type { Host } from '../rewrite/types.js';
import { createForecaster, type Forecast } from './forecast.js';

/** What would become of a well-named annotation at one position, if it were the only one. */
export type Eligibility = {
  readonly pointer: Pointer;
  /** There is an annotation here now. */
  readonly annotated: boolean;
} & (
  | {
      readonly status: 'legal';
      readonly argument: string;
      /** It seems to hold a credential or personal data. */
      readonly sensitive: boolean;
    }
  | {
      readonly status: 'illegal' | 'ambiguous';
      readonly reasons: readonly string[];
      readonly fix: Forecast;
    }
);

/** A row for every schema below the root, where it is written. References are not unfolded. */
export function mapEligibility(graph: Graph, host: Host): Eligibility[] {
  const forecast = createForecaster(graph, host);
  const breaks = new Map<Position, string | undefined>();
  const rows: Eligibility[] = [];

  for (const position of graph.positions.values()) {
    const { pointer, parent, keyword } = position;
    if (parent) {
      const broken = breaks.get(parent) ?? (position.direct ? undefined : keyword);
      breaks.set(position, broken);
      const type = checkType(position);
      const range = checkSafeInteger(position);
      const reasons = [
        broken !== undefined && `under ${broken}`,
        type && describeType(position),
        range && `${range.keyword} out of range`,
      ].filter((reason) => typeof reason === 'string');

      const annotated = isSite(position);
      if (reasons.length === 0) {
        const argument = formatPath(directPath(position));
        const sensitive = checkSensitive(position) !== undefined;
        rows.push({ pointer, annotated, status: 'legal', argument, sensitive });
      } else {
        const doubtful = reasons.length === 1 && type?.rule === 'ambiguous-type';
        const status = doubtful ? 'ambiguous' : 'illegal';
        rows.push({ pointer, annotated, status, reasons, fix: forecast(position) });
      }
    }
    for (const row of booleanProperties(position)) rows.push(row);
  }
  return rows;
}

/** The last two cells of a row, for people. */
export function describeEligibility(row: Eligibility): { why: string; fix: string } {
  if (row.status === 'legal') return { why: row.sensitive ? 'looks sensitive' : '', fix: '' };
  const why = row.reasons.join(', ');
  const { fix } = row;
  if (fix.status === 'undetermined') return { why, fix: 'not determined: too large to forecast' };
  if (fix.status === 'impossible') return { why, fix: fix.reason ? `no: ${fix.reason}` : 'no' };
  const flags = fix.flags.length > 0 ? `, with ${fix.flags.join(' and ')}` : '';
  return { why, fix: `yes, at ${fix.arguments.join(' or ')}${flags}` };
}

function describeType({ schema: { type } }: Position): string {
  if (type === undefined) return 'no type of its own';
  return Array.isArray(type) ? `type array ${quote(type)}` : `type ${quote(type)}`;
}

/** `true` and `false` are no positions, but as properties they are arguments that users look for. */
function booleanProperties({ schema: { properties }, pointer }: Position): Eligibility[] {
  return Object.entries(isObject(properties) ? properties : {})
    .filter(([, value]) => typeof value === 'boolean')
    .map(([name]) => ({
      pointer: appendPointer(`${pointer}/properties`, name),
      annotated: false,
      status: 'illegal',
      reasons: ['a boolean schema takes no keywords'],
      fix: { status: 'impossible' },
    }));
}
