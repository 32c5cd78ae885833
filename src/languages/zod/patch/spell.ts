import { relative } from 'node:path';
import type { Fix } from '../../../rewrite/types.js';
import type { Edit, EditScope, Spelling } from '../../language.js';
import type { Conversion } from '../builders/conversions.js';
import { factsOf } from '../builders/model.js';
import { isAnnotated } from '../builders/survey.js';
import { bare, excerpt, fileOf, placeOf, ts, type TS } from '../syntax.js';
import type { Advertised } from '../tools/advertise.js';
import type { Found, Program } from '../tools/find.js';
import { changesFor, compensations } from './changes.js';
import { spellWrittenOut } from './literals.js';
import type { Reach } from './options.js';
import { place, type Objection, type Placed } from './placement.js';
import { surroundingsOf, type Surroundings } from './roots.js';
import { styleOf } from './style.js';
import { MAX_USES, trailTo, type Root, type Use } from './uses.js';
import { writeWithVariants } from './variants.js';
import { setMembers, writeEdits } from './write.js';

const WRAP =
  "Wrap the input schema in reachable() from 'mcp-header-fix/reachable', which rewrites it when it is listed.";
// reachable() leaves validation as it is, and adds no header.
const SEPARATE = 'Give this tool a schema of its own, and run again.';
const ANYWHERE: EditScope = { forbids: () => undefined };

function declined(reason: string, node: TS.Node, remedy = WRAP): Spelling {
  return { kind: 'declined', reason, remedy, place: placeOf(node) };
}

function has(fix: Fix, ...kinds: Fix['steps'][number]['kind'][]): boolean {
  return fix.steps.some(({ kind }) => kinds.includes(kind));
}

export function spell(
  program: Program,
  tool: Found,
  input: Advertised,
  fix: Fix,
  scope: EditScope,
): Spelling {
  const { node } = tool.registration;
  const isAdding = has(fix, 'annotate', 'rename');
  if (input.isWrapped && !isAdding) {
    const remedy = 'Give reachable() the options that this run has.';
    return declined('reachable() refuses this schema, and throws.', node, remedy);
  }
  if (input.isWrapped) {
    const remedy = 'Annotate the argument in the schema that it is given.';
    return declined('reachable() rewrites this schema, which is not edited.', node, remedy);
  }
  if (input.literal)
    return spellWrittenOut(program.machine.project, input.literal, input.schema, fix);
  const outdated = isAdding && declineOutdated(input, node);
  if (outdated) return outdated;

  const surroundings = surroundingsOf(program);
  if (input.conversion && has(fix, 'default-null') && surroundings.takesRawCalls) {
    return declined(
      'Nothing is seen to parse calls with this schema, so a null default would not reach the handler.',
      input.conversion.call.node,
      'Parse the arguments with it, or make the argument optional.',
    );
  }
  const root = surroundings.rootOf(tool);
  if (root?.tool) return spellChanges(surroundings, root, input, fix, scope);
  const user = root?.user ?? node;
  const reason = `In the rest of the project this schema is no tool's input: see ${cite(surroundings, user)}.`;
  return declined(reason, node, 'Run on the whole project.');
}

/** An annotation that is added has to arrive. */
function declineOutdated({ root, blackout }: Advertised, node: TS.Node): Spelling | undefined {
  if (blackout)
    return declined(`No annotation would be listed: ${blackout}.`, node, 'Then run again.');
  const { style, version } = factsOf(root!).library;
  if (style !== 'v3' || isAnnotated(root!)) return undefined;
  return declined(
    `This schema is built with zod 3 (zod ${version}), which has no .meta() to carry an annotation.`,
    node,
    "Upgrade to zod 4.2 or later, import it from 'zod', and run again.",
  );
}

function spellChanges(
  surroundings: Surroundings,
  root: Root,
  input: Advertised,
  fix: Fix,
  scope: EditScope,
): Spelling {
  const { machine, usage } = surroundings;
  const { node } = root.tool!.registration;
  const uses = usage.uses.get(root);
  if (!uses) {
    const limit = MAX_USES.toLocaleString('en');
    return declined(`The annotated schemas are used in more than ${limit} places.`, node);
  }
  const { list, needsInlining, obstacle } = changesFor(machine, uses, input.schema, fix);
  const nodeAt = (use: Use): TS.Node => trailTo(use).findLast(({ at }) => at === use)?.node ?? node;
  if (obstacle) return declined(obstacle.reason, nodeAt(obstacle.use), obstacle.remedy);

  const changes = [...compensations(list, usage), ...list];
  const inlining =
    needsInlining && input.conversion ? inlineReferences(input.conversion, input) : [];
  const isAdding = has(fix, 'annotate', 'rename');
  const reaches: Reach[] = [
    ...(isAdding ? ['wide' as const] : []),
    'shared',
    'private',
    'additive',
  ];
  const candidates = new Map<string, Edit[]>();
  let stuck: (Placed & { kind: 'stuck' }) | undefined;
  // An edit that is not allowed is offered when there is no other, so that the run says why.
  for (const limits of [scope, ANYWHERE]) {
    for (const reach of reaches) {
      const placed = place(root, changes, {
        surroundings,
        reach,
        isAdding,
        forbids: limits.forbids,
      });
      if (placed.kind === 'stuck') {
        if (stuck?.objection.kind !== 'user') stuck = placed;
        continue;
      }
      const { placements } = placed;
      for (const edits of [
        writeWithVariants(placements, surroundings, limits),
        writeEdits(placements),
      ]) {
        const all = edits ? [...edits, ...inlining] : [];
        if (all.length > 0) candidates.set(JSON.stringify(all), all);
      }
    }
    if (candidates.size > 0) return { kind: 'edits', candidates: [...candidates.values()] };
  }
  const remedy = isAdding || has(fix, 'default-null') ? SEPARATE : WRAP;
  return declined(word(surroundings, stuck?.objection), stuck ? nodeAt(stuck.use) : node, remedy);
}

function word(surroundings: Surroundings, objection: Objection | undefined): string {
  if (objection?.kind !== 'user')
    return 'The schema is built or typed in a way that leaves no place for the edit.';
  const { user, root } = objection;
  const who = root?.tool
    ? `the tool ${root.tool.name}`
    : root?.role === 'output'
      ? 'an output schema'
      : excerpt(usingExpression(user));
  return `An edit of this schema would also change it for ${who} at ${cite(surroundings, user)}, and no variant can be written for this tool alone.`;
}

/** `validate(Input)` says more than `Input`. */
function usingExpression(node: TS.Node): TS.Node {
  const isUse = (one: TS.Node): boolean | 'quit' =>
    ts.isStatement(one) ? 'quit' : ts.isCallExpression(one) || ts.isTypeReferenceNode(one);
  return ts.findAncestor(node, isUse) ?? node;
}

function cite({ project }: Surroundings, node: TS.Node): string {
  const { line } = node.getSourceFile().getLineAndCharacterOfPosition(node.getStart());
  return `${relative(project.workspace.root, fileOf(node)).replaceAll('\\', '/')}:${line + 1}`;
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
