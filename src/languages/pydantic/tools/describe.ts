import { append, closure } from '../../../collections.js';
import { ANNOTATION } from '../../../analyze/schema.js';
import type { Interpreter } from '../evaluate/interpreter.js';
import {
  is,
  unknown,
  type Class,
  type Unknown,
  type UserFunction,
  type Value,
} from '../evaluate/values.js';
import { textOf, type Span } from '../python/ast.js';
import type { Modules } from '../python/modules.js';
import { createImportFinder } from '../python/seen-imports.js';
import {
  reachableNodes,
  splitDefinitions,
  type Generation,
  type Lost,
  type Node,
} from '../schema/node.js';
import type { Observations, Registration } from './registration.js';
import { describeServer, inputSchemaOf, outputSchemaOf } from './signature.js';
import { classesOf, outermost, unregistered } from './unregistered.js';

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

export type Described = { readonly name: string; readonly span: Span } & (
  | {
      readonly kind: 'read';
      readonly schema: Node;
      readonly output: Value | undefined;
      readonly origin: Origin;
      readonly validates: boolean;
      readonly lost: readonly Lost[];
    }
  | { readonly kind: 'unknown'; readonly cause: Unknown }
);

/** The tools of `files`, each with its schema. */
export function describeTools(
  machine: Interpreter,
  modules: Modules,
  files: ReadonlySet<string>,
  seen: Observations,
): Described[] {
  const used = new Set(seen.otherwiseUsed);
  const use = (classes: Iterable<Class> = []): void => {
    for (const each of classes) used.add(each);
  };
  const importing = (library: string): string[] => {
    const pattern = new RegExp(`^[ \\t]*(from|import) +${library}\\b`, 'm');
    return [...files].filter((file) => pattern.test(modules.peek(file)));
  };
  const withFastMcp = new Set(importing('fastmcp'));
  const onlyFastMcp = withFastMcp.size > 0 && importing('mcp\\.server').length === 0;
  const seenImports = createImportFinder(modules);
  const validating = closure([...seen.validating, ...importing('(fast)?jsonschema')], (file) =>
    seenImports(file).map((each) => each.file),
  );

  const registered = distinct(seen.registrations).filter(
    (tool) => files.has(tool.span.source.file) || files.has(tool.registeredIn),
  );
  const sharing = new Map<Span | undefined, Registration[]>();
  for (const tool of registered) if (tool.kind === 'schema') append(sharing, tool.given, tool);

  function describe(tool: Registration): Described {
    const { name, span } = tool;
    const { file } = span.source;
    if (tool.kind === 'unknown') return tool;
    if (tool.kind === 'function') {
      const server = describeServer(tool.server, onlyFastMcp || withFastMcp.has(file));
      const { generated, advertised, classes, lost } = inputSchemaOf(machine, tool, server);
      const { schema: output, generator } = outputSchemaOf(machine, tool.handler);
      use(classes);
      use(generator.classes);
      const { handler } = tool;
      const isOrdered =
        server.isFastMcp ||
        handler.definition.decorators.some((each) => /\bvalidate_call\b/.test(textOf(each)));
      const { isFastMcp } = server;
      const origin = { kind: 'parameters', handler, generated, isOrdered, isFastMcp } as const;
      return {
        kind: 'read',
        name,
        span,
        schema: advertised,
        output,
        origin,
        lost,
        validates: server.validates,
      };
    }
    const { schema, output } = tool;
    const [made, returned] = [schema, output].map(generationsIn);
    for (const { classes } of [...made!.keys(), ...returned!.keys()]) use(classes);
    const generation = [...made!].find(([, annotated]) => annotated)?.[0];
    const origin: Origin = generation
      ? {
          kind: 'model',
          generation,
          given: sharing.get(tool.given)?.length === 1 ? tool.given : undefined,
        }
      : { kind: 'literal' };
    const lost = [...made!.keys()].flatMap((each) => each.lost);
    return {
      kind: 'read',
      name,
      span,
      schema,
      output,
      origin,
      lost,
      validates: validating.has(file),
    };
  }
  const describeAll = (tools: readonly Registration[]): Described[] =>
    tools.map((tool) => machine.ration(() => describe(tool)));

  const tools = describeAll([...registered, ...unregistered(machine, files, seen)]);
  for (const route of seen.routes) machine.ration(() => use(classesOf(machine, route)));

  const withTools = new Set(tools.map(({ span }) => span.source.file));
  const models = machine.classes.filter(
    ({ span, definition }) =>
      definition && files.has(span.source.file) && !withTools.has(span.source.file),
  );
  const stray = seen.strayWrites.filter(({ source }) => files.has(source.file)).slice(0, 1);
  return [
    ...tools,
    ...describeAll(outermost(machine, models, used)),
    ...stray.map((span): Described => ({
      kind: 'unknown',
      name: `<${ANNOTATION}>`,
      span,
      cause: unknown(
        span,
        'code',
        'puts an annotation into a schema that is only known at run time',
      ),
    })),
  ];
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

/** A function that is run twice registers the same tools twice. */
function distinct(registrations: readonly Registration[]): Registration[] {
  const place = ({ source, start }: Span): string => `${start}:${source.file}`;
  const byKey = new Map<string, Registration>();
  for (const tool of registrations) {
    const identity =
      tool.kind === 'function'
        ? tool.handler.span
        : tool.kind === 'schema'
          ? tool.schema.span
          : tool.span;
    const key = `${tool.name}\0${place(identity)}`;
    if (!byKey.has(key)) byKey.set(key, tool);
  }
  return [...byKey.values()];
}
