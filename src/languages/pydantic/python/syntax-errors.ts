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
  parameters: parametersFault,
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
  const first = items.findIndex(({ type }) => type === 'keyword_argument');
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
