import { append } from '../../../collections.js';
import { sameJson } from '../../../analyze/schema.js';
import { conversionOf } from '../builders/convert.js';
import { factsOf, isZod, type Zod } from '../builders/model.js';
import { containerOf, force, isRecord, Unknown, type Value } from '../evaluate/values.js';
import { memoizeWeakly } from '../../../memo.js';
import { openProject, sourcesIn } from '../project/project.js';
import { encloses, keyOf, variableOf, type TS } from '../syntax.js';
import { collectParts, nodeOf, shapeNodesOf } from '../tools/parts.js';
import { findTools, type Found, type Program } from '../tools/find.js';
import { mapUsage, type Root, type Usage } from './uses.js';

export interface Surroundings {
  readonly usage: Usage;
  /** Whether the code answers calls by itself and parses nothing, with any schema at all. */
  readonly takesRawCalls: boolean;
  /** The root of a tool of the program that was read. */
  rootOf(tool: Found): Root | undefined;
}

const BUILT = ['dist', 'build', 'out', 'coverage'].map((folder) => `**/${folder}`);
const ANSWERING = /tools\/call|CallToolRequestSchema/;
const PARSING = /(?<!JSON\.)\b(?:safe)?(?:parse|decode|validate)\w*\s*[(<]/i;

/**
 * Who uses each schema, in all the source under the working folder. A run can be given one file of
 * many, as a pre-commit hook is, and an edit of a shared schema must still suit the others.
 */
export const surroundingsOf = memoizeWeakly((program: Program): Surroundings => {
  const wide = widen(program);
  const inRun = new Set(program.tools.map(siteOf));
  const roots = rootsOf(wide).map((root) => ({
    ...root,
    isInRun: root.tool !== undefined && inRun.has(siteOf(root.tool)),
  }));
  const index = new Map<string, Root[]>();
  for (const root of roots) {
    if (root.tool)
      for (const key of [siteOf(root.tool), originOf(root.tool)]) append(index, key, root);
  }
  const schemaOf = ({ input }: Found): unknown => input instanceof Unknown || input.schema;
  const rootOf = (tool: Found): Root | undefined => {
    const namesakes = index.get(siteOf(tool)) ?? [];
    const same =
      namesakes.find((root) => root.tool === tool) ??
      namesakes.find((root) => sameJson(schemaOf(root.tool!), schemaOf(tool)));
    // What is a lone schema to this run can be a registered tool's input in the wider view.
    return (
      same ?? (tool.registration.kind === 'inferred' ? index.get(originOf(tool))?.[0] : undefined)
    );
  };
  const mentions = (pattern: RegExp): boolean =>
    [...wide.machine.modules.values()].some(
      (one) => 'source' in one && pattern.test(one.source.text),
    );
  const takesRawCalls = mentions(ANSWERING) && !mentions(PARSING);
  return { usage: mapUsage(roots), takesRawCalls, rootOf };
});

function siteOf({ name, registration }: Found): string {
  return `${keyOf(registration.node)}\0${name}`;
}

function originOf({ input, registration }: Found): string {
  const made =
    input instanceof Unknown || !input.root || input.isRaw ? undefined : factsOf(input.root).made;
  return keyOf(made?.call.node ?? containerOf(registration.input)?.node ?? registration.node);
}

function widen(program: Program): Program {
  const { inputs, workspace, entries } = program.machine.project;
  const given = new Set(inputs.map(({ file }) => file));
  const others = sourcesIn(workspace.root, BUILT).filter((file) => !given.has(file));
  if (others.length === 0) return program;
  const project = openProject(
    [...inputs, ...others.map((file) => ({ file, named: false }))],
    workspace,
  );
  const dependents = new Set(
    [...program.machine.modules.keys()].flatMap((file) => [...project.dependentsOf(file)]),
  );
  const wider = new Set(
    [...project.entries].filter((file) => entries.has(file) || dependents.has(file)),
  );
  return wider.size === entries.size ? program : findTools({ ...project, entries: wider });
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
  const { converted, parsed, schemas, unwrapped } = program.trace;
  const roots: Root[] = [];
  const covered = new Set<Value>();
  const add = (root: Root): void => {
    roots.push(root);
    collectParts(root.schema, covered);
  };

  const inputs = new Set<Zod>();
  for (const tool of tools) {
    const { input, registration } = tool;
    if (input instanceof Unknown || !input.root) {
      for (const part of collectParts(registration.input, new Set()))
        if (isZod(part) && !covered.has(part)) add({ schema: part, role: 'other', nodes: [] });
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
      ...(input.isWrapped ? { role: 'other' } : { role: 'input', tool, input }),
    });
  }
  const unclaimed = converted.filter(
    (value) => !inputs.has(conversionOf(value)!.schema) && program.isCurrent(value),
  );
  for (const schema of [...otherPurposes.map(force), ...unclaimed].flatMap(schemasIn))
    add({ schema, role: 'output', nodes: [] });
  // Using a tool's own input, or a new object of its shape, is part of serving that tool.
  const served = new Set([...inputs].flatMap(shapeNodesOf));
  const addUnlessServed = (schema: Zod, role: Root['role']): void => {
    if (inputs.has(schema) || shapeNodesOf(schema).some((node) => served.has(node)))
      collectParts(schema, covered);
    else add({ schema, role, nodes: [] });
  };
  const byInput = new Map<Zod | undefined, Root[]>();
  for (const root of roots) if (root.tool) append(byInput, root.schema, root);
  for (const [schema, calls] of parsed) {
    if (calls.some((call) => byInput.get(schema)?.every((root) => isApart(call, root))))
      add({ schema, role: 'validator', nodes: [] });
    else addUnlessServed(schema, 'validator');
  }
  for (const schema of unwrapped) add({ schema, role: 'other', nodes: [] });
  for (const { input } of registrations) collectParts(input, covered);
  // Whatever is built and then not seen again may be exported for any purpose.
  for (const schema of schemas.toReversed()) {
    if (!covered.has(schema) && program.isCurrent(schema)) addUnlessServed(schema, 'other');
  }
  return roots;
}

/** Whether code names a tool's schema to parse something else, since the SDK parses the tool's calls. */
function isApart(call: TS.Node, { schema, tool, input }: Root): boolean {
  const { kind, node } = tool!.registration;
  const name = variableOf(nodeOf(schema) ?? node)?.name.getText();
  const isNamed =
    name !== undefined &&
    call
      .getText()
      .split(/[^\w$]+/)
      .includes(name);
  return isNamed && kind === 'registered' && !input!.conversion && !encloses(node, call);
}
