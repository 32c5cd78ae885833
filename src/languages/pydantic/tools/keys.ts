import { ANNOTATION, isLikeAnnotation } from '../../../analyze/schema.js';
import { textOf, type Expression, type Span, type Statement } from '../python/ast.js';
import { isNode, type SyntaxNode } from '../python/path.js';

/** A place that puts a value under the annotation's key. */
export interface Write {
  readonly span: Span;
  readonly header: string | undefined;
  /** The statement whose running carries it out. */
  readonly statement: Statement;
}

/** What code does with the key: `named` binds it to a constant, and `handed` passes it on. */
export type KeyUse = Write | 'read' | 'named' | 'handed';

const STATEMENTS =
  /^(function|class|declare|expression|assign|augment|alias|return|if|for|try|delete)$/;

/** Whether the innermost node of a path spells the key, a part of it or a slip in it. */
export function spellsKey(path: readonly SyntaxNode[]): boolean {
  const node = path.at(-1);
  if (isNode(node, 'template'))
    return node.parts.some((part) => part === 'x-mcp-' || part === 'x-mcp');
  if (isNode(node, 'constant')) {
    const { value } = node;
    return (
      typeof value === 'string' &&
      (value === ANNOTATION ||
        isLikeAnnotation(value) ||
        isStart(value) ||
        isDocument(value) ||
        isLastWord(path))
    );
  }
  // Syntax that is nested past the limit is not looked into.
  if (isNode(node, 'other')) return !node.parts && /^[[({]/.test(node.source.text[node.start]!);
  return node !== undefined && 'keyword' in node && isLikeAnnotation(node.keyword ?? '');
}

function isStart(text: string): boolean {
  return /^x-mcp(-(%s|\{\w*\})?)?$/.test(text);
}

/** The end of `["x", "mcp", "header"]`. */
function isLastWord(path: readonly SyntaxNode[]): boolean {
  const list = path.at(-3);
  return isNode(list, 'list') && /mcp['"], *['"]header['"]\W*$/.test(textOf(list));
}

/** JSON or YAML in a string. */
function isDocument(text: string): boolean {
  if (/^\s*[[{]\s*["{[]/.test(text)) return text.includes(`"${ANNOTATION}"`);
  return /^\s*properties:/m.test(text) && /^\s+x-mcp-header:/m.test(text);
}

/**
 * What becomes of the key, or of a name for it, that a path ends in.
 *
 * @example
 * {KEY: "Zone"}, s[KEY] = "Zone", s.setdefault(KEY, "Zone") // a write
 * s.get(KEY), KEY in s, del s[KEY], k in {KEY, "title"}     // 'read'
 */
export function keyUseAt(path: readonly SyntaxNode[]): KeyUse {
  const [node, parent, outer, top] = path.toReversed();
  const isExact = !isNode(node, 'constant') || node.value === ANNOTATION;
  const write = (span: Span, value: Expression | undefined): KeyUse => {
    const statement = path.findLast((each) => 'kind' in each && STATEMENTS.test(each.kind));
    const header = isNode(value, 'constant') ? String(value.value) : undefined;
    return { span, header, statement: statement as Statement };
  };

  if (isExact && parent && 'key' in parent && parent.key === node)
    return write(parent, parent.value);
  if (isNode(parent, 'expression') || isNode(parent, 'template') || isComparison(parent))
    return 'read';
  // The evaluator may not get as far as the key in a document or in `"x-mcp-" + rest`.
  const text = isNode(node, 'constant') ? String(node.value) : '';
  if (isDocument(text) || (isStart(text) && isNode(parent, 'binary')))
    return write(node!, undefined);
  if (!isExact)
    return isNode(outer, 'call') && textOf(outer.callee).endsWith('.startswith')
      ? 'read'
      : 'handed';
  if (isNode(outer, 'list') && isComparison(top)) return 'read';
  if (isNode(outer, 'subscript')) {
    return isNode(top, 'assign') && top.targets.includes(outer) && !copiesKey(outer)
      ? write(outer, top.value)
      : 'read';
  }
  if (isNode(outer, 'call') && isNode(outer.callee, 'attribute') && outer.items[0] === parent) {
    if (/^(get|pop|discard)$/.test(outer.callee.name)) return 'read';
    if (outer.callee.name === 'setdefault') return write(outer, outer.items[1]?.value);
  }
  const isBound = isNode(parent, 'assign') || isNode(parent, 'declare');
  return isBound && !path.some((each) => isNode(each, 'function')) ? 'named' : 'handed';
}

/**
 * Whether a store passes on an annotation and makes none, as a proxy's does.
 *
 * @example
 * to[KEY] = source[KEY]
 * if name := source.get(KEY): to[KEY] = name
 */
export function copiesKey(target: Span): boolean {
  const { text } = target.source;
  const key = /\[([^[\]]+)\]$/.exec(textOf(target))?.[1];
  const value = /^\s*=\s*(.*)/.exec(text.slice(target.end, target.end + 200))?.[1]?.trim() ?? '';
  const before = text.slice(Math.max(0, target.start - 1000), target.start);
  const sources = /^\w+$/.test(value)
    ? [...before.matchAll(new RegExp(`\\b${value} *:?= *(.*)`, 'g'))].map(([, bound]) => bound!)
    : [value];
  const read = /^[\w.]+(?:\[|\.(?:get|pop)\()([^[\](),]+)(?:, *None)?[\])](?!\s*(?:or|if|\+|\.))/;
  return key !== undefined && read.exec(sources.at(-1) ?? '')?.[1] === key;
}

function isComparison(node: SyntaxNode | undefined): boolean {
  return isNode(node, 'binary') && /^(==|!=|in|not in)$/.test(node.operator);
}
