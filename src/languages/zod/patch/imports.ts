import { append } from '../../../collections.js';
import { memoize, memoizeWeakly } from '../../../memo.js';
import { InputError } from '../../language.js';
import type { Project } from '../project/project.js';
import { isSource } from '../project/resolve.js';
import { descendants, parseFile, ts, type TS } from '../syntax.js';
import { identifiersNamed } from './names.js';

const TAKES_ALL = /export\s*\*|\*\s*as\s|\b(?:require|import)\(/;

/** The specifiers by which files that may take `name` import `file`. */
export function specifiersOf(project: Project, file: string, name = 'default'): TS.Node[] {
  return [...project.dependentsOf(file)].flatMap((dependent) => {
    const text = project.workspace.peek(dependent);
    const mayTake = name === 'default' || text.includes(name) || TAKES_ALL.test(text);
    return (mayTake && importsOf(project)(dependent).get(file)) || [];
  });
}

const importsOf = memoizeWeakly((project: Project) =>
  memoize((file: string): ReadonlyMap<string, TS.Node[]> => {
    const source = parseFile(file, project.workspace);
    const byFile = new Map<string, TS.Node[]>();
    for (const node of source instanceof InputError ? [] : descendants(source)) {
      if (!ts.isStringLiteralLike(node) || !isSpecifier(node)) continue;
      const target = project.resolve(node.text, file);
      if (target.kind === 'source') append(byFile, target.file, node);
    }
    return byFile;
  }),
);

function isSpecifier({ parent }: TS.Node): boolean {
  return (
    ts.isImportDeclaration(parent) ||
    ts.isExportDeclaration(parent) ||
    ts.isExternalModuleReference(parent) ||
    (ts.isLiteralTypeNode(parent) && ts.isImportTypeNode(parent.parent)) ||
    isModule(parent)
  );
}

export function isRequire(node: TS.Node): node is TS.CallExpression {
  return ts.isCallExpression(node) && node.expression.getText() === 'require';
}

/** Whether an expression loads a module: `require(…)`, `await import(…)`. */
export function isModule(node: TS.Node): boolean {
  const call = ts.isAwaitExpression(node) ? node.expression : node;
  return ts.isCallExpression(call) && /^(?:require|import)$/.test(call.expression.getText());
}

const COMPONENT = /\.(?:vue|svelte|astro|mdx)$/;
const NAMED_IMPORT = /\bimport\s*\{([^{}]*)\}\s*from\s*['"]([^'"\n]+)['"]/g;
const LOCAL = /^(?:[.~$#]|@\/)/;

/**
 * Where a name is imported in a way that cannot be followed: by a component, whose script is not
 * read, or through an alias that only a bundler knows. It may be any export of that name.
 */
export function blindImports(project: Project, name: string): TS.Node[] {
  return (blindImportsByName(project).get(name) ?? []).flatMap(({ file, match }) => {
    // The statement alone is parsed, at its own offset and line.
    const text = match.input.slice(0, match.index).replace(/[^\r\n]/g, ' ') + match[0];
    const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true, ts.ScriptKind.TS);
    return identifiersNamed(source, name).slice(0, 1);
  });
}

const blindImportsByName = memoizeWeakly((project: Project) => {
  const { inputs, workspace } = project;
  const found = new Map<string, { file: string; match: RegExpExecArray }[]>();
  for (const file of workspace.projectFiles(inputs[0]!.file)) {
    const isComponent = COMPONENT.test(file);
    if (!isComponent && !isSource(file)) continue;
    for (const match of workspace.peek(file).matchAll(NAMED_IMPORT)) {
      const [, names = '', specifier = ''] = match;
      const isBlind =
        isComponent ||
        (LOCAL.test(specifier) && project.resolve(specifier, file).kind === 'missing');
      for (const name of isBlind ? (names.match(/[\w$]+/g) ?? []) : [])
        append(found, name, { file, match });
    }
  }
  return found;
});
