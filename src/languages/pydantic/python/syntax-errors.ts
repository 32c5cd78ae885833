import type { Node } from 'web-tree-sitter';
import { LIMITS } from '../limits.js';
import { childrenOf } from './expressions.js';
import type { Lines } from './lines.js';

interface SyntaxError {
  readonly message: string;
  readonly offset: number;
}

/**
 * The grammar is made for editors, so it lets through some text that Python refuses. For each type
 * of node, this gives what is wrong with one, if anything.
 */
const FAULTS: Record<string, (node: Node) => string | false> = {
  print_statement: python2,
  exec_statement: python2,
  '<>': python2,
  parameters: parametersFault,
  lambda_parameters: parametersFault,
  string: stringFault,
  integer: ({ text }) => /^0+[1-9][\d_]*$|l$/i.test(text) && 'a number of Python 2',
  raise_statement: (node) => childrenOf(node)[0]?.type === 'expression_list' && python2(node),
  return_statement: (node) =>
    scopeOf(node) !== 'function_definition' && '"return" is outside a function',
  yield: (node) =>
    node.isNamed &&
    !/^(function_definition|lambda)$/.test(scopeOf(node)) &&
    '"yield" is outside a function',
  nonlocal_statement: (node) => scopeOf(node) === 'module' && '"nonlocal" is outside a function',
  wildcard_import: (node) => scopeOf(node) !== 'module' && '"import *" is inside a definition',
  break_statement: loopFault,
  continue_statement: loopFault,
  try_statement: tryFault,
  list_splat: star,
  splat_type: star,
  import_from_statement: ({ text }) => text.endsWith(',') && 'an import ends in a comma',
  argument_list: argumentsFault,
  await: (node) =>
    node.isNamed &&
    !isWithin(
      node,
      ({ type, firstChild }) => firstChild?.type === 'async' || type === 'generator_expression',
    ) &&
    '"await" is outside an async function',
  as_pattern: (node) =>
    !isWithin(node, ({ type }) => /^(with|except|case)_clause$/.test(type)) &&
    '"as" is out of place',
  named_expression: ({ parent }) =>
    /^(expression|return)_statement$/.test(parent!.type) && '":=" needs parentheses here',
  constrained_type: (node) =>
    !isWithin(node, ({ type }) => type === 'type_parameter') && 'a colon is out of place',
};

/** What may stand around a starred expression. */
const TAKES_STAR =
  /^(argument_list|list|set|tuple|expression_list|subscript|type_parameter|call|attribute|binary_operator|boolean_operator|conditional_expression)$/;

/** The lines that begin no statement. */
const CLAUSE = /^(?:(?:else|elif|except|finally|def|async|class)\b|[@\\])/;

export function findSyntaxError(
  root: Node,
  text: string,
  { starts, openQuote }: Lines,
): SyntaxError | undefined {
  if (root.hasError) return invalid('invalid syntax', firstError(root));

  const openBlocks: number[] = [];
  const statementStarts = new Set<number>();
  for (const node of root.descendantsOfType(['module', 'block', ...Object.keys(FAULTS)])) {
    if (node.type === 'block') {
      while (openBlocks.length > 0 && openBlocks.at(-1)! <= node.startIndex) openBlocks.pop();
      if (openBlocks.push(node.endIndex) > LIMITS.nesting) {
        return invalid(`more than ${LIMITS.nesting} levels of indentation`, node);
      }
    }
    const faultOf = FAULTS[node.type];
    const fault = faultOf?.(node);
    if (fault) return invalid(fault, node);
    const error = faultOf ? undefined : checkIndentation(node, text, statementStarts);
    if (error) return error;
  }

  // The grammar reads on over a line break where a statement is not complete.
  if (openQuote !== undefined) return invalid('a string is not closed', { startIndex: openQuote });
  const stray = starts.find(
    (at) => !statementStarts.has(at) && !CLAUSE.test(text.slice(at, at + 10)),
  );
  const startIndex =
    stray ??
    (/^[^#\n]*\\\s*$/.test(text.slice(text.trimEnd().lastIndexOf('\n') + 1))
      ? text.length
      : undefined);
  return startIndex === undefined
    ? undefined
    : invalid('the statement before this is not complete', { startIndex });
}

function invalid(cause: string, node: Pick<Node, 'startIndex'>): SyntaxError {
  return { message: `This is not valid Python: ${cause}.`, offset: node.startIndex };
}

function firstError(root: Node): Node {
  let node = root;
  for (let next; (next = node.children.find((child) => child.hasError));) node = next;
  return node;
}

function isWithin(node: Node, test: (outer: Node) => boolean): boolean {
  let outer = node.parent;
  while (outer && !test(outer)) outer = outer.parent;
  return outer !== null;
}

function nearest(node: Node, types: RegExp): string {
  let outer = node.parent!;
  while (outer.parent && !types.test(outer.type)) outer = outer.parent;
  return outer.type;
}

function scopeOf(node: Node): string {
  return nearest(node, /^(function_definition|class_definition|lambda)$/);
}

function loopFault(node: Node): string | false {
  const outer = nearest(node, /^((function|class)_definition|(for|while)_statement)$/);
  return !outer.endsWith('_statement') && `"${node.text}" is outside a loop`;
}

function tryFault(node: Node): string | false {
  const clauses = childrenOf(node).slice(1);
  if (clauses.length === 0) return '"try" has neither "except" nor "finally"';
  const handlers = clauses.filter(({ type }) => type === 'except_clause').slice(0, -1);
  return (
    handlers.some((each) => childrenOf(each).length === 1) && 'a bare "except" is not the last'
  );
}

/** A Windows path in a plain string, as in "C:\Users", is the usual one. */
function stringFault({ text }: Node): string | false {
  if (/^(`|ur)/i.test(text)) return 'a string of Python 2';
  if (!text.includes('\\') || !/^u?["']/i.test(text)) return false;
  const isCut = /\\(x(?![\da-f]{2})|u(?![\da-f]{4})|U(?![\da-f]{8}))/.test(
    text.replaceAll('\\\\', '').replace(/[A-F]/g, 'a'),
  );
  return isCut && 'an escape in a string is not complete';
}

function python2({ text }: Node): string | false {
  // `print >> sys.stderr, x` is also a valid expression.
  return !/^print\s*>>/.test(text) && 'a statement of Python 2';
}

function star({ parent }: Node): string | false {
  const outer = parent?.type === 'type' ? parent.parent : parent;
  const isAllowed =
    TAKES_STAR.test(outer?.type ?? '') ||
    (outer?.type === 'typed_parameter' && outer.text.startsWith('*'));
  return !isAllowed && 'a star is out of place';
}

function argumentsFault(node: Node): string | false {
  if (node.namedChildCount < 2) return false;
  const items = childrenOf(node);
  const keywords = items.flatMap((item) =>
    item.type === 'keyword_argument' ? item.firstChild!.text : [],
  );
  if (new Set(keywords).size < keywords.length) return 'a keyword argument is repeated';
  const first = items.findIndex(({ type }) => /^(keyword_argument|dictionary_splat)$/.test(type));
  const isPositional = ({ type, text }: Node): boolean =>
    type !== 'keyword_argument' && !text.startsWith('*');
  return (
    first >= 0 &&
    items.slice(first).some(isPositional) &&
    'a positional argument follows a keyword argument'
  );
}

function checkIndentation(block: Node, text: string, starts: Set<number>): SyntaxError | undefined {
  const statements = childrenOf(block);
  if (block.type === 'block' && statements.length === 0) {
    return invalid('an indented block is missing', block);
  }
  let expected = block.type === 'module' ? '' : undefined;
  for (const statement of statements) {
    starts.add(statement.startIndex);
    const indentation = indentationAt(text, statement.startIndex);
    if (indentation !== undefined && indentation !== (expected ??= indentation)) {
      return invalid('the indentation does not match', statement);
    }
  }
  return undefined;
}

/** Undefined where the statement is not the first on its logical line. */
function indentationAt(text: string, offset: number): string | undefined {
  let start = offset;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
  const first = start === 0 || text[start - 1] === '\n';
  const continued = /\\\r?\n$/.test(text.slice(Math.max(0, start - 3), start));
  return first && !continued ? text.slice(start, offset) : undefined;
}

function parametersFault(node: Node): string | false {
  const parameters = childrenOf(node);
  const names = parameters.flatMap(({ text }) => /^\**([\p{ID_Continue}]+)/u.exec(text)?.[1] ?? []);
  if (new Set(names).size < names.length) return 'two parameters have the same name';
  const stars = parameters.map(({ text }) => /^\*\*|^\*|/.exec(text)![0]);
  if (stars.slice(0, -1).includes('**')) return 'a parameter follows the one with "**"';
  if (stars.filter((each) => each === '*').length > 1) return 'two parameters have a star';
  if (parameters.at(-1)?.type === 'keyword_separator') return 'no parameter follows "*"';
  if (parameters.some(({ type }) => type === 'tuple_pattern')) return 'a parameter of Python 2';
  let defaulted = false;
  for (const { type, text } of parameters) {
    if (type.endsWith('default_parameter')) defaulted = true;
    else if (text.startsWith('*')) break;
    else if (defaulted && type !== 'positional_separator') {
      return 'a parameter without a default follows one with a default';
    }
  }
  return false;
}
