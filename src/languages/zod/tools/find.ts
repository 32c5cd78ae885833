import { basename } from 'node:path';
import { append } from '../../../collections.js';
import type { InputError } from '../../language.js';
import { conversionOf } from '../builders/convert.js';
import { holdsAnnotation, mayAnnotate } from '../evaluate/contents.js';
import type { Machine, Trace } from '../evaluate/machine.js';
import { evaluateProgram, guard, isCurrent } from '../evaluate/program.js';
import { factsOf, isZod } from '../builders/model.js';
import { containerOf, Unknown, type Value } from '../evaluate/values.js';
import { memoize } from '../../../memo.js';
import type { Project } from '../project/project.js';
import { MENTION } from '../project/relevance.js';
import { fileOf, keyOf } from '../syntax.js';
import { advertise, type Advertised } from './advertise.js';
import { collectParts, nodeOf, type Definition } from './definition.js';
import { inferDefinitions, nameAround, otherPurposes } from './inferred.js';
import { dialectAt, findDefinitions, isToolSyntax } from './registrations.js';

export interface Found {
  readonly name: string;
  readonly registration: Definition;
  readonly definition: Definition;
  readonly input: Advertised | Unknown;
  readonly output: Advertised | Unknown | undefined;
}

export interface Program {
  readonly machine: Machine;
  readonly trace: Trace;
  /** Whether a schema or a record was made by a run that counts, and not by a probe that a real call replaced. */
  isCurrent(value: Value): boolean;
  /** The values that are seen to describe an output, a prompt or an elicitation. */
  readonly otherPurposes: readonly Value[];
  readonly tools: readonly Found[];
  readonly registrations: readonly Definition[];
  /** Every definition that was seen, those that repeat one of `tools` included. */
  readonly definitions: readonly Definition[];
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

  const all: Found[] = [];
  const queue = new Set(definitions);
  for (const definition of queue) {
    const found = guard(evaluation, fileOf(definition.node), () => resolve(machine, definition));
    if (!found) continue;
    // An unreadable copy that is not seen to be registered says less than what it was copied from.
    const isCopy =
      found.input instanceof Unknown && definition.kind === 'described' && definition.earlier;
    if (isCopy) for (const earlier of definition.earlier) queue.add(earlier);
    else if (isWorthReporting(machine, found)) all.push(found);
  }

  const failures = [...machine.modules.values()].filter((module) => module instanceof Error);
  const failed = new Set([...failures, ...errors].map(({ file }) => file));
  return {
    machine,
    trace: machine.trace,
    isCurrent: (value) =>
      isCurrent(machine, (isZod(value) ? factsOf(value).made : containerOf(value))?.sweep),
    otherPurposes: otherPurposes(machine),
    registrations: [...queue],
    tools: withoutRepeats(all)
      .filter(({ definition }) => !failed.has(fileOf(definition.node)))
      .sort(byPlace),
    definitions: [...queue],
    errors: [...failures.filter(({ file }) => project.entries.has(file)), ...errors],
  };
}

function byPlace({ definition: { node: a } }: Found, { definition: { node: b } }: Found): number {
  return fileOf(a) === fileOf(b) ? a.pos - b.pos : fileOf(a) < fileOf(b) ? -1 : 1;
}

/** Code that registers a tool can run more than once, and other code can describe it again. */
function withoutRepeats(all: readonly Found[]): Found[] {
  const read = new Set(all.flatMap(({ name, input }) => (input instanceof Unknown ? [] : name)));
  const rank = ({ definition }: Found): number => Number(definition.kind !== 'registered');
  const sites = new Set<string>();
  const namesakes = new Map<string, Found[]>();
  const sourcesOf = memoize(
    ({ definition }: Found) => new Set([...collectParts(definition.input, new Set())].map(nodeOf)),
  );

  return all
    .toSorted((a, b) => rank(a) - rank(b) || byPlace(a, b))
    .filter((found) => {
      const { name, definition, input } = found;
      const isUnknown = input instanceof Unknown;
      const site = [keyOf(definition.node), name, isUnknown || JSON.stringify(input.schema)].join(
        '\0',
      );
      if (sites.has(site)) return false;
      sites.add(site);
      if (rank(found) > 0) {
        const source = nodeOf(conversionOf(definition.input)?.schema ?? definition.input);
        if (
          isUnknown
            ? read.has(name)
            : namesakes
                .get(name)
                ?.some(
                  (one) => one.definition.node !== definition.node && sourcesOf(one).has(source),
                )
        )
          return false;
      }
      append(namesakes, name, found);
      return true;
    });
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
    registration: definition,
    input: advertise({ ...request, io: 'input' }, definition.input),
    output:
      output === undefined ? undefined : advertise({ ...request, node, io: 'output' }, output),
  };
}

/** Code that passes on whatever tools it is given, which are then found where they are defined. */
function isPlumbing(machine: Machine, { input, node, kind }: Definition): boolean {
  if (!(input instanceof Unknown) || machine.trace.outsideCalls.has(input)) return false;
  return (
    input.cause.kind === 'parameter' ||
    (kind === 'registered' && holdsAnnotation(machine, input, node))
  );
}

function isWorthReporting(machine: Machine, { definition, input }: Found): boolean {
  const { project } = machine;
  const { node, kind, name } = definition;
  const isAnnotated = holdsAnnotation(machine, definition.input, node);
  if (!(input instanceof Unknown))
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
  const isInReach =
    name === undefined ? kind === 'registered' && isAskedFor : project.entries.has(fileOf(node));
  return isInReach && mayAnnotate(machine, input);
}
