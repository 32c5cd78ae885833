import { ANNOTATION } from '../../../analyze/schema.js';
import { findAttached } from '../builders/attachments.js';
import { metaOf, type Attachment } from '../builders/model.js';
import { containerOf } from '../evaluate/values.js';
import { descendants, encloses, fileOf, isParametric, ts, type TS } from '../syntax.js';
import { bindingOf, isRead } from './names.js';
import { headerOf, routeTo, type Stop, type Use } from './uses.js';

/** The object literal that is written in the call itself. A constant may have other users. */
export function literalIn({ node, meta }: Attachment): TS.ObjectLiteralExpression | undefined {
  const literal = containerOf(meta)!.node;
  return ts.isObjectLiteralExpression(literal) && encloses(node, literal) ? literal : undefined;
}

/**
 * The syntax in the call that supplies `key` and nothing else, and so can be moved or deleted: a
 * member of its literal, a spread in it, or the whole argument.
 */
export function supplierOf(attachment: Attachment, key: string): TS.Node | undefined {
  const { meta } = attachment;
  const literal = literalIn(attachment);
  if (!literal) return Object.keys(meta).length === 1 ? wholeOf(attachment) : undefined;
  const { origins } = containerOf(meta)!;
  const { node: value, spreads: [spread] = [] } = origins.get(key) ?? {};
  if (!spread) return value?.parent.parent === literal ? value.parent : undefined;
  const supplied = [...origins.values()].filter(({ spreads }) => spreads[0] === spread);
  return supplied.length === 1 && spread.parent.parent === literal ? spread.parent : undefined;
}

/** The argument of a call whose metadata is written elsewhere: `header('Zone')`, `ZONE`. */
export function wholeOf(attachment: Attachment): TS.Node | undefined {
  const { node, via } = attachment;
  const isGiven = via !== 'registry' && !literalIn(attachment) && ts.isCallExpression(node);
  return isGiven ? node.arguments[0] : undefined;
}

/** Keys that say the same on a branch as beside the branches. */
const PROSE = ['title', 'description', 'examples', 'deprecated'];

/** The annotation as its author wrote it, if that means the same where it moves to. */
export function movedSupplier(
  from: Use | undefined,
  header: unknown,
  to: TS.Node,
): TS.Node | undefined {
  const attached = from && headerOf(from) === header && findAttached(from.schema, ANNOTATION);
  if (!attached || (attached.via === 'describe' && !literalIn(attached))) return undefined;
  const travels = (key: string): boolean =>
    key === ANNOTATION ||
    (PROSE.includes(key) &&
      !routeTo(from).some(
        ({ schema, path }) =>
          path?.length === from.path?.length &&
          findAttached(schema, key)?.node !== attached.node &&
          key in metaOf(schema),
      ));
  const supplier =
    supplierOf(attached, ANNOTATION) ??
    (Object.keys(attached.meta).every(travels) ? wholeOf(attached) : undefined);
  return supplier && canMove(supplier, to) ? supplier : undefined;
}

/** Within one statement anything can move. Further in the file, data and the names of constants can. */
function canMove(supplier: TS.Node, to: TS.Node): boolean {
  if (scopeOf(supplier) === scopeOf(to)) return true;
  const isPortable = (node: TS.Node): boolean => {
    if (!ts.isIdentifier(node))
      return !ts.isCallLikeExpression(node) && node.kind !== ts.SyntaxKind.ThisKeyword;
    if (!isRead(node)) return true;
    const binding = bindingOf(node);
    const isFixed =
      binding &&
      (ts.findAncestor(binding, ts.isImportDeclaration) ??
        ts.getCombinedNodeFlags(binding) & ts.NodeFlags.Const);
    return Boolean(isFixed) && binding === bindingOf(node, to);
  };
  const isLater = fileOf(supplier) === fileOf(to) && supplier.end <= to.end;
  return isLater && [...descendants(supplier)].every(isPortable);
}

function scopeOf(node: TS.Node): TS.Node | undefined {
  return ts.findAncestor(node, (around) => ts.isFunctionLike(around) || ts.isStatement(around));
}

/** The supplier as a member of another literal. */
export function asMember(supplier: TS.Node): string {
  return `${ts.isObjectLiteralElementLike(supplier) ? '' : '...'}${supplier.getText()}`;
}

/** Where a call itself names the header: `.meta({ 'x-mcp-header': NAME })`, `.meta(header('Zone'))`. */
export function writtenName({ node, attachment }: Stop, use: Use): TS.Node | undefined {
  const { valueNode } = findAttached(use.schema, ANNOTATION)!;
  if (!valueNode || !attachment) return undefined;
  if (!isParametric(valueNode)) return encloses(node, valueNode) ? valueNode : undefined;
  // Only a helper that gives nothing else is known to do nothing else with the name.
  const supplier = supplierOf(attachment, ANNOTATION);
  return [...(supplier ? descendants(supplier) : [])].find(
    (one) => ts.isStringLiteralLike(one) && one.text === headerOf(use),
  );
}
