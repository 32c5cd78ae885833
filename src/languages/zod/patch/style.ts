import { isObject } from '../../../analyze/schema.js';
import { quoteString } from '../../literal/quote.js';
import type { Syntax } from '../../literal/tree.js';
import { memoizeWeakly } from '../../../memo.js';
import { descendants, ts, type TS } from '../syntax.js';

/** How a file writes things, for new text to match. */
export interface Style extends Syntax {
  readonly eol: string;
  /** One level of indentation. */
  readonly indent: string;
  readonly hasTypes: boolean;
  /** What ends a statement. */
  readonly semicolon: string;
  object(members: readonly string[]): string;
  member(key: string, value: unknown): string;
}

export const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

export const styleOf = memoizeWeakly(findStyle);

function findStyle(source: TS.SourceFile): Style {
  const { text, fileName } = source;
  const votes = { single: 0, padded: 0, ended: 0 };
  for (const node of descendants(source)) {
    if (ts.isStringLiteral(node)) votes.single += text[node.end - 1] === "'" ? 1 : -1;
    else if (ts.isVariableStatement(node) || ts.isImportDeclaration(node))
      votes.ended += text[node.end - 1] === ';' ? 1 : -1;
    else if (ts.isObjectLiteralExpression(node) && node.properties.length > 0) {
      const first = text[node.properties.pos]!;
      votes.padded += first === ' ' ? 1 : /\s/.test(first) ? 0 : -1;
    }
  }
  const pad = votes.padded < 0 ? '' : ' ';

  const quote = votes.single > 0 ? "'" : '"';
  const scalar: Syntax['scalar'] = (value) =>
    typeof value === 'string' ? quoteString(value, quote) : JSON.stringify(value);
  const key = (name: string): string => {
    if (fileName.endsWith('.json')) return scalar(name);
    // Written plainly, this key would set the object's prototype.
    return name === '__proto__' ? `[${scalar(name)}]` : IDENTIFIER.test(name) ? name : scalar(name);
  };
  const object = (members: readonly string[]): string =>
    members.length > 0 ? `{${pad}${members.join(', ')}${pad}}` : '{}';
  const write = (value: unknown): string => {
    if (Array.isArray(value)) return `[${value.map(write).join(', ')}]`;
    if (isObject(value))
      return object(Object.entries(value).map(([name, one]) => member(name, one)));
    return value === undefined ? 'undefined' : scalar(value as string);
  };
  const member = (name: string, value: unknown): string => `${key(name)}: ${write(value)}`;
  return {
    eol: /\r\n|\n|\r/.exec(text)?.[0] ?? '\n',
    indent: /^(?:\t|(?: {2}){1,2})(?=[^\s*])/m.exec(text)?.[0] ?? '  ',
    hasTypes: /\.[cm]?tsx?$/.test(fileName),
    semicolon: votes.ended > 0 ? ';' : '',
    comment: /\/\/.*|\/\*[^]*?\*\//g,
    spread: '...',
    key,
    scalar,
    object,
    member,
  };
}

/** The name that a file has for zod's namespace, if it has one. */
export const zodNameIn = memoizeWeakly(findZodName);

function findZodName(source: TS.SourceFile): string | undefined {
  const builders =
    /^(?:object|strictObject|looseObject|string|int|number|boolean|enum|union|array)$/;
  for (const node of descendants(source)) {
    const callee = ts.isCallExpression(node) ? node.expression : undefined;
    if (callee && ts.isPropertyAccessExpression(callee) && builders.test(callee.name.text)) {
      if (ts.isIdentifier(callee.expression) && /^(?:z|zod)/i.test(callee.expression.text))
        return callee.expression.text;
    }
    if (
      ts.isImportDeclaration(node) &&
      /^['"]zod\b/.test(node.moduleSpecifier.getText()) &&
      !node.importClause?.isTypeOnly
    ) {
      const { name, namedBindings: named } = node.importClause ?? {};
      const z =
        named && ts.isNamedImports(named)
          ? named.elements.find((one) => (one.propertyName ?? one.name).text === 'z')
          : named;
      if (z ?? name) return (z?.name ?? name)!.text;
    }
  }
  return undefined;
}
