import { append } from '../../../collections.js';
import { sameJson } from '../../../analyze/schema.js';
import { conversionOf } from '../builders/conversions.js';
import { edgesOf, factsOf, isZod, type Zod } from '../builders/model.js';
import type { Machine } from '../evaluate/machine.js';
import { containerOf, force, isRecord, Unknown, type Value } from '../evaluate/values.js';
import { memoizeWeakly } from '../../../memo.js';
import { openProject, type Project } from '../project/project.js';
import { isSource } from '../project/resolve.js';
import { keyOf, ts } from '../syntax.js';
import { collectParts, nodeOf, shapeNodesOf } from '../tools/parts.js';
import { findTools, type Found, type Program } from '../tools/find.js';
import { findHolders, type Holders } from './holders.js';
import { routeParsersIn, type RouteParsers } from './routes.js';
import { ANSWERING } from './strangers.js';
import { mapUsage, type Root, type Usage } from './uses.js';

export interface Surroundings {
  /** All of the repository that the run's files are in. */
  readonly project: Project;
  readonly machine: Machine;
  readonly usage: Usage;
  readonly holders: Holders;
  readonly findRouteParser: RouteParsers;
  /** Whether the code answers calls by itself and parses nothing, with any schema at all. */
  readonly takesRawCalls: boolean;
  /** Whether some code takes schemas from zod's registry by their ids. */
  readonly readsIds: boolean;
  /** What the input of a tool that was read is to the whole project. */
  rootOf(tool: Found): Root | undefined;
}

const BY_ID = /toJSONSchema\(\s*(?:\w+\.)*globalRegistry\b|\b_idmap\b/;
const PARSING = /(?<!JSON\.)\b(?:safe)?(?:parse|decode|validate)\w*\s*[(<]/i;

/**
 * Who uses each schema, in the whole repository. A run can be given one file or one package of
 * many, as a pre-commit hook is, and an edit of a shared schema must still suit the others.
 */
export const surroundingsOf = memoizeWeakly((program: Program): Surroundings => {
  const project = wholeProjectOf(program.machine.project);
  const wide = widen(program, project);
  const inRun = new Set(program.tools.map(siteOf));
  const roots = rootsOf(wide).map((root) => ({
    ...root,
    isInRun: root.tool !== undefined && inRun.has(siteOf(root.tool)),
  }));
  const index = new Map<string, Root[]>();
  for (const root of roots) {
    const { tool, schema } = root;
    const made = nodeOf(schema);
    for (const key of tool ? [siteOf(tool), originOf(tool)] : made ? [keyOf(made)] : [])
      append(index, key, root);
  }
  const schemaOf = ({ input }: Found): unknown => input instanceof Unknown || input.schema;
  const rootOf = (tool: Found): Root | undefined => {
    const namesakes = index.get(siteOf(tool)) ?? [];
    return (
      namesakes.find((root) => root.tool === tool) ??
      namesakes.find((root) => sameJson(schemaOf(root.tool!), schemaOf(tool))) ??
      // What is a lone schema to this run can be a tool's input or an output in the wider view.
      (tool.registration.kind === 'inferred' ? index.get(originOf(tool))?.[0] : undefined)
    );
  };
  const { machine } = wide;
  const mentions = (pattern: RegExp): boolean =>
    [...machine.modules.values()].some((one) => 'source' in one && pattern.test(one.source.text));
  const takesRawCalls = mentions(ANSWERING) && !mentions(PARSING);
  const readsIds = project.inputs.some(({ file }) => BY_ID.test(project.workspace.peek(file)));
  const usage = mapUsage(roots, project.every);
  const holders = findHolders(project, wide, usage);
  const findRouteParser = routeParsersIn(project, wide, usage);
  return { project, machine, usage, holders, findRouteParser, takesRawCalls, readsIds, rootOf };
});

function siteOf({ name, registration }: Found): string {
  return `${keyOf(registration.node)}\0${name}`;
}

function originOf({ input, registration }: Found): string {
  const made =
    input instanceof Unknown || !input.root || input.isRaw ? undefined : factsOf(input.root).made;
  return keyOf(made?.call.node ?? containerOf(registration.input)?.node ?? registration.node);
}

/** The run's files with all the others of their repository. Nothing is parsed for this. */
export const wholeProjectOf = memoizeWeakly((project: Project): Project => {
  const { inputs, workspace, entries, every } = project;
  const files = new Set(inputs.map(({ file }) => file));
  const known = new Set<string>();
  for (const file of entries) {
    if (!known.has(file)) for (const other of workspace.projectFiles(file)) known.add(other);
  }
  const others = [...known].filter((file) => isSource(file) && !files.has(file));
  const all = [...inputs, ...others.map((file) => ({ file, named: false }))];
  return others.length > 0 ? openProject(all, workspace, { every }) : project;
});

/** The program is evaluated again only if a file outside the run can get one of its schemas. */
function widen(program: Program, project: Project): Program {
  const { entries } = program.machine.project;
  const dependents = new Set<string>();
  for (const file of program.machine.modules.keys()) {
    if (!dependents.has(file))
      for (const other of project.dependentsOf(file)) dependents.add(other);
  }
  const added = [...project.entries].filter((file) => dependents.has(file) && !entries.has(file));
  const wider = new Set([...entries, ...added]);
  return added.length > 0 ? findTools({ ...project, entries: wider }) : program;
}

function schemasIn(value: Value): Zod[] {
  if (isZod(value)) return [value];
  const converted = conversionOf(value)?.schema;
  return converted
    ? [converted]
    : isRecord(value)
      ? Object.values(value).map(force).filter(isZod)
      : [];
}

function rootsOf(program: Program): Root[] {
  const { tools, registrations, otherPurposes } = program;
  const { converted, parsed, schemas } = program.trace;
  const roots: Root[] = [];
  const covered = new Set<Value>();
  const add = (root: Root): void => {
    roots.push(root);
    collectParts(root.schema, covered);
  };

  const inputs = new Set<Zod>();
  for (const tool of tools) {
    const { input, registration } = tool;
    const user = registration.node;
    if (input instanceof Unknown || !input.root) {
      for (const part of collectParts(registration.input, new Set()))
        if (isZod(part) && !covered.has(part))
          add({ schema: part, role: 'other', nodes: [], user });
      continue;
    }
    inputs.add(input.root);
    const nodes = input.conversion
      ? [input.conversion.schemaNode ?? []].flat()
      : input.isRaw
        ? []
        : registration.inputNodes;
    add({
      schema: input.root,
      nodes,
      user,
      ...(input.isWrapped ? { role: 'other' } : { role: 'input', tool, input }),
    });
  }
  const outputs = tools.map(({ output }) => !(output instanceof Unknown) && output?.root);
  for (const schema of new Set([...outputs, ...otherPurposes].map(force).flatMap(schemasIn)))
    add({ schema, role: 'output', nodes: [], user: nodeOf(schema) });

  // Using a tool's own input, or a new object of its arguments, is part of serving that tool.
  const served = new Set([...inputs].flatMap(shapeNodesOf));
  const args = new Set([...inputs].flatMap(edgesOf).map(({ child }) => child));
  const isServed = (schema: Zod, role: Root['role']): boolean => {
    const shapes = shapeNodesOf(schema);
    if (inputs.has(schema) || shapes.some((node) => served.has(node))) return true;
    // What a written shape parses is judged where it is named, but it may be exported for anything.
    const isJudged = shapes.some(
      (node) => role === 'validator' || !ts.isObjectLiteralExpression(node),
    );
    return isJudged && edgesOf(schema).every(({ child }) => args.has(child));
  };
  const addUnlessServed = (schema: Zod, role: Root['role'], user = nodeOf(schema)): void => {
    if (isServed(schema, role)) collectParts(schema, covered);
    else add({ schema, role, nodes: [], user });
  };
  for (const [schema, [call]] of parsed) addUnlessServed(schema, 'validator', call);
  for (const { input } of registrations) collectParts(input, covered);
  // What becomes of a conversion shows where the schema is named. Printing it is no use.
  for (const value of converted) collectParts(value, covered);
  // Whatever is built and then not seen again may be exported for any purpose.
  for (const schema of schemas.toReversed()) {
    if (!covered.has(schema) && program.isCurrent(schema)) addUnlessServed(schema, 'other');
  }
  return roots;
}
