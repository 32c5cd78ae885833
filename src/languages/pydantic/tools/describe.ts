import { analyze } from '../../../analyze/analyze.js';
import { ANNOTATION } from '../../../analyze/schema.js';
import { append, closure } from '../../../collections.js';
import type { Stack } from '../../language.js';
import type { Interpreter } from '../evaluate/interpreter.js';
import {
  is,
  isCompound,
  isForeign,
  unknown,
  type Class,
  type Unknown,
  type UserFunction,
  type Value,
} from '../evaluate/values.js';
import { textOf, type Span } from '../python/ast.js';
import { isBelow } from '../python/versions.js';
import { dereference } from '../schema/dereference.js';
import { toJson } from '../schema/json.js';
import { writesInData } from '../schema/lost.js';
import {
  reachableNodes,
  splitDefinitions,
  type Generation,
  type Lost,
  type Node,
} from '../schema/node.js';
import type { Survey } from '../survey.js';
import { writesIn } from './holdings.js';
import { lostInRebuilding } from './rebuilt.js';
import type { FunctionRegistration, Observations, Registration } from './registration.js';
import {
  describeServer,
  inEither,
  listingsOf,
  stackOf,
  isProvider,
  type Inlining,
  type Server,
} from './servers.js';
import { inputSchemaOf, outputSchemaOf, wrapNullDefaults } from './signature.js';

/** How a tool's schema comes about, which decides how it is patched. */
export type Origin =
  | {
      readonly kind: 'parameters';
      readonly handler: UserFunction;
      readonly generated: Node;
      /** Pydantic validates the call itself, and so holds its parameters to Python's order. */
      readonly isOrdered: boolean;
      readonly isFastMcp: boolean;
    }
  | {
      readonly kind: 'model';
      readonly generation: Generation;
      /** Where the schema is handed over, if no other tool's is there. */
      readonly given: Span | undefined;
    }
  | { readonly kind: 'literal' };

interface Common {
  /** As clients see it. */
  readonly name: string;
  readonly span: Span;
  readonly registration: Registration;
  /** The server that lists it. */
  readonly top: Value | undefined;
  readonly stack?: Stack;
}

export type Described = Common &
  (
    | {
        readonly kind: 'read';
        readonly schema: Node;
        readonly output: Value | undefined;
        readonly origin: Origin;
        readonly validates: boolean;
        readonly lost: readonly Lost[];
        /** The classes that its input and its output describe. */
        readonly classes: readonly Class[];
        readonly unlistable?: Lost | undefined;
      }
    | { readonly kind: 'unknown'; readonly cause: Unknown }
  );

/** A tool as one server lists it. */
interface Listed {
  readonly common: Common;
  /** Whether its references are inlined on the way from its `own` server to clients. */
  readonly inlines: (own: Server | undefined) => Inlining;
}

/** Gives a registration's schema, once for each server that lists it. */
export function createDescriber(
  machine: Interpreter,
  seen: Observations,
  survey: Survey,
  files: ReadonlySet<string>,
  holds: (value: Value) => boolean,
): (tools: readonly Registration[]) => Described[] {
  const { modules } = machine;
  const importing = (library: string): string[] => {
    const pattern = new RegExp(`^[ \\t]*(from|import) +${library}\\b`, 'm');
    return [...files].filter((file) => pattern.test(modules.peek(file)));
  };
  const withFastMcp = new Set(importing('fastmcp'));
  const onlyFastMcp = withFastMcp.size > 0 && importing('mcp\\.server').length === 0;
  const validating = closure([...seen.validating, ...importing('(fast)?jsonschema')], (file) =>
    survey.importsOf(file),
  );

  let written: ReadonlySet<Span> | undefined;
  const listedWrites = (): ReadonlySet<Span> =>
    (written ??= new Set(
      [...seen.registrations, ...seen.made.values()].flatMap((tool) =>
        tool.kind === 'schema' ? writesIn(tool.schema) : [],
      ),
    ));

  function describeFunction(tool: FunctionRegistration, listed: Listed): Described {
    const { handler, span, registeredIn } = tool;
    const server = describeServer(tool.server, onlyFastMcp || withFastMcp.has(span.source.file));
    const environment = modules.environmentOf(registeredIn);
    const common = { ...listed.common, stack: stackOf(environment, server) };
    const replacement = tool.replacements.find((each) => isForeign(each) || holds(each));
    if (isCompound(replacement)) {
      const cause = unknown(replacement.span, 'code', 'replaces the signature');
      return { ...common, kind: 'unknown', cause };
    }

    const { generated, classes, lost, unlistable } = inputSchemaOf(machine, tool, server);
    const { schema: output, generator } = outputSchemaOf(machine, handler);
    const { isFastMcp, validates } = server;
    const isOrdered =
      isFastMcp ||
      handler.definition.decorators.some((each) => /\bvalidate_call\b/.test(textOf(each)));
    const wraps =
      isFastMcp &&
      isBelow(environment.python(), '3.11') &&
      isBelow(environment.versionOf('fastmcp'), '4.0.11');
    const whole = wraps ? wrapNullDefaults(machine, generated) : generated;
    const schema = asListed(machine, whole, listed.inlines(server));
    if (is(schema, 'unknown')) return { ...common, kind: 'unknown', cause: schema };
    const message =
      "Clients ignore an annotation in a tool's own metadata: it belongs on a parameter.";
    const misplaced = tool.options.flatMap(writesInData).map((at) => ({ message, span: at }));
    return {
      ...common,
      kind: 'read',
      schema,
      output: tool.output ?? output,
      origin: { kind: 'parameters', handler, generated, isOrdered, isFastMcp },
      lost: [...lost, ...misplaced],
      classes: [...classes, ...generator.classes],
      validates,
      unlistable,
    };
  }

  function describeSchema(
    tool: Extract<Registration, { kind: 'schema' }>,
    listed: Listed,
    isAlone: boolean,
  ): Described {
    const { schema, output, span, registeredIn } = tool;
    const [made, returned] = [generationsIn(schema), generationsIn(output)];
    const generation =
      [...made].find(([, annotated]) => annotated)?.[0] ?? (schema as Node).generation;
    const origin: Origin = generation
      ? { kind: 'model', generation, given: isAlone ? tool.given : undefined }
      : { kind: 'literal' };
    // What is only for a model's API may go without headers.
    const dropped = tool.isLookalike
      ? []
      : lostInRebuilding(schema, seen.generated).filter((lost) => !listedWrites().has(lost.span));
    const server = tool.server === undefined ? undefined : describeServer(tool.server, false);
    const isFastMcp = server?.isFastMcp ?? false;
    const shown = asListed(machine, schema, listed.inlines(server));
    if (is(shown, 'unknown')) return { ...listed.common, kind: 'unknown', cause: shown };
    return {
      ...listed.common,
      kind: 'read',
      stack: stackOf(modules.environmentOf(registeredIn), isFastMcp ? server : undefined),
      schema: shown,
      output,
      origin,
      lost: [...[...made.keys()].flatMap((each) => each.lost), ...dropped],
      classes: [...made.keys(), ...returned.keys()].flatMap(({ classes }) => [...classes]),
      validates: validating.has(span.source.file),
    };
  }

  return (tools) => {
    const sharing = new Map<Span | undefined, string[]>();
    for (const tool of tools) if (tool.kind === 'schema') append(sharing, tool.given, tool.name);
    return tools.flatMap((registration) =>
      listingsOf(registration, registration.server, seen).map(({ tool, top, inlines }) => {
        const common = { name: tool.name, span: tool.span, top, registration };
        if (tool.kind === 'unknown') return { ...common, kind: 'unknown', cause: tool.cause };
        const defers = top !== tool.server && isProvider(tool.server);
        const listed: Listed = {
          common,
          inlines: (own) => inEither(inlines, !defers && (own?.inlines ?? false)),
        };
        return machine.ration(() =>
          tool.kind === 'function'
            ? describeFunction(tool, listed)
            : describeSchema(tool, listed, new Set(sharing.get(tool.given)).size === 1),
        );
      }),
    );
  };
}

/** Where it is not known whether references are inlined, that only matters if it decides the verdict. */
function asListed(machine: Interpreter, schema: Node, inlines: Inlining): Node | Unknown {
  if (typeof inlines === 'boolean') return inlines ? dereference(schema) : schema;
  const inlined = dereference(schema);
  if (inlined === schema) return schema;
  const verdictOf = (form: Node): string => analyze(toJson(machine, form).schema).verdict;
  // A fix of the form with references holds for both.
  if (verdictOf(inlined) === verdictOf(schema)) return schema;
  return unknown(inlines.span, 'code', 'may turn dereference_schemas off');
}

/** The `model_json_schema()` calls behind a schema, and whether each gave it an annotation. */
function generationsIn(schema: Value | undefined): Map<Generation, boolean> {
  const found = new Map<Generation, boolean>();
  if (!is(schema, 'dict')) return found;
  for (const { generation, entries } of reachableNodes(
    schema,
    splitDefinitions(schema).definitions,
  )) {
    if (generation) found.set(generation, found.get(generation) || entries.has(ANNOTATION));
  }
  return found;
}
