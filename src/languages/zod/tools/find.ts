import { basename } from 'node:path';
import type { InputError } from '../../language.js';
import { holdsAnnotation, mayAnnotate } from '../evaluate/contents.js';
import type { Machine } from '../evaluate/machine.js';
import { evaluateProgram, guard } from '../evaluate/program.js';
import { Opaque } from '../evaluate/values.js';
import type { Project } from '../project/project.js';
import { MENTION } from '../project/relevance.js';
import { fileOf, keyOf } from '../syntax.js';
import { advertise, type Advertised } from './advertise.js';
import type { Definition } from './definition.js';
import { inferDefinitions, nameAround } from './inferred.js';
import { dialectAt, findDefinitions, isToolSyntax } from './registrations.js';

export interface Found {
  readonly name: string;
  readonly definition: Definition;
  readonly input: Advertised | Opaque;
  readonly output: Advertised | Opaque | undefined;
}

export interface Program {
  readonly machine: Machine;
  readonly tools: readonly Found[];
  readonly errors: readonly InputError[];
}

/** Evaluates a project, and finds its tools with what each advertises. */
export function findTools(project: Project): Program {
  const evaluation = evaluateProgram(project, isToolSyntax);
  const { machine, errors } = evaluation;
  const definitions = guard(evaluation, project.workspace.root, () => {
    const known = findDefinitions(machine).filter(
      (one) => one.name !== undefined || !isPlumbing(machine, one),
    );
    return [...known, ...inferDefinitions(machine, known)];
  });

  const tools = new Map<string, Found>();
  for (const definition of definitions ?? []) {
    const found = guard(evaluation, fileOf(definition.node), () => resolve(machine, definition));
    if (!found || !isWorthReporting(machine, found)) continue;
    // A function that registers a tool can be called more than once.
    const { input } = found;
    const content = input instanceof Opaque ? '' : JSON.stringify(input.schema);
    tools.set([keyOf(definition.node), found.name, content].join('\0'), found);
  }

  const failures = [...machine.modules.values()].filter((module) => module instanceof Error);
  const failed = new Set([...failures, ...errors].map(({ file }) => file));
  const position = ({ definition: { node } }: Found): [string, number] => [fileOf(node), node.pos];
  const read = new Set(
    [...tools.values()].flatMap(({ name, input }) => (input instanceof Opaque ? [] : name)),
  );
  // An object that is not seen to be registered may only be a copy that some handler has made.
  const isEcho = ({ name, definition, input }: Found): boolean =>
    input instanceof Opaque &&
    definition.kind === 'described' &&
    read.has(name) &&
    !holdsAnnotation(machine, definition.input, definition.node);
  const sorted = [...tools.values()]
    .filter((found) => !failed.has(position(found)[0]) && !isEcho(found))
    .sort((a, b) => {
      const [[fileA, posA], [fileB, posB]] = [position(a), position(b)];
      return fileA === fileB ? posA - posB : fileA < fileB ? -1 : 1;
    });
  return {
    machine,
    tools: sorted,
    errors: [...failures.filter(({ file }) => project.entries.has(file)), ...errors],
  };
}

function resolve(machine: Machine, definition: Definition): Found {
  const { node, inputNodes, output } = definition;
  const request = {
    machine,
    dialect: definition.dialect ?? dialectAt(machine, node),
    node: inputNodes.at(-1) ?? node,
  };
  return {
    name: definition.name ?? nameAround(node) ?? basename(fileOf(node)),
    definition,
    input: advertise({ ...request, io: 'input' }, definition.input),
    output:
      output === undefined ? undefined : advertise({ ...request, node, io: 'output' }, output),
  };
}

/** Code that passes on whatever tools it is given, which are then found where they are defined. */
function isPlumbing(machine: Machine, { input, node, kind }: Definition): boolean {
  if (!(input instanceof Opaque) || machine.trace.outsideCalls.has(input)) return false;
  return (
    input.cause.kind === 'parameter' ||
    (kind === 'registered' && holdsAnnotation(machine, input, node))
  );
}

function isWorthReporting(machine: Machine, { definition, input }: Found): boolean {
  const { project } = machine;
  const { node, kind, name } = definition;
  const isAnnotated = holdsAnnotation(machine, definition.input, node);
  if (!(input instanceof Opaque))
    return (
      isAnnotated ||
      (project.entries.has(fileOf(node)) && (kind !== 'described' || name !== undefined))
    );
  // A generic factory of schemas or tools has nothing to check until something calls it.
  if (
    input.cause.kind === 'parameter' &&
    (kind === 'inferred' || (name === undefined && !isAnnotated))
  )
    return false;
  if (isAnnotated) return true;
  const isAskedFor = project.named.has(fileOf(node)) || MENTION.test(node.getSourceFile().text);
  return isAskedFor && (name !== undefined || kind === 'registered') && mayAnnotate(machine, input);
}
