import { buildGraph } from '../analyze/graph.js';
import { ANNOTATION, type HeaderType, type Path, type Schema } from '../analyze/schema.js';
import { isPersonal } from '../analyze/secrets.js';
import { declaredNames, namesOf, ownSites, secretOf, type Argument } from '../rewrite/arguments.js';
import type { Context } from '../rewrite/context.js';
import { decideAddition } from '../rewrite/decide-wanted.js';
import { createContext } from '../rewrite/plan.js';
import type { Host } from '../rewrite/types.js';
import { isFreeText } from './free-text.js';

/** One argument of a tool, and what a header could make of it. */
export interface ArgumentInfo {
  readonly path: Path;
  /** The type that its header would have. Undefined if no fix lets it carry one. */
  readonly type: HeaderType | undefined;
  /** A fix gives it a header only under `unsafe`. */
  readonly needsUnsafe: boolean;
  /** The annotation that it has now, whether or not clients can reach it. */
  readonly header: string | undefined;
  /** It looks like a credential, payment data or personal data. */
  readonly secret: boolean;
  /** It looks like prose, code or a query, on which nothing routes. */
  readonly freeText: boolean;
}

/** Definitions that use each other can describe exponentially many arguments. */
const MAX_ARGUMENTS = 2000;

/**
 * The arguments that `properties` lead to, through references and compositions, the shallowest
 * first. A schema's uses inside itself are not entered. Throws a `LimitError` as `analyze` does.
 */
export function listArguments(schema: Schema, host: Host): ArgumentInfo[] {
  const context = createContext(buildGraph(schema), { unsafe: true }, host);
  const found = [context.root];
  for (const argument of found) {
    if (argument.loop || isRecursive(argument)) continue;
    for (const name of declaredNames(argument))
      if (found.length <= MAX_ARGUMENTS) found.push(argument.child(name));
  }
  return found.slice(1).map((argument) => describe(context, argument));
}

function isRecursive({ positions, parent }: Argument): boolean {
  for (let above = parent; above; above = above.parent)
    if (above.positions.some((at) => at.schema.properties && positions.includes(at))) return true;
  return false;
}

function describe(context: Context, argument: Argument): ArgumentInfo {
  const { path, positions } = argument;
  const schemas = positions.map(({ schema }) => schema);
  const written = ownSites(context.graph, argument)[0]?.schema[ANNOTATION];
  const header = typeof written === 'string' ? written : undefined;
  const decision = decideAddition(context, header ?? 'Trial', argument);
  const target = decision.kind === 'target' ? decision.target : undefined;
  return {
    path,
    type: target?.header.type,
    needsUnsafe: target?.steps.some(({ level }) => level === 'unsafe') ?? false,
    header,
    secret: secretOf(argument) !== undefined || isPersonal(namesOf(argument), schemas),
    freeText: target?.header.type === 'string' && isFreeText(path.at(-1) ?? '', schemas),
  };
}
