import type { Schema } from '../../../analyze/schema.js';
import { memoize, memoizeWeakly } from '../../../memo.js';
import type { Fix } from '../../../rewrite/types.js';
import { InputError, type Edit, type Spelling } from '../../language.js';
import { spellLiteral } from '../../literal/spell.js';
import { containerOf, type Members } from '../evaluate/values.js';
import type { Project } from '../project/project.js';
import { isSource } from '../project/resolve.js';
import { fileOf, parseFile, placeOf, ts, type TS } from '../syntax.js';
import { literalOf } from '../tools/literal.js';
import { referencesTo } from './references.js';
import { wholeProjectOf } from './roots.js';
import { styleOf, type Style } from './style.js';

/** Spells a fix for a JSON Schema that is written out as an object literal. */
export function spellWrittenOut(
  project: Project,
  value: Members,
  schema: Schema,
  fix: Fix,
): Spelling {
  const literal = literalOf(value);
  const { node } = containerOf(value)!;
  if (!literal) {
    const remedy = 'Write it out as an object literal, or make the change by hand.';
    const reason = 'This schema is computed, and not written out.';
    return { kind: 'declined', reason, remedy, place: placeOf(node) };
  }
  const style = styleOf(node.getSourceFile());
  const spelling = spellLiteral(literal, schema, fix, style);
  if (spelling.kind !== 'edits') return spelling;
  const isAdding = fix.steps.some(({ kind }) => kind === 'annotate');
  const isOffLimits = (edit: Edit): boolean => {
    const users = usersOf(project, edit);
    const isUnread = (node: TS.Node): boolean =>
      fileOf(node) !== edit.file && !project.entries.has(fileOf(node));
    return users.some(isUnread) || (isAdding && new Set(users.flatMap(argumentAt)).size > 1);
  };
  const candidates = spelling.candidates
    .filter((edits, at, all) => at === all.length - 1 || !edits.some(isOffLimits))
    .flatMap((edits) => forCompiler(project, edits, style));
  return { kind: 'edits', candidates };
}

/** Where the constant that an edit is in is named. */
function usersOf(project: Project, { file, start }: Edit): readonly TS.Node[] {
  const declaration = sourceOf(project, file)
    ?.statements.filter(ts.isVariableStatement)
    .flatMap(
      ({ declarationList }): readonly TS.VariableDeclaration[] => declarationList.declarations,
    )
    .find(({ pos, end }) => pos <= start && start <= end);
  return declaration ? namings(project)(declaration) : [];
}

const namings = memoizeWeakly((project: Project) =>
  memoize(
    (declaration: TS.VariableDeclaration) =>
      referencesTo(wholeProjectOf(project), { declaration, members: [] }).nodes,
  ),
);

/** `zone` for the `id` in `properties: { zone: id }` or in `properties: { zone: { ...id } }`. */
function argumentAt({ parent }: TS.Node): string[] {
  const member = ts.isSpreadAssignment(parent) ? parent.parent.parent : parent;
  const isMember = ts.isPropertyAssignment(member) || ts.isShorthandPropertyAssignment(member);
  const owner = isMember && member.parent.parent;
  const isArgument =
    owner && ts.isPropertyAssignment(owner) && /^\W?properties\W?$/.test(owner.name.getText());
  return isArgument ? [member.name.getText()] : [];
}

const ANNOTATION_MEMBER = /(['"])x-mcp-header\1\s*:\s*(?:(['"]).*?\2|[\w$.]+)/g;

/**
 * The compiler rejects an unknown member in a literal that it checks against a closed type, but not a
 * spread one: `...{ 'x-mcp-header': 'Zone' }`. The parameter of `fromJsonSchema` is such a type, and
 * a compiler run for each tool is too slow a way to find that out. Any other type may be one.
 */
function forCompiler(project: Project, edits: readonly Edit[], style: Style): (readonly Edit[])[] {
  const spread = (edit: Edit): Edit => ({
    ...edit,
    text: edit.text.replace(ANNOTATION_MEMBER, (member) => `...${style.object([member])}`),
  });
  const likely = edits.map((edit) => (isGivenAsSchema(project, edit) ? spread(edit) : edit));
  const safe = edits.map(spread);
  const differs = safe.some(({ text }, at) => text !== likely[at]!.text);
  if (!style.hasTypes) return [edits];
  return differs ? [likely, safe] : [likely];
}

/** Whether an edit is in a literal that is written straight into a call of `fromJsonSchema`. */
function isGivenAsSchema(project: Project, { file, start }: Edit): boolean {
  const source = sourceOf(project, file);
  let isGiven = false;
  for (let node: TS.Node | undefined = source; node; node = childAt(node, start)) {
    if (ts.isCallExpression(node)) isGiven = /\bfromJsonSchema$/.test(node.expression.getText());
    else if (ts.isAssertionExpression(node) && !ts.isConstTypeReference(node.type)) isGiven = false;
  }
  return isGiven;
}

function childAt(node: TS.Node, offset: number): TS.Node | undefined {
  return ts.forEachChild(node, (child) =>
    child.pos <= offset && offset < child.end ? child : undefined,
  );
}

function sourceOf({ workspace }: Project, file: string): TS.SourceFile | undefined {
  const source = isSource(file) ? parseFile(file, workspace) : undefined;
  return source instanceof InputError ? undefined : source;
}
