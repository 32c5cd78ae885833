import { keyOfName } from '../analyze/rules/unique.js';
import { append, least } from '../collections.js';
import type { WantedHeader } from '../rewrite/types.js';
import type { ToolResult } from '../run/results.js';
import type { Contract } from './contract.js';
import { wantedBy } from './rules.js';

/** For each dotted path, the header that the contract asks of it, or else that most tools send. */
export function routesOf(
  results: readonly ToolResult[],
  contract: Contract,
): Map<string, WantedHeader> {
  const sent = new Map<string, WantedHeader[]>();
  for (const header of results.flatMap(({ headers }) => headers))
    append(sent, header.path.join('.'), header);

  const routes = new Map<string, WantedHeader>();
  for (const [argument, headers] of sent) {
    const byName = new Map<string, WantedHeader[]>();
    for (const header of headers) append(byName, keyOfName(header.name), header);
    const [usual] = least([...byName.values()], ({ length }) => -length) ?? [];
    if (usual) routes.set(argument, usual);
  }
  for (const header of wantedBy(contract)) routes.set(header.path.join('.'), header);
  return routes;
}
