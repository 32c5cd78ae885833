import { quote } from '../../src/analyze/finding.js';
import { otherRoutes, type Annotation } from '../../src/explain/annotations.js';
import type { ClauseRow } from '../../src/explain/clauses.js';
import { describeEligibility, type Eligibility } from '../../src/explain/eligibility.js';
import type { Explanation, UnsafeInteger } from '../../src/explain/explain.js';
import type { Forecast } from '../../src/explain/forecast.js';
import { plural } from '../../src/report/printable.js';
import { h, paged, type Child } from '../dom.js';
import { badge } from './badge.js';

export function clausesView(clauses: readonly ClauseRow[]): Child[] {
  const rows = clauses.map(({ clause, requirement, status }) =>
    h(
      'tr',
      {},
      h('td', 'muted', String(clause)),
      h('th', { scope: 'row' }, requirement),
      h('td', {}, badge(status)),
    ),
  );
  return [h('table', 'clauses', h('tbody', {}, ...rows))];
}

export function annotationsView({ annotations, outOfScope, unsafeIntegers }: Explanation): Child[] {
  return [
    annotations.length === 0 && h('p', 'note', 'The input schema has no annotation.'),
    ...paged(h('ul', 'rows'), annotations, annotationRow),
    outOfScope > 0 &&
      h(
        'p',
        'note',
        `${plural(outOfScope, 'annotation')} in outputSchema: out of scope, and harmless.`,
      ),
    ...paged(h('ul', 'rows'), unsafeIntegers, integerRow),
  ];
}

function annotationRow(annotation: Annotation): HTMLElement {
  const { name, pointer, route } = annotation;
  const hops = route?.map(({ keyword, label }) =>
    h('li', {}, h('code', keyword === 'properties' ? 'quiet' : 'bad', label)),
  );
  const others = otherRoutes(annotation);
  return h(
    'li',
    {},
    h('p', 'spread', h('strong', {}, quote(name)), h('code', 'muted', `#${pointer}`)),
    hops
      ? h('ol', 'route', h('li', {}, h('code', 'quiet', 'root')), ...hops)
      : h('p', 'muted', 'No route: nothing uses this definition.'),
    others && h('p', 'muted', `This is ${others}.`),
  );
}

function integerRow({ literal, pointer, annotated }: UnsafeInteger): HTMLElement {
  const effect = annotated ? 'on an annotated schema' : 'where no annotation is';
  return h(
    'li',
    {},
    h('p', 'spread', h('strong', {}, literal), h('code', 'muted', `#${pointer}`)),
    h('p', 'muted', `This integer lies beyond ±(2^53−1), ${effect}.`),
  );
}

export function mapView(rows: readonly Eligibility[]): Child[] {
  if (rows.length === 0) return [h('p', 'note', 'There is no schema below the root.')];
  const titles = ['Position', 'Annotation', 'Why not', 'Could a fix make it legal?'];
  const head = h(
    'thead',
    {},
    h('tr', {}, ...titles.map((each) => h('th', { scope: 'col' }, each))),
  );
  const body = h('tbody');
  return paged(body, rows, mapRow, h('table', 'map', head, body));
}

function mapRow(row: Eligibility): HTMLElement {
  const { why, fix } = describeEligibility(row);
  const keys = row.pointer.split('/').slice(1);
  const name = keys.pop();
  const above = keys.flatMap((key) => [`/${key}`, h('wbr')]);
  const possible = row.status !== 'legal' && row.fix.status === 'possible' && row.fix;
  return h(
    'tr',
    {},
    h(
      'th',
      { scope: 'row' },
      h('code', {}, h('span', 'muted', ...above, '/'), name),
      row.annotated && h('span', 'tag', 'annotated'),
    ),
    h('td', {}, badge(row.status)),
    h('td', {}, why),
    possible ? h('td', 'forecast yes', wordForecast(possible)) : h('td', 'forecast muted', fix),
  );
}

function wordForecast({ arguments: paths, flags }: Forecast & { status: 'possible' }): string {
  const needs = flags.map((flag) => (flag === '--keep' ? 'a choice' : 'unsafe steps'));
  return `yes, at ${paths.join(' or ')}${needs.length > 0 ? `, with ${needs.join(' and ')}` : ''}`;
}
