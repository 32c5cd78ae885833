import { finding, quote, type Rule } from '../analyze/finding.js';
import { keyOfName } from '../analyze/rules/unique.js';
import { languageByName } from '../languages/names.js';
import type { LooseFinding, RunResult, ToolResult } from '../run/results.js';
import type { PlacedContract } from './contract.js';
import type { EarlierTool } from './drift.js';
import type { Excuse } from './ignores.js';

/** The contract's headers that no tool sends, either in `result` or among the `others`. */
export function unusedHeaders(
  contract: PlacedContract,
  { tools, errors, writes, server }: RunResult,
  others: readonly ToolResult[],
): LooseFinding[] {
  // A tool that was not read may send any.
  if (errors.length > 0 || tools.some(({ verdict }) => verdict === 'unknown')) return [];
  // So may one in a language with no reader, until its server is asked.
  const unread = server ? [] : writes.filter(({ place }) => !languageByName(place.file));
  // A tool whose own finding is about the header has said all that there is to say.
  const inUse = new Set(
    [...tools, ...others]
      .flatMap(({ headers, findings, outcome }) => [
        ...(outcome && 'fix' in outcome ? outcome.fix.headers : headers).map(({ name }) => name),
        ...findings.flatMap(({ header }) => header ?? []),
      ])
      .concat(unread.flatMap(({ header }) => header ?? []))
      .map(keyOfName),
  );
  return Object.entries(contract.headers ?? {})
    .filter(([header]) => !inUse.has(keyOfName(header)))
    .map(([header, paths]) => {
      const message = `No tool sends ${quote(header)}, which the contract asks of ${paths.join(' and ')}.`;
      const place = contract.locate(['headers', header]);
      return { ...finding('unused-header', message, ''), header, place };
    });
}

const OF_DRIFT: readonly Rule[] = ['changed-header', 'new-header'];
/** Source can show these too, and a server shows more of them. */
const OF_SERVER: readonly Rule[] = ['old-revision', 'list-rejected'];
const OF_SOURCE: readonly Rule[] = ['unreadable-source', 'unaccounted', 'untested-version'];

/** The warning for an ignore that excused nothing, unless another kind of run may need it. */
export function unusedIgnore(
  excuse: Excuse,
  { server }: RunResult,
  { contract, earlier }: { contract?: PlacedContract; earlier?: readonly EarlierTool[] },
): LooseFinding | undefined {
  if ('next' in excuse) {
    if (excuse.isImported || (server && excuse.hasReason)) return undefined;
    const message = excuse.hasReason
      ? 'There is no finding on the next line. Remove this comment.'
      : 'This comment excuses nothing without a reason. Write "mcp-header-fix-ignore: reason".';
    return { ...finding('unused-ignore', message, ''), place: excuse.place };
  }
  const unseen = [
    'unused-ignore',
    ...(earlier ? [] : OF_DRIFT),
    ...(server ? OF_SOURCE : OF_SERVER),
  ];
  if (!contract?.ignore || unseen.some((rule) => rule === excuse.rule)) return undefined;
  const place = contract.locate(['ignore', contract.ignore.indexOf(excuse)]);
  return { ...finding('unused-ignore', 'This ignore excuses no finding. Remove it.', ''), place };
}
