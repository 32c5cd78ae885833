import { isError } from '../analyze/finding.js';
import { keyOfName } from '../analyze/rules/unique.js';
import type { HeaderType } from '../analyze/schema.js';
import { listArguments } from '../explain/arguments.js';
import { isListed } from '../live/listed.js';
import type { WantedHeader } from '../rewrite/types.js';
import { unmet } from '../rewrite/wanted.js';
import type { RunResult, ToolResult } from '../run/results.js';
import type { Contract } from './contract.js';
import { routesOf } from './routes.js';

/** One header of one tool, or one tool that sends none. */
export interface InventoryRow {
  readonly header?: string;
  /** The dotted path of the argument. */
  readonly argument?: string;
  readonly type?: HeaderType;
  readonly tool: string;
  readonly status: RowStatus;
}

export type RowStatus =
  | 'sent'
  /** The argument is routed by this header elsewhere, or the server's revision has no headers. */
  | 'not sent'
  /** The tool asks for the header, and clients drop it. */
  | 'dropped'
  /** The source has the tool, and the server that was asked does not list it. */
  | 'not listed'
  | 'unknown'
  | 'no header';

/** Who sends what, by header, argument and tool. Every tool has at least one row. */
export function takeInventory(
  { tools: results, findings, server }: RunResult,
  contract: Contract = {},
): InventoryRow[] {
  const wanted = [...routesOf(results, contract).values()];
  const isOld = findings.some((one) => one.rule === 'old-revision' && isError(one));
  const order = ({ header, argument }: InventoryRow): string =>
    header === undefined ? '1' : `0${keyOfName(header)} ${argument}`;
  return results
    .flatMap((result) =>
      rowsOf(result, wanted).map((row): InventoryRow => {
        if (server && !isListed(result.tool)) return { ...row, status: 'not listed' };
        return isOld && row.status === 'sent' ? { ...row, status: 'not sent' } : row;
      }),
    )
    .sort((a, b) => Number(order(a) > order(b)) - Number(order(a) < order(b)));
}

function rowsOf(result: ToolResult, routed: readonly WantedHeader[]): InventoryRow[] {
  const { tool, verdict, headers } = result;
  if (tool.kind === 'unknown') return [{ tool: tool.name, status: 'unknown' }];
  const row = (status: RowStatus, header: string, path: readonly string[]): InventoryRow => ({
    header,
    argument: path.join('.'),
    tool: tool.name,
    status,
  });
  if (verdict !== 'conforms') {
    const asked = listArguments(tool.schema, tool.host).flatMap(({ header, path }) =>
      header === undefined ? [] : row('dropped', header, path),
    );
    return asked.length > 0 ? asked : [{ tool: tool.name, status: 'dropped' }];
  }

  const rows = [
    ...headers.map(({ name, path, type }) => ({ ...row('sent', name, path), type })),
    ...unmet(tool.schema, routed).flatMap(({ kind, name, path }) =>
      kind === 'missing' ? row('not sent', name, path) : [],
    ),
  ];
  return rows.length > 0 ? rows : [{ tool: tool.name, status: 'no header' }];
}
