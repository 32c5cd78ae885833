import type { Reading, Tool, Workspace } from '../language.js';
import { createInterpreter } from './evaluate/interpreter.js';
import { is, type Unknown } from './evaluate/values.js';
import { createProject, type Project } from './patch/project.js';
import { spell } from './patch/spell.js';
import { placeOf, textOf } from './python/ast.js';
import type { Modules } from './python/modules.js';
import { loadParser } from './python/parse.js';
import { follow, toJson } from './schema/json.js';
import { describeTools, type Described } from './tools/describe.js';
import { runFiles } from './tools/discover.js';
import { createObserver } from './tools/observer.js';
import type { Observations } from './tools/registration.js';

export async function readFiles(
  files: ReadonlySet<string>,
  workspace: Workspace,
  modules: Modules,
): Promise<Reading> {
  const seen: Observations = {
    registrations: [],
    otherwiseUsed: new Set(),
    routes: new Set(),
    validating: new Set(),
    strayWrites: [],
  };
  const parser = await loadParser();
  const machine = createInterpreter(workspace, modules, parser, (self) =>
    createObserver(self, seen),
  );
  runFiles(machine, files);
  const described = describeTools(machine, modules, files, seen);
  const project = createProject(machine, workspace, modules, files, described);
  const tools = described.map((tool) => toTool(tool, project));
  return { tools, errors: [...machine.errors.values()] };
}

function toTool(tool: Described, project: Project): Tool {
  const { name, span } = tool;
  const common = { name, place: placeOf(span) };
  const unreadable = (cause: Unknown): Tool => ({
    ...common,
    kind: 'unknown',
    reason: explain(cause),
    cause: placeOf(cause.span),
  });
  if (tool.kind === 'unknown') return unreadable(tool.cause);

  const { schema, doubt, lost } = toJson(project.machine, tool.schema);
  if (doubt) return unreadable(doubt);
  const { output, origin, validates } = tool;
  return {
    ...common,
    kind: 'read',
    schema,
    outputSchema: is(output, 'dict') ? toJson(project.machine, output).schema : undefined,
    host: { generated: origin.kind !== 'literal', validates },
    lost: [...tool.lost, ...lost].map(({ message, span: at }) => ({ message, place: placeOf(at) })),
    locate: (pointer) => placeOf(follow(tool.schema, span, pointer).span),
    literal(pointer) {
      const { value } = follow(tool.schema, span, pointer);
      return typeof value === 'bigint' ? String(value) : undefined;
    },
    spell: (fix, scope) => spell(project, tool, schema, fix, scope),
  };
}

function explain({ span, why = 'is only known at run time' }: Unknown): string {
  const line = textOf(span).slice(0, 400).replace(/\s+/g, ' ');
  const shown = line.length > 60 ? `${line.slice(0, 59)}…` : line;
  return `\`${shown}\` ${why}, and could affect an annotation. Check the running server with --stdio or --url.`;
}
