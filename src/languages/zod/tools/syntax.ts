import { ANNOTATION } from '../../../analyze/schema.js';
import { memoizeWeakly } from '../../../memo.js';
import { mayHoldAnnotation } from '../../mention.js';
import { hasKey } from '../builders/contents.js';
import { bare, descendants, ts, type TS } from '../syntax.js';

export const INPUT_KEYS = ['inputSchema', 'input_schema'];
export const REGISTER = /^register(?:App)?Tool(?:Task)?$/;
const TOOL_WORDS = /input_?schema|tool/i;

/** Where a file may register a tool, describe one, write the annotation, and pass its key on. */
type Marks = Readonly<Record<'registrations' | 'descriptions' | 'writes' | 'keys', TS.Node[]>>;

export const marksIn = memoizeWeakly((source: TS.SourceFile): Marks => {
  const [mayDefine, mayWrite] = [TOOL_WORDS.test(source.text), mayHoldAnnotation(source.text)];
  const marks: Marks = { registrations: [], descriptions: [], writes: [], keys: [] };
  for (const node of mayDefine || mayWrite ? descendants(source) : []) {
    if (isRegistration(node)) marks.registrations.push(node);
    else if (isDescription(node)) marks.descriptions.push(node);
    else if (mayWrite && isWrite(node)) marks.writes.push(node);
    else if (mayWrite && isPassedKey(node)) marks.keys.push(node);
  }
  return marks;
});

export function hasMark(node: TS.Node, ...kinds: (keyof Marks)[]): boolean {
  const marks = marksIn(node.getSourceFile());
  return kinds.some((kind) =>
    marks[kind].some(({ pos, end }) => node.pos <= pos && end <= node.end),
  );
}

function nameOf({ name }: TS.ObjectLiteralElementLike): string | undefined {
  const key = name && (ts.isComputedPropertyName(name) ? bare(name.expression) : name);
  const isWritten = key && (ts.isStringLiteralLike(key) || (key === name && ts.isIdentifier(key)));
  return isWritten ? key.text : undefined;
}

function isDescription(node: TS.Node): boolean {
  if (ts.isDecorator(node)) return /tool/i.test(node.expression.getText());
  return (
    ts.isObjectLiteralExpression(node) &&
    node.properties.some((property) => INPUT_KEYS.includes(nameOf(property) ?? ''))
  );
}

function isRegistration(node: TS.Node): boolean {
  if (!ts.isCallExpression(node) && !ts.isPropertyAccessExpression(node)) return false;
  const target = ts.isCallExpression(node) ? bare(node.expression) : node;
  const name = ts.isPropertyAccessExpression(target) ? target.name : target;
  if (!ts.isIdentifier(name)) return false;
  if (name.text === 'tool') return ts.isCallExpression(node) && node.arguments.length > 1;
  return REGISTER.test(name.text) || /^addTools?$/.test(name.text);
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

/** As in `Object.fromEntries([['x-mcp-header', name]])` or `set(schema, 'x-mcp-header', name)`. */
function isPassedKey(node: TS.Node): boolean {
  if (!ts.isStringLiteralLike(node) || node.text !== ANNOTATION) return false;
  const { parent } = node;
  if (ts.isArrayLiteralExpression(parent)) return parent.elements.length === 2;
  return ts.isCallExpression(parent) && parent.arguments.at(-1) !== node;
}

/** Not so where the key is erased, passed on from another schema, or the name of a property. */
function isName(written: TS.Node): boolean {
  const node = bare(written);
  const text = node.getText();
  return text !== 'undefined' && !ts.isObjectLiteralExpression(node) && !text.includes(ANNOTATION);
}
