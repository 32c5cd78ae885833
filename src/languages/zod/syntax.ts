import { createRequire } from 'node:module';
import type * as Morph from 'ts-morph';
import type { ts as TS } from 'ts-morph';
import { InputError, type Place, type Workspace } from '../language.js';

export type { TS };

// `import` would have Node scan ts-morph's large bundles for their exports first.
export const morph = createRequire(import.meta.url)('ts-morph') as typeof Morph;
export const { ts } = morph;

/** ts-morph's wrappers are not used for reading, since they drop the byte-order mark. */
export function parseFile(file: string, workspace: Workspace): TS.SourceFile | InputError {
  try {
    const text = workspace.read(file);
    if (text === undefined) return new InputError('There is no such file.', file);
    return workspace.cached('typescript', file, text, () => parse(file, text));
  } catch (error) {
    if (error instanceof RangeError)
      return new InputError('It is nested too deeply to be parsed.', file);
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** Throws an `InputError` at the first syntax error. */
export function parse(file: string, text: string): TS.SourceFile {
  const source = ts.createSourceFile(
    file,
    text,
    { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone },
    true,
  );
  // The compiler turns Windows separators round, and places must name files as the run does.
  source.fileName = file;
  const [error] = (source as { parseDiagnostics?: TS.Diagnostic[] }).parseDiagnostics ?? [];
  if (!error) return source;
  const message = ts.flattenDiagnosticMessageText(error.messageText, ' ');
  throw new InputError(`It has a syntax error: ${message}`, file, error.start);
}

export function fileOf(node: TS.Node): string {
  return node.getSourceFile().fileName;
}

/** A method call is shown at the method's name, since a long chain starts far from it. */
export function placeOf(node: TS.Node): Place {
  const callee = ts.isCallExpression(node) ? node.expression : undefined;
  const isChained =
    callee && ts.isPropertyAccessExpression(callee) && ts.isCallExpression(callee.expression);
  return { file: fileOf(node), offset: (isChained ? callee.name : node).getStart(), end: node.end };
}

/** The same for one piece of syntax in every parse of one text. */
export function keyOf(node: TS.Node): string {
  return `${node.pos}:${node.end}:${fileOf(node)}`;
}

type Transparent =
  | TS.ParenthesizedExpression
  | TS.AssertionExpression
  | TS.SatisfiesExpression
  | TS.NonNullExpression;

export function isTransparent(node: TS.Node): node is Transparent {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node)
  );
}

/** The expression inside any parentheses and type assertions. */
export function bare(node: TS.Node): TS.Node {
  return isTransparent(node) ? bare(node.expression) : node;
}

/** The start of a node's text on one line, for a message. */
export function excerpt(node: TS.Node): string {
  const text = node.getText().slice(0, 200).replace(/\s+/g, ' ');
  return `\`${text.length > 48 ? `${text.slice(0, 47)}…` : text}\``;
}

/** Visits a tree without recursion, since a long chain of calls or operators is a deep one. */
export function* descendants(root: TS.Node): Generator<TS.Node> {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    yield node;
    ts.forEachChild(node, (child) => void stack.push(child));
  }
}

/** The expression that a function consists of, if it does nothing but return one. */
export function soleResult(node: TS.Node): TS.Node | undefined {
  const { body } = node as { body?: TS.Node };
  if (!body || !ts.isBlock(body)) return body;
  const [statement, ...rest] = body.statements;
  return statement && rest.length === 0 && ts.isReturnStatement(statement)
    ? statement.expression
    : undefined;
}

/** A name or a chain of members, which can be written twice without running anything twice. */
export function isReference(node: TS.Node): boolean {
  if (ts.isPropertyAccessExpression(node))
    return !node.questionDotToken && isReference(node.expression);
  if (ts.isElementAccessExpression(node)) {
    return ts.isLiteralExpression(node.argumentExpression) && isReference(node.expression);
  }
  return ts.isIdentifier(node) || node.kind === ts.SyntaxKind.ThisKeyword;
}

export function encloses(outer: TS.Node, inner: TS.Node): boolean {
  return outer.pos <= inner.pos && inner.end <= outer.end && fileOf(outer) === fileOf(inner);
}

/** Whether an expression is, or starts with, a parameter of a function around it. */
export function isParametric(node: TS.Node): boolean {
  const inner = bare(node);
  if (
    ts.isCallExpression(inner) ||
    ts.isPropertyAccessExpression(inner) ||
    ts.isElementAccessExpression(inner)
  ) {
    return isParametric(inner.expression);
  }
  if (!ts.isIdentifier(inner)) return false;
  const declares = (around: TS.Node): boolean =>
    ts.isFunctionLike(around) &&
    around.parameters.some(({ name }) => boundNames(name).some(({ text }) => text === inner.text));
  return ts.findAncestor(inner, declares) !== undefined;
}

export function boundNames(name: TS.BindingName): TS.Identifier[] {
  if (ts.isIdentifier(name)) return [name];
  return name.elements.flatMap((item) => (ts.isBindingElement(item) ? boundNames(item.name) : []));
}

/** The variable that an expression initializes, if it is the whole of the initializer. */
export function variableOf(node: TS.Node): TS.VariableDeclaration | undefined {
  const { parent } = node;
  return isTransparent(parent)
    ? variableOf(parent)
    : ts.isVariableDeclaration(parent)
      ? parent
      : undefined;
}

export function isStatic(member: TS.ClassElement): boolean {
  return (ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Static) !== 0;
}
