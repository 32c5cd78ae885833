import type { Fix } from '../../../rewrite/types.js';
import type { Edit, Spelling } from '../../language.js';
import { spellLiteral } from '../../literal/spell.js';
import type { Conversion } from '../builders/convert.js';
import { factsOf } from '../builders/model.js';
import { containerOf } from '../evaluate/values.js';
import { bare, placeOf, ts, type TS } from '../syntax.js';
import type { Advertised } from '../tools/advertise.js';
import type { Found, Program } from '../tools/find.js';
import { literalOf } from '../tools/literal.js';
import { changesFor } from './changes.js';
import type { Reach } from './options.js';
import { place } from './placement.js';
import { surroundingsOf } from './roots.js';
import { styleOf } from './style.js';
import { MAX_USES, trailTo, type Use } from './uses.js';
import { setMembers, writeEdits } from './write.js';

const WRAP =
  "Wrap the input schema in reachable() from 'mcp-header-fix/reachable', which rewrites it when it is listed.";
// reachable() leaves validation as it is, and so cannot let a required argument be left out.
const SEPARATE = 'Give this tool a schema of its own, and run again.';
const REACHES: readonly Reach[] = ['shared', 'private', 'additive'];

function declined(reason: string, node: TS.Node, remedy = WRAP): Spelling {
  return { kind: 'declined', reason, remedy, place: placeOf(node) };
}

export function spell(program: Program, tool: Found, input: Advertised, fix: Fix): Spelling {
  const { node } = tool.registration;
  if (input.isWrapped) {
    return declined(
      'reachable() refuses this schema, and throws.',
      node,
      'Give reachable() the options that this run has.',
    );
  }
  if (input.literal) {
    const [literal, written] = [literalOf(input.literal), containerOf(input.literal)!.node];
    return literal
      ? spellLiteral(literal, input.schema, fix, styleOf(written.getSourceFile()))
      : declined('This schema is computed, and not written out.', written);
  }
  const needsDefault = fix.steps.some(({ kind }) => kind === 'default-null');
  if (input.conversion?.isOutput && needsDefault) {
    const reason =
      'This conversion describes what the schema puts out, where even an argument with a default is required.';
    return declined(
      reason,
      input.conversion.call.node,
      "Pass { io: 'input' }, which is what callers send.",
    );
  }

  const surroundings = surroundingsOf(program);
  if (input.conversion && needsDefault && surroundings.takesRawCalls) {
    return declined(
      'Nothing is seen to parse calls with this schema, so a null default would not reach the handler.',
      input.conversion.call.node,
      'Parse the arguments with it, or make the argument optional.',
    );
  }
  const root = surroundings.rootOf(tool);
  if (!root)
    return declined(
      'A file outside this run uses this schema in another way.',
      node,
      'Run on the whole project.',
    );
  const uses = surroundings.usage.uses.get(root);
  if (!uses)
    return declined(
      `The annotated schemas are used in more than ${MAX_USES.toLocaleString('en')} places.`,
      node,
    );

  const { list, needsInlining, obstacle } = changesFor(uses, input.schema, fix);
  const nodeAt = (use: Use): TS.Node => trailTo(use).findLast(({ at }) => at === use)?.node ?? node;
  if (obstacle) return declined(obstacle.reason, nodeAt(obstacle.use), obstacle.remedy);
  const inlining =
    needsInlining && input.conversion ? inlineReferences(input.conversion, input) : [];
  const candidates = new Map<string, Edit[]>();
  let stuck = node;
  for (const reach of REACHES) {
    const placed = place(list, surroundings.usage, reach);
    if (!Array.isArray(placed)) stuck = nodeAt(placed.use);
    const edits = Array.isArray(placed) ? writeEdits(placed) : undefined;
    if (edits && edits.length + inlining.length > 0)
      candidates.set(JSON.stringify(edits), [...edits, ...inlining]);
  }
  if (candidates.size > 0) return { kind: 'edits', candidates: [...candidates.values()] };
  return declined(
    'No edit of this schema would leave its other users and its declared types as they are.',
    stuck,
    needsDefault ? SEPARATE : WRAP,
  );
}

/** Turns off the options with which a conversion makes references of its own accord. */
function inlineReferences({ call, optionsAt, schema }: Conversion, input: Advertised): Edit[] {
  const written = call.argNodes?.[optionsAt];
  const options = written && bare(written);
  if (!options || !ts.isObjectLiteralExpression(options)) return [];
  const style = styleOf(options.getSourceFile());
  if (factsOf(schema).library.style !== 'v3')
    return setMembers(options, [style.member('reused', 'inline')]);
  const isNamed = typeof input.schema.$ref === 'string';
  return setMembers(options, [
    isNamed ? style.member('nameStrategy', 'title') : style.member('$refStrategy', 'none'),
  ]);
}
