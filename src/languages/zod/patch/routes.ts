import { append } from '../../../collections.js';
import { memoize } from '../../../memo.js';
import { isZod, type Zod } from '../builders/model.js';
import { METHODS, PARSERS } from '../builders/signatures.js';
import { force } from '../evaluate/values.js';
import type { Project } from '../project/project.js';
import { bare, encloses, keyOf, ts, type TS } from '../syntax.js';
import { ROUTE_VALIDATORS } from '../tools/callees.js';
import type { Program } from '../tools/find.js';
import { shapeNodesOf } from '../tools/parts.js';
import { alternativesOf } from '../tools/registrations.js';
import { constantOf } from './constants.js';
import { calleeOf } from './expressions.js';
import { ARGUMENTS } from './tables.js';
import type { Root, Stop, Usage } from './uses.js';

/** Gives the code that would get a null default which is written at a stop, and is no tool. */
export type RouteParsers = (stop: Stop) => TS.Node | undefined;

interface Parser {
  readonly call: TS.Node;
  /** The expression that gives it the schema. */
  readonly source: TS.Node | undefined;
  /** The text of what it parses. Undefined for a library, which is given that later. */
  readonly given: string | undefined;
}

const REQUEST = /\b(?:body|query)\b|\.json\(/;
const ROUTE = /\.(?:get|post|put|patch|delete|all|route)$/;

/**
 * A tool's own schema can get to a parser by a way that no name shows, through a wrapper or the
 * table of tools. Evaluation has seen it arrive.
 *
 *     function expose(name, schema) {
 *       server.registerTool(name, { inputSchema: schema }, run);
 *       app.post(`/${name}`, (request) => save(schema.parse(request.body)));
 *     }
 */
export function routeParsersIn(project: Project, program: Program, usage: Usage): RouteParsers {
  const registering = new Set(
    program.calls.filter(({ effect }) => effect === 'registers').map(({ node }) => keyOf(node)),
  );
  const isInRegistration = (node: TS.Node): boolean =>
    ts.findAncestor(node, (one) => ts.isCallExpression(one) && registering.has(keyOf(one))) !==
    undefined;

  function isForeign({ call, given }: Parser, { tool, input }: Root): boolean {
    if (given === undefined) return true;
    const isData = !ARGUMENTS.test(given);
    // A server that answers calls by itself parses them under any name, and in a route too.
    if (tool?.registration.kind !== 'registered' || input?.conversion)
      return isData && REQUEST.test(given);
    const route = ts.findAncestor(call, (one) => ROUTE.test(calleeOf(one)));
    return !isInRegistration(call) && (isData || route !== undefined);
  }

  const foreign = memoize((): [Root, Parser][] => {
    const parsers = parsersIn(program);
    return [...usage.uses.keys()]
      .filter(({ role }) => role === 'input')
      .flatMap((root) =>
        [...new Set(identitiesOf(root.schema).flatMap((one) => parsers.get(one) ?? []))]
          .filter((parser) => isForeign(parser, root))
          .map((parser): [Root, Parser] => [root, parser]),
      );
  });

  // A parser that names a constant does not get the variant that a tool makes of that.
  const gets = ({ source }: Parser, { node }: Stop): boolean => {
    const { statement } = (source && constantOf(project, baseOf(source))) ?? {};
    return !statement || !ts.isSourceFile(statement.parent) || encloses(statement, node);
  };
  return (stop) => {
    if (isInRegistration(stop.node)) return undefined;
    const users = usage.usersOf(stop);
    return foreign(undefined).find(([root, parser]) => users.has(root) && gets(parser, stop))?.[1]
      .call;
  };
}

/** `z.object(shape)` and `schema.strict()` parse as the schema with that shape does. */
function identitiesOf(schema: Zod): unknown[] {
  return [schema, ...shapeNodesOf(schema)];
}

function parsersIn({ trace, calls }: Program): Map<unknown, Parser[]> {
  const parsers = new Map<unknown, Parser[]>();
  const add = (schema: Zod, parser: Parser): void => {
    for (const identity of identitiesOf(schema)) append(parsers, identity, parser);
  };
  for (const [schema, nodes] of trace.parsed) for (const node of nodes) add(schema, parserAt(node));
  for (const { callee, args, argNodes, node } of calls) {
    // `tools[name].inputSchema.parse(…)` may be that of any entry.
    const isLookup = callee.cause.kind === 'lookup' && PARSERS.test(callee.name ?? '');
    if (isLookup && ts.isCallExpression(node)) {
      for (const schema of alternativesOf(callee.owner).filter(isZod))
        add(schema, parserAt(node.expression));
    }
    if (!ROUTE_VALIDATORS.test(callee.cause.from ?? '')) continue;
    for (const [index, schema] of args.map(force).entries())
      if (isZod(schema)) add(schema, { call: node, source: argNodes?.[index], given: undefined });
  }
  return parsers;
}

/** `node` is `schema.parse`, or all of `z.parse(schema, data)`. */
function parserAt(node: TS.Node): Parser {
  if (ts.isCallExpression(node)) {
    const [source, data] = node.arguments;
    return { call: node, source, given: data?.getText() ?? '' };
  }
  const source = ts.isPropertyAccessExpression(node) ? node.expression : undefined;
  const [data] = ts.isCallExpression(node.parent) ? node.parent.arguments : [];
  return { call: node, source, given: data?.getText() ?? '' };
}

/** `Input` in `Input.strict()`. */
function baseOf(given: TS.Node): TS.Node {
  const node = bare(given);
  const callee = ts.isCallExpression(node) && node.expression;
  return callee && ts.isPropertyAccessExpression(callee) && METHODS.has(callee.name.text)
    ? baseOf(callee.expression)
    : node;
}
