import type { Node } from 'web-tree-sitter';
import { LIMITS } from '../limits.js';
import { childrenOf } from './expressions.js';

interface SyntaxError {
  readonly message: string;
  readonly offset: number;
}

/** The grammar is made for editors, so it lets through some text that Python refuses. */
const CHECKED = ['module', 'block', 'print_statement', 'exec_statement', 'parameters'];

export function findSyntaxError(root: Node, text: string): SyntaxError | undefined {
  if (root.hasError) return invalid('invalid syntax', firstError(root));

  const openBlocks: number[] = [];
  for (const node of root.descendantsOfType(CHECKED)) {
    if (node.type === 'block') {
      while (openBlocks.length > 0 && openBlocks.at(-1)! <= node.startIndex) openBlocks.pop();
      if (openBlocks.push(node.endIndex) > LIMITS.nesting) {
        return invalid(`more than ${LIMITS.nesting} levels of indentation`, node);
      }
    }
    const error = check(node, text);
    if (error) return error;
  }
  return undefined;
}

function invalid(cause: string, node: Node): SyntaxError {
  return { message: `This is not valid Python: ${cause}.`, offset: node.startIndex };
}

function firstError(root: Node): Node {
  let node = root;
  for (let next; (next = node.children.find((child) => child.hasError));) node = next;
  return node;
}

function check(node: Node, text: string): SyntaxError | undefined {
  if (node.type === 'module' || node.type === 'block') return checkIndentation(node, text);
  if (node.type === 'parameters') return checkDefaults(node);
  // `print >> sys.stderr, x` is also a valid expression.
  return /^print\s*>>/.test(node.text) ? undefined : invalid('a statement of Python 2', node);
}

function checkIndentation(block: Node, text: string): SyntaxError | undefined {
  const statements = childrenOf(block);
  if (block.type === 'block' && statements.length === 0) {
    return invalid('an indented block is missing', block);
  }
  let expected = block.type === 'module' ? '' : undefined;
  for (const statement of statements) {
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
