import { ANNOTATION } from '../../../analyze/schema.js';
import { isModel } from '../evaluate/classes.js';
import type { Interpreter } from '../evaluate/interpreter.js';
import { given, is, unknown, type Class, type UserFunction } from '../evaluate/values.js';
import { textOf, type Span } from '../python/ast.js';
import { fieldOf } from '../schema/fields.js';
import { reachableNodes, type Node } from '../schema/node.js';
import { createGenerator } from '../schema/types.js';
import type { Observations, Registration } from './registration.js';
import { outputSchemaOf } from './signature.js';

/** A signature that spells out the annotation is a tool's, wherever that is registered. */
export function unregistered(
  machine: Interpreter,
  files: ReadonlySet<string>,
  seen: Observations,
): Registration[] {
  const taken = new Set<Span>([...seen.routes].map(({ definition }) => definition));
  for (const tool of seen.registrations)
    if (tool.kind === 'function') taken.add(tool.handler.definition);
  return machine.functions.flatMap((handler) => {
    const { definition } = handler;
    const { source, name, keywordStart, parameters } = definition;
    const signature = source.text.slice(keywordStart, parameters.at(-1)?.end ?? keywordStart);
    const isTool =
      files.has(source.file) &&
      signature.includes(ANNOTATION) &&
      signature.includes('json_schema_extra');
    if (!isTool || taken.has(definition)) return [];
    taken.add(definition);
    const span = { ...definition, start: keywordStart };
    return {
      kind: 'function',
      name,
      span,
      registeredIn: source.file,
      handler,
      server: undefined,
      excluded: [],
    };
  });
}

/** The classes in the signature of a route, a prompt or a resource. */
export function classesOf(machine: Interpreter, route: UserFunction): Iterable<Class> {
  const { generator } = outputSchemaOf(machine, route);
  for (const slot of route.slots) generator.schemaOf(fieldOf(generator, slot).type);
  return generator.classes;
}

/** The annotated models that no other model holds or extends, taken as tools' inputs. */
export function outermost(
  machine: Interpreter,
  classes: readonly Class[],
  used: ReadonlySet<Class>,
): Registration[] {
  const models = [...new Map(classes.map((each) => [each.definition, each])).values()].filter(
    (each) => isModel(each) && !used.has(each),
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
      const span = { ...model.span, start: model.definition!.keywordStart };
      const schema = machine.ration(() =>
        machine.call(machine.attribute(model, 'model_json_schema', span), given(span)),
      );
      const common = { name, span, registeredIn: span.source.file };
      return is(schema, 'dict')
        ? { ...common, kind: 'schema', schema, output: undefined }
        : { ...common, kind: 'unknown', cause: unknown(span, 'code') };
    });
}
