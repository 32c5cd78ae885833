import type { Attachment } from '../builders/model.js';
import { containerOf } from '../evaluate/values.js';
import { bare, encloses, ts, type TS } from '../syntax.js';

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
  const { node, meta, via } = attachment;
  const literal = literalIn(attachment);
  if (!literal) {
    const isAlone = Object.keys(meta).length === 1 && via !== 'registry';
    return isAlone && ts.isCallExpression(node) ? node.arguments[0] : undefined;
  }
  const { origins } = containerOf(meta)!;
  const { node: value, spreads: [spread] = [] } = origins.get(key) ?? {};
  if (!spread) return value?.parent.parent === literal ? value.parent : undefined;
  const supplied = [...origins.values()].filter(({ spreads }) => spreads[0] === spread);
  return supplied.length === 1 && spread.parent.parent === literal ? spread.parent : undefined;
}

/** The supplier as a member of another literal. */
export function asMember(supplier: TS.Node): string | undefined {
  if (ts.isObjectLiteralElementLike(supplier)) return supplier.getText();
  return ts.isStringLiteralLike(bare(supplier)) || ts.isTemplateExpression(supplier)
    ? undefined
    : `...${supplier.getText()}`;
}
