import { memoize, memoizeWeakly } from '../../../memo.js';
import { PARSERS } from '../builders/signatures.js';
import { ts, type TS } from '../syntax.js';
import { calleeOf, schemaAround } from './expressions.js';
import type { Holders } from './holders.js';
import type { Holder } from './references.js';
import { findTableParser } from './tables.js';
import { rejectsDefault } from './typing.js';

/**
 * What an edit changes, which decides who notices it. `listing`: metadata alone. `parsing`: what is
 * accepted, and the schema's type. `own-parsing`: the same, for a server that parses calls itself.
 */
export type Effect = 'listing' | 'parsing' | 'own-parsing';

type Judgement =
  /** It cannot tell that the edit was made. */
  | { readonly kind: 'harmless' }
  /** It is a tool's input, or part of a schema whose users are all known. */
  | { readonly kind: 'seen'; readonly holder?: Holder | undefined }
  | { readonly kind: 'alias'; readonly holder: Holder }
  /** It is handed to code that may do anything with it, such as register it. */
  | { readonly kind: 'handed' }
  | { readonly kind: 'affected' };

/**
 * A stranger is a use of a declaration that is not seen to be a tool's input, and is not known to
 * be indifferent to the edit. This finds the first, also among the declarations made of that one.
 *
 *     const Input = z.object({ zone });
 *     server.registerTool('t', { inputSchema: Input }, run);  // the tool
 *     type Args = z.infer<typeof Input>;                      // indifferent
 *     const form = useForm(zodResolver(Input));               // a stranger
 */
export function findStranger(
  holders: Holders,
  holder: Holder,
  effect: Effect,
): TS.Node | undefined {
  return searches(holders)(effect)(holder);
}

const searches = memoizeWeakly((holders: Holders) =>
  memoize((effect: Effect) => memoize((holder: Holder) => search(holders, holder, effect))),
);

function search(holders: Holders, start: Holder, effect: Effect): TS.Node | undefined {
  /** For each holder, whether evaluation has followed its value to the end. */
  const reached = new Map([[start, true]]);
  for (const [holder, isFollowed] of reached) {
    const { nodes } = holders.referencesTo(holder);
    const judged = nodes.map((node) => ({ node, ...judge(holders, node, effect) }));
    const leads = judged.filter(({ kind }) => ['seen', 'alias', 'handed'].includes(kind));
    // A schema that got to a tool and is handed on only once got there by that hand.
    const isSoleWay = holders.isLone(holder) || (isFollowed && leads.length === 1);
    for (const one of judged) {
      if (one.kind === 'affected' || (one.kind === 'handed' && !isSoleWay)) return one.node;
      if ('holder' in one && one.holder && !reached.has(one.holder))
        reached.set(one.holder, one.kind === 'seen' || isSoleWay);
    }
  }
  return undefined;
}

const HARMLESS = { kind: 'harmless' } as const;
const AFFECTED = { kind: 'affected' } as const;
const OUTPUT_TYPE = /(?:^|\.)(?:infer|output|TypeOf|Infer)$/;
const PLAIN_DATA = /^(?:options|enum|values|description)$/;

function judge(holders: Holders, reference: TS.Node, effect: Effect): Judgement {
  const isListing = effect === 'listing';
  const query = ts.findAncestor(
    reference,
    (one) => ts.isTypeQueryNode(one) || ts.isImportTypeNode(one),
  );
  if (query) return isListing || OUTPUT_TYPE.test(typeTaking(query)) ? HARMLESS : AFFECTED;
  if (!isListing && (rejectsDefault(reference) || findTableParser(holders, reference)))
    return AFFECTED;
  if (isWithin(reference, (node) => holders.isSchema(node)))
    return { kind: 'seen', holder: holders.of(reference) };

  const schema = schemaAround(reference);
  const { parent } = schema;
  if (ts.isPropertyAccessExpression(parent)) {
    const { text: member } = parent.name;
    if (PARSERS.test(member))
      return isListing || parsesCall(holders, parent.parent, effect) ? HARMLESS : AFFECTED;
    if (member === 'meta' || member === 'unwrap') return AFFECTED;
    if (isListing && PLAIN_DATA.test(member)) return HARMLESS;
  }
  if (isPrinted(schema) || calleeOf(parent) === 'Object.keys') return HARMLESS;
  if (isWithin(schema, (node) => holders.isTool(node))) return { kind: 'seen' };

  const holder = ts.isVariableDeclaration(parent) && holders.of(schema);
  if (!holder) return { kind: 'handed' };
  return parent.type && !isListing ? AFFECTED : { kind: 'alias', holder };
}

/** The name of the generic type that is given `typeof Input`. */
function typeTaking({ parent }: TS.Node): string {
  return ts.isTypeReferenceNode(parent) ? parent.typeName.getText() : '';
}

/** Whether a node passes the test, or one around it in the same expression does. */
function isWithin(node: TS.Node, test: (around: TS.Node) => boolean): boolean {
  const ends = (around: TS.Node): boolean => ts.isFunctionLike(around) || ts.isStatement(around);
  return ts.findAncestor(node, (around) => (ends(around) ? 'quit' : test(around))) !== undefined;
}

const PRINTER =
  /^(?:console\.\w+|JSON\.stringify|(?:[\w.]+\.)?(?:write(?:File|Json)(?:Sync)?|std(?:out|err)\.write))$/;

function isPrinted(node: TS.Node): boolean {
  const call = ts.findAncestor(
    node.parent,
    (one) => ts.isCallExpression(one) || ts.isStatement(one),
  );
  return call !== undefined && PRINTER.test(calleeOf(call));
}

/** Whether a parser is given a call's arguments: in the tool itself, or in a server that does its own parsing. */
function parsesCall(holders: Holders, call: TS.Node, effect: Effect): boolean {
  const given = ts.isCallExpression(call) ? call.arguments[0]?.getText() : undefined;
  if (given === undefined) return false;
  const isOwn = effect === 'own-parsing';
  if (isOwn && (/(?:\b|raw|tool)(?:arg|params)/i.test(given) || isAnswering(call))) return true;
  const handler = ts.findAncestor(call, ts.isFunctionLike);
  return (
    handler?.parameters[0]?.name.getText() === given &&
    (isWithin(handler.parent, (node) => holders.isTool(node)) ||
      (isOwn &&
        /handle|execute|call|tool/i.test(ts.getNameOfDeclaration(handler)?.getText() ?? '')))
  );
}

export const ANSWERING = /tools\/call|CallToolRequestSchema/;

function isAnswering(node: TS.Node): boolean {
  const answers = (one: TS.Node): boolean =>
    ts.isCallExpression(one) && ANSWERING.test(one.arguments[0]?.getText() ?? '');
  return ts.findAncestor(node, answers) !== undefined;
}
