import { memoize } from '../../../memo.js';
import { isZod } from '../builders/model.js';
import { containerOf, isPrimitive, Closure } from '../evaluate/values.js';
import type { Project } from '../project/project.js';
import { isTransparent, keyOf, ts, type TS } from '../syntax.js';
import type { Found, Program } from '../tools/find.js';
import { bindingOf, isAssignedTo } from './names.js';
import { exportedAs, referencesTo, type Holder, type References } from './references.js';
import type { Usage } from './uses.js';

/** The declarations that a program's schemas are written in, and who names them. */
export interface Holders {
  readonly project: Project;
  /** The declaration whose value an expression is part of. None if it is written at a tool. */
  of(node: TS.Node): Holder | undefined;
  referencesTo(holder: Holder): References;
  /** Whether a node is a tool's registration, its description, or its input in one of those. */
  isTool(node: TS.Node): boolean;
  /** Whether a node builds or names a schema that the program was seen to use. */
  isSchema(node: TS.Node): boolean;
  /** Whether it holds a schema that is taken for an input, though nothing was seen to register it. */
  isLone(holder: Holder): boolean;
}

const INPUT_KEY = /^(?:inputSchema|input_schema|parameters|paramsSchema)$/;

export function findHolders(project: Project, program: Program, usage: Usage): Holders {
  const tools = new Set(program.tools.map(syntaxOf).map(keyOf));
  const shapes = new Set(
    program.trace.records
      .filter((record) => isOfSchemas(Object.values(record)))
      .map((record) => keyOf(containerOf(record)!.node)),
  );
  const isTool = (node: TS.Node): boolean =>
    ts.isPropertyAssignment(node) || ts.isShorthandPropertyAssignment(node)
      ? INPUT_KEY.test(node.name.getText()) && !usage.isStop(node.parent.parent)
      : tools.has(keyOf(node)) && !usage.isStop(node) && !shapes.has(keyOf(node));

  // One object for each holder, so that what is found out about it is found out once.
  const known = new Map<string, Holder>();
  const intern = (holder: Holder): Holder => {
    const key = JSON.stringify([keyOf(holder.declaration), holder.members, holder.isTable]);
    return known.get(key) ?? (known.set(key, holder) && holder);
  };

  const holderOf = (start: TS.Node): Holder | undefined => {
    let members: string[] = [];
    let isTable = false;
    for (let node = start; !ts.isSourceFile(node); node = node.parent) {
      if (isTool(node)) return undefined;
      if (usage.isStop(node)) isTable = false;
      else if (ts.isArrayLiteralExpression(node)) isTable = true;
      else if (ts.isObjectLiteralExpression(node)) isTable ||= !shapes.has(keyOf(node));

      const key = (ts.isPropertyAssignment(node) || ts.isPropertyDeclaration(node)) && node.name;
      if (key && !ts.isComputedPropertyName(key)) members = [key.text, ...members];
      else if (!ts.isObjectLiteralExpression(node) && !isTransparent(node)) members = [];

      const declaration = declarationAt(node);
      if (!declaration) continue;
      isTable ||= ts.isClassDeclaration(declaration);
      // What a list or a method has, no other code can name.
      return isTable && members.length === 0
        ? undefined
        : intern({ declaration, members, isTable });
    }
    return undefined;
  };

  const inferred = program.tools.filter(({ registration }) => registration.kind === 'inferred');
  const lone = new Set(inferred.map(({ registration }) => holderOf(registration.node)));
  return {
    project,
    of: memoize(holderOf),
    isLone: (holder) => lone.has(holder),
    referencesTo: memoize((holder: Holder) => referencesTo(project, holder)),
    isTool,
    isSchema: (node) => usage.isStop(node),
  };
}

function declarationAt(node: TS.Node): Holder['declaration'] | undefined {
  const { parent } = node;
  if (
    ts.isVariableDeclaration(parent) ||
    ts.isFunctionDeclaration(parent) ||
    ts.isClassDeclaration(parent)
  )
    return parent;
  const isExport = ts.isExportAssignment(parent) || ts.isBinaryExpression(parent);
  if (isExport && exportedAs(node)) return parent;
  const isAssigned =
    ts.isBinaryExpression(parent) && isAssignedTo(parent.left) && parent.right === node;
  const binding = isAssigned && ts.isIdentifier(parent.left) && bindingOf(parent.left);
  return binding && ts.isVariableDeclaration(binding) ? binding : undefined;
}

/** A tool that a general function registers is known by its name, which stands beside its schema. */
function syntaxOf({ registration: { node } }: Found): TS.Node {
  if (!ts.isStringLiteralLike(node)) return node;
  return ts.isPropertyAssignment(node.parent) ? node.parent.parent : node.parent;
}

function isOfSchemas(members: readonly unknown[]): boolean {
  return members.some(isZod) && !members.some((one) => isPrimitive(one) || one instanceof Closure);
}
