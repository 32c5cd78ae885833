import { append } from '../../../collections.js';
import type { Edit, EditScope } from '../../language.js';
import { metaOf } from '../builders/model.js';
import { encloses, fileOf, isReference, ts, type TS } from '../syntax.js';
import { constantOf } from './constants.js';
import { declare, lastStatementOf, passOn, type Variant } from './declarations.js';
import { derive } from './derive.js';
import type { Placement } from './options.js';
import { deleteCall, hasComment, insertLines, replace } from './ranges.js';
import type { Surroundings } from './roots.js';
import { needsCast } from './typing.js';
import { chainFrom, nullableAround, trailTo, type Stop } from './uses.js';
import { startWriting, writeEdits, writerAt, type Writing } from './write.js';

/** The edits that make a tool use a variant, given the expression for it there. */
type Switch = (expression: string) => Edit[];

interface Replacement extends Variant {
  /** The changes that stay at the tool, and are written with the variant's name. */
  readonly own: readonly Placement[];
  readonly use: Switch;
}

/**
 * Like `writeEdits`, but what several tools need of one constant is written once, beside it. Each
 * tool gives the same edit for that. Undefined if there is no such change.
 *
 *     export const ZoneOrNull = Zone.meta({ H: undefined }).nullable().meta({ H: 'Zone', type: 'string' });
 *     zone: Zone.nullish()  →  zone: ZoneOrNull.optional()
 */
export function writeWithVariants(
  placements: readonly Placement[],
  surroundings: Surroundings,
  scope: EditScope,
): Edit[] | undefined {
  const rest = new Set(placements);
  const writing = startWriting(placements);
  const paragraphs = new Map<TS.Statement, string[]>();
  const edits: Edit[] = [];
  const isAllowed = (node: TS.Node): boolean =>
    !surroundings.project.isInstalled(fileOf(node)) && scope.forbids(fileOf(node)) === undefined;

  for (const stop of placements.flatMap(referencesNear)) {
    const variant = variantAt(stop, [...rest], surroundings, writing);
    const { statement, specifiers = [] } = variant?.constant ?? {};
    if (!variant || ![statement!, ...specifiers].every(isAllowed)) continue;
    const declared = declare(variant, surroundings, writing);
    if (!declared) continue;
    const { name, lines } = declared;
    if (lines.length > 0) append(paragraphs, lastStatementOf(variant), lines.join('\n'));
    edits.push(
      ...passOn(variant.constant, name),
      ...variant.use((variant.constant.prefix ?? '') + name),
    );
    for (const placement of [...variant.inner, ...variant.outer, ...variant.own])
      rest.delete(placement);
  }
  if (edits.length === 0) return undefined;
  for (const [statement, texts] of paragraphs)
    edits.push(insertLines(statement, [...new Set(texts)].join('\n').split('\n')));
  const others = writeEdits([...rest], writing);
  return others && [...edits, ...others];
}

/** The names that a placement's expression is, wraps, or unites with null. */
function referencesNear({ stop }: Placement): Stop[] {
  const core = chainFrom(stop.at).at(-1)!;
  const branch = core.children.find(nullableAround);
  const inside = trailTo(branch ? chainFrom(branch).at(-1)! : core);
  return [stop, ...inside.filter(({ node }) => encloses(stop.node, node))].filter(
    ({ node, key }) => key === undefined && isReference(node),
  );
}

function variantAt(
  stop: Stop,
  placements: readonly Placement[],
  { project }: Surroundings,
  writing: Writing,
): Replacement | undefined {
  const union = nullableAround(stop.at);
  const unwrapping = union && unwrap(stop);
  const outer = placements.filter(
    ({ change, stop: around, use }) =>
      unwrapping &&
      change.kind !== 'absent' &&
      chainFrom(use).includes(union) &&
      use === around.at &&
      encloses(around.node, stop.node),
  );
  const isHere = ({ stop: around }: Placement): boolean =>
    around.node === stop.node && around.key === undefined;
  // Metadata that ends the tool's chain of calls does as well at its start.
  const isOnChain = ({ change, stop: around, use }: Placement): boolean =>
    ['annotate', 'declare', 'rename'].includes(change.kind) &&
    encloses(around.node, stop.node) &&
    chainFrom(use).includes(stop.at);
  const own = placements.filter(
    (one) => isHere(one) && one.change.kind === 'absent' && one.use === stop.at,
  );
  const inner = placements.filter((one) => (isHere(one) || isOnChain(one)) && !own.includes(one));
  const isUnion = outer.some(({ change }) => change.kind !== 'declare');
  // One more call at each use is less than a new name.
  const isLong = inner.some((one) => one.change.kind !== 'declare' || !isOnChain(one));
  const constant = (isUnion || isLong) && !inner.some(needsCast) && constantOf(project, stop.node);
  if (!constant || encloses(constant.statement, stop.node)) return undefined;
  if (isUnion) return { stop, constant, inner, outer, own: [], use: unwrapping! };
  const use: Switch = (expression) => [
    rename(stop.node, derive(writerAt(stop, writing), expression, stop.value, stop.at, own)!),
  ];
  return { stop, constant, inner, outer: [], own, use };
}

function rename(reference: TS.Node, text: string): Edit {
  const isShorthand = ts.isShorthandPropertyAssignment(reference.parent);
  return replace(reference, isShorthand ? `${reference.getText()}: ${text}` : text);
}

/** How to take the null out of `Zone.optional().nullable()`, where the calls between allow that. */
function unwrap({ node: reference, value }: Stop): Switch | undefined {
  const { parent } = reference;
  if (ts.isCallExpression(parent) && /^\w+\.nullable$/.test(parent.expression.getText())) {
    return hasComment(parent) ? undefined : (name) => [replace(parent, name)];
  }
  for (
    let node = reference;
    ts.isPropertyAccessExpression(node.parent);
    node = node.parent.parent
  ) {
    const { name: method, parent: call } = node.parent;
    if (!ts.isCallExpression(call)) return undefined;
    if (method.text === 'nullish')
      return (name) => [rename(reference, name), replace(method, 'optional')];
    if (method.text === 'nullable' || method.text === 'or') {
      const deletion = deleteCall(call);
      return deletion && ((name) => [rename(reference, name), deletion]);
    }
    // A description that replaces the constant's own would stand beside it instead.
    const commutes = method.text === 'describe' && metaOf(value).description === undefined;
    if (!commutes && method.text !== 'optional') return undefined;
  }
  return undefined;
}
