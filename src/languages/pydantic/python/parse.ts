import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { Language, Parser, type Node } from 'web-tree-sitter';
import { memoize, memoizeWeakly } from '../../../memo.js';
import { InputError, type Workspace } from '../../language.js';
import type { Source } from '../../literal/tree.js';
import { LIMITS } from '../limits.js';
import { textOf, type Expression, type Span, type Statement } from './ast.js';
import { childrenOf, field, toExpression, type Context } from './expressions.js';
import { logicalLines, type Lines } from './lines.js';
import { respell } from './respell.js';
import { toStatements } from './statements.js';
import { findSyntaxError } from './syntax-errors.js';

interface PythonParser {
  /** Throws an `InputError` if the text is not Python. */
  module(source: Source): readonly Statement[];
  quoted(text: string, span: Span): Expression;
}

let loading: Promise<PythonParser> | undefined;

async function createParser(): Promise<PythonParser> {
  // Optimizing the grammar's huge lexer costs more than it saves, even over thousands of files.
  setFlagsFromString('--no-wasm-tier-up');
  setFlagsFromString('--no-wasm-dynamic-tiering');
  await Parser.init();
  const grammar = createRequire(import.meta.url).resolve('#assets/tree-sitter-python.wasm');
  const parser = new Parser().setLanguage(await Language.load(grammar));

  /** A tree lives in WebAssembly's memory, which no collector frees, so none outlives `use`. */
  function withTree<Result>(text: string, use: (root: Node) => Result): Result {
    const tree = parser.parse(respell(text))!;
    try {
      return use(tree.rootNode);
    } finally {
      tree.delete();
    }
  }

  function contextAt(source: Source, shift: number): Context {
    return { source, shift, depth: 0, parseBody };
  }

  function parseBody(definition: Span): Statement[] {
    const context = contextAt(definition.source, definition.start);
    return withTree(withLineFeeds(textOf(definition)), (root) =>
      toStatements(field(childrenOf(root)[0]!, 'body'), context),
    );
  }

  function parseQuoted(text: string, { source, start, end }: Span): Expression {
    // The opening parenthesis takes the place of the opening quote.
    return withTree(`(${text}\n)`, (root) => {
      const [statement, extra] = childrenOf(root);
      if (root.hasError || extra || !statement) return { kind: 'other', source, start, end };
      return toExpression(childrenOf(statement)[0]!, contextAt(source, start));
    });
  }

  const quotesAt = memoizeWeakly((span: Span) =>
    memoize((text: string) => parseQuoted(text, span)),
  );
  return {
    module(source) {
      const text = withLineFeeds(source.text);
      const lines = checkedLines(source.file, text);
      return withTree(text, (root) => {
        checkTree(root, source.file, text, lines);
        return toStatements(root, contextAt(source, 0));
      });
    },
    quoted: (text, span) => quotesAt(span)(text),
  };
}

/** The parsed files of one reading. */
export interface Sources {
  /** Undefined if the file cannot be read. */
  statements(file: string): readonly Statement[] | undefined;
  /** Why it cannot. */
  errorIn(file: string): InputError | undefined;
  /** The expression in a quoted annotation, which stands at `span`. */
  quoted(text: string, span: Span): Expression;
}

export async function openSources(workspace: Workspace): Promise<Sources> {
  const parser = await (loading ??= createParser());
  const parse = memoize((file: string) =>
    orError(() => {
      const text = workspace.read(file) ?? '';
      return workspace.cached('python', file, text, () =>
        orError(() => parser.module({ file, text })),
      );
    }),
  );
  return {
    statements(file) {
      const parsed = parse(file);
      return parsed instanceof InputError ? undefined : parsed;
    },
    errorIn(file) {
      const parsed = parse(file);
      return parsed instanceof InputError ? parsed : undefined;
    },
    quoted: (text, span) => parser.quoted(text, span),
  };
}

function orError<Result>(work: () => Result): Result | InputError {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** Python also ends a line at a lone carriage return, and the grammar does not. */
function withLineFeeds(text: string): string {
  return text.replace(/\r(?!\n)/g, '\n');
}

function checkedLines(file: string, text: string): Lines {
  if (text.length > LIMITS.fileSize) {
    throw new InputError(`The file is over the limit of ${LIMITS.fileSize} characters.`, file);
  }
  const lines = logicalLines(text);
  if (lines.tooDeep === undefined) return lines;
  const message = `Brackets are nested past the limit of ${LIMITS.brackets}.`;
  throw new InputError(message, file, lines.tooDeep);
}

function checkTree(root: Node, file: string, text: string, lines: Lines): void {
  if (root.descendantCount > LIMITS.syntaxNodes) {
    throw new InputError(`The file is over the limit of ${LIMITS.syntaxNodes} syntax nodes.`, file);
  }
  const error = findSyntaxError(root, text, lines);
  if (error) throw new InputError(error.message, file, error.offset);
}
