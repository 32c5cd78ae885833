import { findNodeAtLocation, type Node } from 'jsonc-parser';
import { keyOfName } from '../analyze/rules/unique.js';
import type { ContractLine } from '../contract/contract.js';
import { applyEdits, type Splice } from '../languages/edits.js';
import { treeOf } from './contract-file.js';

const NEW_CONTRACT = '{\n  "headers": {}\n}\n';

/** A valid contract's text with these lines in it. It only inserts, so comments and layout stay. */
export function withLines(
  text: string | undefined,
  file: string,
  lines: readonly ContractLine[],
): string {
  return lines.reduce((before, line) => withLine(before, file, line), text ?? NEW_CONTRACT);
}

function withLine(text: string, file: string, line: ContractLine): string {
  const root = treeOf(text, file);
  const headers = findNodeAtLocation(root, ['headers']);
  if (!headers) return withLine(withMember(text, root, '"headers": {}'), file, line);

  const paths = headers.children?.find(
    ({ children }) => keyOfName(String(children?.[0]?.value)) === keyOfName(line.name),
  )?.children?.[1];
  const path = JSON.stringify(line.path);
  if (!paths) return withMember(text, headers, `${JSON.stringify(line.name)}: [${path}]`);
  const isThere = paths.children?.some(({ value }) => value === line.path);
  return isThere ? text : withMember(text, paths, path);
}

/**
 * Appends to an object or an array. A comment after the last member stays with that member:
 *
 *     "A": ["a"] // why        "A": ["a"], // why
 *                        →     "B": ["b"]
 */
function withMember(text: string, container: Node, member: string): string {
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const insert = (at: number, inserted: string): Splice => ({ start: at, end: at, text: inserted });
  const close = container.offset + container.length - 1;
  const last = container.children?.at(-1);
  if (!last) {
    const outer = indentAt(text, container.offset);
    const inner = outer + (/^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ');
    const end = text.slice(0, close).trimEnd().length;
    const tail = text.slice(end, close).includes('\n') ? '' : lineEnd + outer;
    return applyEdits(text, [insert(end, lineEnd + inner + member + tail)]);
  }

  const end = last.offset + last.length;
  const rest = text.slice(end, close);
  // To the end of the last member's line, with any comment that starts on it.
  const [line = ''] = /^(?:\/\*[^]*?\*\/|\/\/.*|[^\r\n])*/.exec(rest) ?? [];
  if (line === rest) return applyEdits(text, [insert(end, `, ${member}`)]);
  const commaAt = rest
    .replace(/\/\*[^]*?\*\/|\/\/.*/g, (one) => ' '.repeat(one.length))
    .indexOf(',');
  const onItsLine = lineEnd + indentAt(text, last.offset) + member;
  return applyEdits(
    text,
    commaAt >= 0 && commaAt < line.length
      ? [insert(end + line.length, `${onItsLine},`)]
      : [insert(end, ','), insert(end + line.length, onItsLine)],
  );
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}
