import type { Node } from 'web-tree-sitter';
import { LIMITS } from '../limits.js';
import { childrenOf } from './expressions.js';
import type { Lines } from './lines.js';

interface SyntaxError {
  readonly message: string;
  readonly offset: number;
}

/** The grammar is made for editors, so it lets through some text that Python refuses. */
const CHECKED = [
  'module',
  'block',
  'print_statement',
  'exec_statement',
  'parameters',
  'list_splat',
  'splat_type',
  'import_from_statement',
];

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
  for (const node of root.descendantsOfType(CHECKED)) {
    if (node.type === 'block') {
      while (openBlocks.length > 0 && openBlocks.at(-1)! <= node.startIndex) openBlocks.pop();
      if (openBlocks.push(node.endIndex) > LIMITS.nesting) {
        return invalid(`more than ${LIMITS.nesting} levels of indentation`, node);
      }
    }
    const error = check(node, text, statementStarts);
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

function check(node: Node, text: string, starts: Set<number>): SyntaxError | undefined {
  if (node.type === 'module' || node.type === 'block') return checkIndentation(node, text, starts);
  if (node.type === 'import_from_statement') {
    return text[node.endIndex - 1] === ',' ? invalid('an import ends in a comma', node) : undefined;
  }
  if (node.type.includes('splat'))
    return isStarAllowed(node) ? undefined : invalid('a star is out of place', node);
  if (node.type === 'parameters') return checkDefaults(node);
  // `print >> sys.stderr, x` is also a valid expression.
  return /^print\s*>>/.test(node.text) ? undefined : invalid('a statement of Python 2', node);
}

function isStarAllowed({ parent }: Node): boolean {
  const outer = parent?.type === 'type' ? parent.parent : parent;
  return (
    TAKES_STAR.test(outer?.type ?? '') ||
    (outer?.type === 'typed_parameter' && outer.text.startsWith('*'))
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

function checkDefaults(parameters: Node): SyntaxError | undefined {
  let defaulted = false;
  for (const parameter of childrenOf(parameters)) {
    if (parameter.type.endsWith('default_parameter')) defaulted = true;
    else if (parameter.text.startsWith('*')) break;
    else if (defaulted && parameter.type !== 'positional_separator') {
      return invalid('a parameter without a default follows one with a default', parameter);
    }
  }
  return undefined;
}
