import { isModel } from '../evaluate/classes.js';
import type { Interpreter } from '../evaluate/interpreter.js';
import { given, is, unknown, type Class, type UserFunction } from '../evaluate/values.js';
import { textOf } from '../python/ast.js';
import { ANNOTATION } from '../../../analyze/schema.js';
import { reachableNodes, type Node } from '../schema/node.js';
import { createGenerator } from '../schema/types.js';
import type { Books } from './accounts.js';
import { functionTool, headOf } from './register.js';
import type { Registration } from './registration.js';

/**
 * What a library offers to servers that are out of sight, read as the tools that it will become:
 * its unused handlers and, if there is no tool at all, its models.
 */
export function standIns(
  { machine, reach, tally }: Books,
  unused: readonly UserFunction[],
  inputs: ReadonlySet<string>,
  hasTools: boolean,
): Registration[] {
  const isOffered = ({ span }: Class | UserFunction): boolean => inputs.has(span.source.file);
  const handlers = unused
    .filter(isOffered)
    .flatMap((handler) => functionTool(machine, undefined, handler, given(handler.span)) ?? []);
  if (hasTools || handlers.length > 0) return handlers;
  return outermost(
    machine,
    machine.classes.filter(
      (each) =>
        each.definition && isOffered(each) && !tally.has(each) && !reach.called.has(each.name),
    ),
  );
}

/** The annotated models that no other model holds or extends. */
function outermost(machine: Interpreter, classes: readonly Class[]): Registration[] {
  const models = [...new Map(classes.map((each) => [each.definition, each])).values()].filter(
    isModel,
  );
  const holds = new Map<Class, ReadonlySet<Class>>();
  for (const model of models) {
    const generator = createGenerator(machine);
    const { span, scope } = model;
    const root = machine.ration(() =>
      generator.schemaOf({ value: model, span, scope, variables: new Map() }),
    );
    const nodes = root ? [...reachableNodes(root, generator.definitions)] : [];
    const matters = ({ entries, open }: Node): boolean =>
      entries.has(ANNOTATION) || (open !== undefined && textOf(span).includes(ANNOTATION));
    if (nodes.some(matters)) holds.set(model, generator.classes);
  }
  // Of models that hold each other, the first stands for all.
  const inner = new Set<Class>();
  for (const [model, held] of holds) {
    for (const other of held) {
      if (other !== model && !(holds.get(other)?.has(model) && inner.has(model))) inner.add(other);
    }
  }
  return [...holds.keys()]
    .filter((model) => !inner.has(model))
    .map((model): Registration => {
      const { name } = model;
      const span = headOf(model.definition!);
      const schema = machine.ration(() =>
        machine.call(machine.attribute(model, 'model_json_schema', span), given(span)),
      );
      const common = { name, span, server: undefined, registeredIn: span.source.file };
      return is(schema, 'dict')
        ? { ...common, kind: 'schema', schema, output: undefined }
        : { ...common, kind: 'unknown', cause: unknown(span, 'code') };
    });
}
