import type { Schema } from '../../../analyze/schema.js';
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
  const candidates = spelling.candidates
    .filter(
      (edits, at, all) =>
        at === all.length - 1 || !edits.some((edit) => isUsedOutside(project, edit)),
    )
    .flatMap((edits) => alsoAsSpread(edits, style));
  return { kind: 'edits', candidates };
}

/** Whether an edit is in an exported constant with a user that the proof does not read. */
function isUsedOutside(project: Project, { file, start }: Edit): boolean {
  const source = isSource(file) ? parseFile(file, project.workspace) : undefined;
  if (!source || source instanceof InputError) return false;
  const declaration = source.statements
    .filter(ts.isVariableStatement)
    .flatMap(
      ({ declarationList }): readonly TS.VariableDeclaration[] => declarationList.declarations,
    )
    .find(({ pos, end }) => pos <= start && start <= end);
  if (!declaration) return false;
  const { nodes } = referencesTo(wholeProjectOf(project), { declaration, members: [] });
  return nodes.some((node) => fileOf(node) !== file && !project.entries.has(fileOf(node)));
}

const ANNOTATION_MEMBER = /(['"])x-mcp-header\1\s*:\s*(?:(['"]).*?\2|[\w$.]+)/g;

/**
 * The compiler rejects an unknown member in a literal that is given straight to `fromJsonSchema`,
 * but not a spread one. So a candidate is followed by one with `...{ 'x-mcp-header': 'Zone' }`.
 */
function alsoAsSpread(edits: readonly Edit[], style: Style): (readonly Edit[])[] {
  const spread = edits.map((edit) => ({
    ...edit,
    text: edit.text.replace(ANNOTATION_MEMBER, (member) => `...${style.object([member])}`),
  }));
  const differs = spread.some(({ text }, at) => text !== edits[at]!.text);
  return style.hasTypes && differs ? [edits, spread] : [edits];
}
