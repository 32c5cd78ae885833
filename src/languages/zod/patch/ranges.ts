import type { Edit } from '../../language.js';
import { fileOf, ts, type TS } from '../syntax.js';
import { styleOf } from './style.js';

export function replace(
  node: TS.Node,
  text: string,
  start = node.getStart(),
  end = node.end,
): Edit {
  return { file: fileOf(node), start, end, text };
}

/** Replaces an expression, which may be all of a shorthand member. */
export function replaceValue(node: TS.Node, text: string): Edit {
  const isShorthand = ts.isShorthandPropertyAssignment(node.parent);
  return replace(node, isShorthand ? `${node.getText()}: ${text}` : text);
}

export function insert(near: TS.Node, offset: number, text: string): Edit {
  return replace(near, text, offset, offset);
}

function textOf(node: TS.Node): string {
  return node.getSourceFile().text;
}

/** The indentation of the line that starts with `offset`, or undefined if something precedes it. */
function indentBefore(text: string, offset: number): string | undefined {
  let start = offset;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
  return /[\r\n]/.test(text[start - 1] ?? '') ? text.slice(start, offset) : undefined;
}

function matchAt(pattern: RegExp, text: string, offset: number): string | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0];
}

const LINE_END = /[ \t]*(?:\r\n|\n|\r)/y;
const REST_OF_LINE = /(?:[ \t]|\/\*.*?\*\/)*(?:\/\/.*)?(?=[\r\n])/y;

/** Where the comma after an item ends, if it has one. */
function commaEnd(item: TS.Node, list: TS.NodeArray<TS.Node>): number | undefined {
  const next = list[list.indexOf(item) + 1];
  return next ? next.pos : list.hasTrailingComma ? list.end : undefined;
}

/** What goes before a further call: a line of its own where the chain has one call a line. */
export function dotAfter(node: TS.Node): string {
  const callee = ts.isCallExpression(node) ? node.expression : undefined;
  const indent =
    callee && ts.isPropertyAccessExpression(callee)
      ? indentBefore(textOf(node), callee.name.pos - 1)
      : undefined;
  return indent === undefined ? '.' : `${styleOf(node.getSourceFile()).eol}${indent}.`;
}

export function insertMembers(
  literal: TS.ObjectLiteralExpression,
  members: readonly string[],
  anchor = literal.properties.at(-1),
): Edit[] {
  if (members.length === 0) return [];
  if (anchor) return [insertItems(anchor, literal.properties, members)];
  const style = styleOf(literal.getSourceFile());
  return [insert(literal, literal.properties.pos, style.object(members).slice(1, -1))];
}

/** Adds items to a list after `anchor`, each on a line of its own if the anchor has one. */
function insertItems(anchor: TS.Node, list: TS.NodeArray<TS.Node>, items: readonly string[]): Edit {
  const text = textOf(anchor);
  const indent = indentBefore(text, anchor.getStart());
  const comma = commaEnd(anchor, list);
  const rest = matchAt(REST_OF_LINE, text, comma ?? anchor.end);
  if (indent === undefined || rest === undefined)
    return insert(anchor, anchor.end, `, ${items.join(', ')}`);

  const { eol } = styleOf(anchor.getSourceFile());
  const lines = items.map((item) => eol + indent + item).join(',');
  if (comma !== undefined) return insert(anchor, comma + rest.length, `${lines},`);
  return replace(anchor, `,${rest}${lines}`, anchor.end, anchor.end + rest.length);
}

type Order = (name: string) => string;
const ORDERS: readonly Order[] = [(name) => name.toLowerCase(), (name) => name];

/** Adds a name to a list of imports or exports: in its place if linters would call it sorted, or else after `anchor`. */
export function insertName(
  name: string,
  list: TS.NodeArray<TS.NamedDeclaration>,
  anchor: TS.Node,
): Edit {
  const names = list.map((item) => item.name?.getText() ?? '');
  const order = ORDERS.find((key) =>
    names.slice(1).every((one, at) => key(names[at]!) <= key(one)),
  );
  const before = order ? list.findLast((_, at) => order(names[at]!) < order(name)) : anchor;
  if (before) return insertItems(before, list, [name]);
  const first = list[0]!;
  const indent = indentBefore(textOf(first), first.getStart());
  const gap = indent === undefined ? ' ' : styleOf(first.getSourceFile()).eol + indent;
  return insert(first, first.getStart(), `${name},${gap}`);
}

/**
 * Adds a paragraph after a statement. The edit takes in the line's end, so that two of them overlap
 * and the second is spelled again when the first has been made.
 */
export function insertLines(statement: TS.Statement, lines: readonly string[]): Edit {
  const text = textOf(statement);
  const { eol } = styleOf(statement.getSourceFile());
  const indent = indentBefore(text, statement.getStart()) ?? '';
  const start = statement.end + (matchAt(REST_OF_LINE, text, statement.end)?.length ?? 0);
  const end = start + (matchAt(LINE_END, text, start)?.length ?? 0);
  const gap = matchAt(/\s*$|[ \t]*[\r\n}]/y, text, end) === undefined ? eol : '';
  const paragraph = lines.map((line) => (line && indent + line) + eol).join('');
  return replace(statement, eol + eol + paragraph + gap, start, end);
}

/** Deletes items of a list with their commas, and their lines if nothing else is on them. */
export function deleteItems(items: ReadonlySet<TS.Node>, list: TS.NodeArray<TS.Node>): Edit[] {
  const lastKept = list.findLast((item) => !items.has(item));
  const edits = list
    .filter((item) => items.has(item))
    .map((item) => {
      const text = textOf(item);
      const [start, comma] = [item.getStart(), commaEnd(item, list)];
      const between = text.slice(item.end, comma === undefined ? item.end : comma - 1);
      const end = comma ?? item.end;
      const indent = indentBefore(text, start);
      const lineEnd = matchAt(LINE_END, text, end);
      if (between.trim())
        return replace(item, between.trim().includes('//') ? between : between.trim(), start, end);
      if (indent !== undefined && lineEnd !== undefined)
        return replace(item, '', start - indent.length, end + lineEnd.length);
      const isAtEnd = indent === undefined && (!lastKept || lastKept.end < item.end);
      if (isAtEnd)
        return replace(item, '', item.pos + text.slice(item.pos, start).trimEnd().length, end);
      return replace(item, '', start, end + matchAt(/[ \t]*/y, text, end)!.length);
    });
  if (!lastKept || lastKept === list.at(-1) || list.hasTrailingComma) return edits;
  const comma = commaEnd(lastKept, list)!;
  return [...edits, replace(lastKept, '', comma - 1, comma)];
}

/** The comments between the tokens of a node. */
function commentsIn(node: TS.Node): string[] {
  const parts = node.getChildren();
  return parts.flatMap((part, index) => {
    const gap = index === 0 ? '' : textOf(node).slice(part.pos, part.getStart());
    return [...(gap.match(styleOf(node.getSourceFile()).comment) ?? []), ...commentsIn(part)];
  });
}

export function hasComment(node: TS.Node): boolean {
  return commentsIn(node).length > 0;
}

/** Deletes a method call from its chain. Undefined if a comment would go with it. */
export function deleteCall(call: TS.CallExpression): Edit | undefined {
  if (!ts.isPropertyAccessExpression(call.expression)) return undefined;
  const { expression: receiver, name } = call.expression;
  const dot = name.pos - 1;
  const before = textOf(call).slice(receiver.end, dot);
  if (commentsIn(call).length > commentsIn(call.expression).length) return undefined;
  if (!before.trim()) return replace(call, '', receiver.end);
  return replace(call, '', dot, call.end + matchAt(/\s*/y, textOf(call), call.end)!.length);
}

/** Deletes a statement, with its lines if nothing else is on them. Its comments stay, unless they have moved. */
export function deleteStatement(
  statement: TS.Statement,
  hasMoved?: (comment: string) => boolean,
): Edit {
  const [text, start, end] = [textOf(statement), statement.getStart(), statement.end];
  const { eol } = styleOf(statement.getSourceFile());
  const lead = /^\uFEFF?$/.test(text.slice(0, start)) ? '' : indentBefore(text, start);
  const comments = commentsIn(statement)
    .filter((comment) => !hasMoved?.(comment))
    .map((comment) => (lead ?? '') + comment + eol);
  const lineEnd = matchAt(LINE_END, text, end);
  if (lead === undefined || lineEnd === undefined)
    return replace(
      statement,
      comments.join(''),
      start,
      end + matchAt(/[ \t]*/y, text, end)!.length,
    );
  const isParagraph =
    comments.length === 0 && /(?:^\uFEFF?|\n\r?\n)$/.test(text.slice(0, start - lead.length));
  const blank = isParagraph ? (matchAt(LINE_END, text, end + lineEnd.length) ?? '') : '';
  return replace(
    statement,
    comments.join(''),
    start - lead.length,
    end + lineEnd.length + blank.length,
  );
}
