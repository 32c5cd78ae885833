import { ANNOTATION } from '../../../analyze/schema.js';
import { memoizeWeakly } from '../../../memo.js';
import { mayHoldAnnotation } from '../../mention.js';
import { hasKey } from '../builders/contents.js';
import { bare, descendants, ts, type TS } from '../syntax.js';

export const INPUT_KEYS = ['inputSchema', 'input_schema'];
export const REGISTER = /^register(?:App)?Tool(?:Task)?$/;
const TOOL_WORDS = /input_?schema|tool/i;

/** Where a file may define a tool, and where it writes the annotation. */
interface Marks {
  readonly tools: readonly TS.Node[];
  readonly writes: readonly TS.Node[];
}

export const marksIn = memoizeWeakly((source: TS.SourceFile): Marks => {
  const [mayDefine, mayWrite] = [TOOL_WORDS.test(source.text), mayHoldAnnotation(source.text)];
  const marks = { tools: [] as TS.Node[], writes: [] as TS.Node[] };
  for (const node of mayDefine || mayWrite ? descendants(source) : []) {
    if (isToolSyntax(node)) marks.tools.push(node);
    else if (mayWrite && isWrite(node)) marks.writes.push(node);
  }
  return marks;
});

export function hasMark(node: TS.Node, kind: keyof Marks): boolean {
  return marksIn(node.getSourceFile())[kind].some(
    ({ pos, end }) => node.pos <= pos && end <= node.end,
  );
}

function nameOf({ name }: TS.ObjectLiteralElementLike): string | undefined {
  const key = name && (ts.isComputedPropertyName(name) ? bare(name.expression) : name);
  const isWritten = key && (ts.isStringLiteralLike(key) || (key === name && ts.isIdentifier(key)));
  return isWritten ? key.text : undefined;
}

function isToolSyntax(node: TS.Node): boolean {
  if (ts.isDecorator(node)) return /tool/i.test(node.expression.getText());
  if (ts.isObjectLiteralExpression(node))
    return node.properties.some((property) => INPUT_KEYS.includes(nameOf(property) ?? ''));
  if (!ts.isCallExpression(node) && !ts.isPropertyAccessExpression(node)) return false;
  const target = ts.isCallExpression(node) ? bare(node.expression) : node;
  const name = ts.isPropertyAccessExpression(target) ? target.name : target;
  if (!ts.isIdentifier(name)) return false;
  return (
    REGISTER.test(name.text) ||
    /^addTools?$/.test(name.text) ||
    (name.text === 'tool' && target !== node)
  );
}

/** `{ 'x-mcp-header': name }`, `schema['x-mcp-header'] = name`, or JSON that has the key. */
function isWrite(node: TS.Node): boolean {
  if (ts.isPropertyAssignment(node)) return nameOf(node) === ANNOTATION && isName(node.initializer);
  if (ts.isStringLiteralLike(node)) return node.text !== ANNOTATION && hasKey(node.text);
  if (ts.isTemplateExpression(node)) return hasKey(node.getText().slice(1));
  if (!ts.isBinaryExpression(node) || node.operatorToken.kind !== ts.SyntaxKind.EqualsToken)
    return false;
  const target = bare(node.left);
  const key = ts.isElementAccessExpression(target) && bare(target.argumentExpression);
  return key && ts.isStringLiteralLike(key) && key.text === ANNOTATION && isName(node.right);
}

/** Not so where the key is erased, passed on from another schema, or the name of a property. */
function isName(written: TS.Node): boolean {
  const node = bare(written);
  const text = node.getText();
  return text !== 'undefined' && !ts.isObjectLiteralExpression(node) && !text.includes(ANNOTATION);
}
