// Most edits touch only `.meta()` calls, and then the compiler has much less to look at.
import type { Workspace } from '../language.js';
import { descendants, parseFile, ts, type TS } from './syntax.js';

type MetaCall = TS.CallExpression & { readonly expression: TS.PropertyAccessExpression };

export function isMeta(node: TS.Node): node is MetaCall {
  return (
    ts.isCallExpression(node) &&
    ts.isPropertyAccessExpression(node.expression) &&
    node.expression.name.text === 'meta' &&
    node.arguments.length === 1
  );
}

/** It names no variable, so that none can become unused or undeclared by an edit of it. */
export function isPlainMeta(node: TS.Node): node is MetaCall {
  return isMeta(node) && isData(node.arguments[0]!);
}

function isData(node: TS.Node): boolean {
  if (ts.isObjectLiteralExpression(node))
    return node.properties.every(
      (one) =>
        ts.isPropertyAssignment(one) &&
        !ts.isComputedPropertyName(one.name) &&
        isData(one.initializer),
    );
  return ts.isLiteralExpression(node) || node.getText() === 'undefined';
}

/** Whether a file has changed in more than such calls. */
export function differsApartFrom(
  isCut: typeof isMeta,
  file: string,
  before: Workspace,
  after: Workspace,
): boolean {
  const [was, is] = [parseFile(file, before), parseFile(file, after)];
  return was instanceof Error || is instanceof Error || without(isCut, was) !== without(isCut, is);
}

/** `const a = z.int().meta({ id }).nullish()` is `const a = z.int().nullish()`. */
function without(isCut: typeof isMeta, source: TS.SourceFile): string {
  const cuts = [...descendants(source)]
    .filter(isCut)
    .map(({ expression, end }) => ({ start: expression.expression.end, end }));
  let [text, at] = ['', 0];
  for (const { start, end } of cuts.sort((a, b) => a.start - b.start)) {
    text += source.text.slice(at, start);
    at = Math.max(at, end);
  }
  return (text + source.text.slice(at)).replace(/\s+/g, '');
}

/**
 * Whether each plain `.meta()` call of a file takes its argument and keeps its schema's type. That
 * spares checking the handlers, which cost most. False says only that the whole file must be checked.
 */
export function acceptsPlainMeta(program: TS.Program, file: string): boolean {
  const checker = program.getTypeChecker();
  const source = program.getSourceFile(file);
  // Such a declaration's type comes from its syntax, and a call has none.
  if (!source || program.getCompilerOptions().isolatedDeclarations) return false;
  return [...descendants(source)].filter(isPlainMeta).every((call) => {
    const schema = checker.getTypeAtLocation(call.expression.expression);
    const method = schema.getProperty('meta');
    if (!method || method.flags & ts.SymbolFlags.Optional) return false;
    const given = checker.getTypeAtLocation(call.arguments[0]!);
    return checker
      .getTypeOfSymbol(method)
      .getCallSignatures()
      .some(
        (signature) =>
          signature.parameters.length === 1 &&
          signature.getReturnType() === schema &&
          checker.isTypeAssignableTo(given, signature.getTypeParameterAtPosition(0)),
      );
  });
}
