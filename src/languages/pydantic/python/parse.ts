import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { Language, Parser, type Node, type Tree } from 'web-tree-sitter';
import { InputError } from '../../language.js';
import type { Source } from '../../literal/tree.js';
import { LIMITS } from '../limits.js';
import type { Expression, Span, Statement } from './ast.js';
import { childrenOf, toExpression } from './expressions.js';
import { logicalLines } from './lines.js';
import { toStatements } from './statements.js';
import { findSyntaxError } from './syntax-errors.js';

export interface PythonParser {
  /** Throws an `InputError` if the text is not Python. */
  module(source: Source): readonly Statement[];
  /** The expression in a quoted annotation, which stands at `span`. */
  quoted(text: string, span: Span): Expression;
}

let loading: Promise<PythonParser> | undefined;

export function loadParser(): Promise<PythonParser> {
  return (loading ??= createParser());
}

async function createParser(): Promise<PythonParser> {
  // Optimizing the grammar's huge lexer takes longer than most whole runs, so only long ones do.
  setFlagsFromString('--wasm-tiering-budget=2000000000');
  await Parser.init();
  const grammar = createRequire(import.meta.url).resolve('#assets/tree-sitter-python.wasm');
  const parser = new Parser().setLanguage(await Language.load(grammar));
  // The proof reads everything again, and most files are as they were.
  const parsed = new Map<string, { text: string; body: readonly Statement[] }>();

  const quotes = new WeakMap<Span, Map<string, Expression>>();

  return {
    module(source) {
      const known = parsed.get(source.file);
      if (known?.text === source.text) return known.body;
      const body = toStatements(parseModule(parser, source), { source, shift: 0, depth: 0 });
      parsed.set(source.file, { text: source.text, body });
      return body;
    },
    quoted(text, span) {
      const known = quotes.get(span) ?? new Map<string, Expression>();
      if (!known.has(text)) quotes.set(span, known.set(text, parseQuoted(parser, text, span)));
      return known.get(text)!;
    },
  };
}

function parseQuoted(parser: Parser, text: string, { source, start, end }: Span): Expression {
  // The opening parenthesis takes the place of the opening quote.
  const root = parse(parser, `(${text}\n)`).rootNode;
  const [statement, extra] = childrenOf(root);
  if (root.hasError || extra || !statement) return { kind: 'other', source, start, end };
  return toExpression(childrenOf(statement)[0]!, { source, shift: start, depth: 0 });
}

function parse(parser: Parser, text: string): Tree {
  return parser.parse(text)!;
}

function parseModule(parser: Parser, { file, text }: Source): Node {
  if (text.length > LIMITS.fileSize) {
    throw new InputError(`The file is over the limit of ${LIMITS.fileSize} characters.`, file);
  }
  // Python also ends a line at a lone carriage return, and the grammar does not.
  const lines = text.replace(/\r(?!\n)/g, '\n');
  const logical = logicalLines(lines);
  if (logical.tooDeep !== undefined) {
    throw new InputError(
      `Brackets are nested past the limit of ${LIMITS.brackets}.`,
      file,
      logical.tooDeep,
    );
  }
  let root = parse(parser, lines).rootNode;
  if (root.descendantCount > LIMITS.syntaxNodes) {
    throw new InputError(`The file is over the limit of ${LIMITS.syntaxNodes} syntax nodes.`, file);
  }
  if (root.hasError) {
    const respelled = defaultsAsBounds(lines);
    if (respelled !== lines) root = parse(parser, respelled).rootNode;
  }
  const error = findSyntaxError(root, lines, logical);
  if (error) throw new InputError(error.message, file, error.offset);
  return root;
}

/**
 * The grammar predates `class Page[T = int]`. As a bound, the default parses, keeps its offsets and
 * gives the same schema.
 */
function defaultsAsBounds(text: string): string {
  return text.replace(
    /^[ \t]*(?:class|def|async def|type) +\w+\[(?:[^[\]()]|\[[^[\]]*\])*\]/gm,
    (head) => head.replaceAll('=', ':'),
  );
}
