import { ANNOTATION, sameJson } from '../../../analyze/schema.js';
import { classOf } from '../evaluate/classes.js';
import { tooLarge } from '../evaluate/containers.js';
import type { Machine } from '../evaluate/machine.js';
import {
  derived,
  is,
  isCompound,
  isForeign,
  itemsOf,
  nameOf,
  valueIn,
  valuesOf,
  type Unknown,
  type Value,
} from '../evaluate/values.js';
import { LIMITS } from '../limits.js';
import { classSchema } from './classes.js';
import { unreadable, vague, type Generator } from './generator.js';
import {
  identityOf,
  parametersOf,
  unwrap,
  variablesOf,
  type Hint,
  type Unwrapped,
} from './hint.js';
import { enumeration } from './enumeration.js';
import { toJson } from './json.js';
import { MAPPING, SCALARS, SEQUENCE } from './library-types.js';
import { noteLost } from './lost.js';
import { annotate } from './metadata.js';
import { DEFINITIONS, node, put, reachableNodes, type Node } from './node.js';

export function createGenerator(
  machine: Machine,
  naming: Generator['naming'] = 'validation_alias',
): Generator {
  let depth = 0;
  let size = 0;
  const generator: Generator = {
    machine,
    naming,
    definitions: new Map(),
    names: new Map(),
    classes: new Set(),
    inheritedAliases: new Map(),
    lost: [],
    config: new Map(),
    schemaOf(hint) {
      if (depth >= LIMITS.nesting || ++size > LIMITS.growth || !machine.afford(4)) {
        size = Infinity;
        return unreadable(generator, tooLarge(hint.span));
      }
      depth++;
      const type = unwrap(machine, hint);
      const schema = annotate(generator, type, type.metadata, () => bareSchema(generator, type));
      depth--;
      const dicts = type.metadata.filter((item) => is(item, 'dict'));
      if (schema && dicts.length > 0) noteLost(generator, schema, dicts, undefined);
      return schema;
    },
  };
  return generator;
}

function bareSchema(generator: Generator, type: Unwrapped): Node | undefined {
  const { machine } = generator;
  const { value, span } = type;
  if (value === null) return node(machine, span, { type: 'null' });

  const origin = is(value, 'generic') ? value.origin : value;
  const of = classOf(origin);
  if (of)
    return classSchema(generator, of, type, (build) => define(generator, type, of.name, build));
  if (is(origin, 'alias')) {
    const { scope, name } = origin;
    const variables = variablesOf(origin, type);
    return define(generator, type, name, () =>
      generator.schemaOf({ value: origin.value(), span: origin.span, scope, variables }),
    );
  }
  if (is(origin, 'unknown') && origin.options)
    return either(generator, type, origin, origin.options);
  if (!nameOf(origin) || isForeign(origin)) return unreadable(generator, derived(origin, span));
  return librarySchema(generator, type);
}

/** The schema of a type that a condition chooses, if the choice makes no difference to a header. */
function either(generator: Generator, type: Hint, cause: Unknown, options: readonly Value[]): Node {
  const { machine, definitions } = generator;
  const schemas = options.flatMap((value) => generator.schemaOf({ ...type, value }) ?? []);
  const matters = ({ entries, open }: Node): boolean =>
    entries.has(ANNOTATION) || open !== undefined;
  if (!schemas.some((schema) => [...reachableNodes(schema, definitions)].some(matters))) {
    return vague(generator, type.span);
  }
  const [first, ...rest] = schemas.map((schema) => toJson(machine, schema));
  const agree =
    !first!.doubt && rest.every(({ schema, doubt }) => !doubt && sameJson(schema, first!.schema));
  return agree ? schemas[0]! : unreadable(generator, cause);
}

function librarySchema(generator: Generator, type: Unwrapped): Node | undefined {
  const { machine } = generator;
  const { value, span } = type;
  const name = nameOf(value).replace(/.*\./, '');
  const parameters = is(value, 'generic') ? parametersOf(value, type) : [];
  // `conlist(Item, min_length=1)` is given its type as an argument.
  if (is(value, 'instance') && value.positional[0] !== undefined) {
    parameters.push({ ...type, value: value.positional[0] });
  }
  const schemaAt = (index: number): Node =>
    (parameters[index] && generator.schemaOf(parameters[index])) ?? node(machine, span);

  if (name === 'Union' || name === 'Optional') return union(generator, type);
  if (name === 'Literal') {
    const flat = (each: Value): readonly Value[] =>
      is(each, 'generic')
        ? each.parameters.flatMap((inner) => (is(inner, 'generic') ? inner.parameters : [inner]))
        : [each];
    return enumeration(
      generator,
      parameters.flatMap((each) => flat(each.value)),
      span,
      true,
    );
  }
  if (SEQUENCE.test(name)) return node(machine, span, { items: schemaAt(0), type: 'array' });
  if (/^[tT]uple$/.test(name)) {
    const open = parameters.length === 0 || nameOf(parameters[1]?.value) === 'builtins.Ellipsis';
    const members = open
      ? { items: schemaAt(0) }
      : { prefixItems: parameters.map((_, at) => schemaAt(at)) };
    return node(machine, span, { ...members, type: 'array' });
  }
  if (MAPPING.test(name)) {
    const [keys, values] = [schemaAt(0), schemaAt(1)];
    keys.entries.delete('type');
    const says = (schema: Node): boolean => schema.entries.size > 0 || schema.open !== undefined;
    return node(machine, span, {
      additionalProperties: says(values) ? values : true,
      propertyNames: says(keys) ? keys : undefined,
      type: 'object',
    });
  }
  if (name === 'Decimal' || name === 'condecimal') {
    const anyOf = ['number', 'string'].map((each) => node(machine, span, { type: each }));
    return node(machine, span, { anyOf });
  }
  const keywords = SCALARS.get(name);
  if (keywords) {
    const made = (): Node => node(machine, span, keywords);
    return annotate(generator, type, is(value, 'instance') ? [value] : [], made);
  }
  // A generic type that is not known here may still show what it was given.
  const inner =
    is(value, 'instance') && !nameOf(value).startsWith('enum.')
      ? valuesOf(value)
      : parameters.map((each) => each.value);
  const holds = inner.some((each) => isCompound(each) && !is(each, 'external'));
  return holds ? unreadable(generator, derived(undefined, span)) : vague(generator, span);
}

function union(generator: Generator, type: Unwrapped): Node | undefined {
  const { machine } = generator;
  const members = new Map<string, Hint>();
  let nullable = false;
  const pending: Hint[] = [type];
  const seen = new Set<Value>();
  for (let hint; (hint = pending.pop());) {
    const inner = hint === type ? { ...type, metadata: [] } : unwrap(machine, hint);
    const { value, metadata } = inner;
    const name = nameOf(value);
    if (metadata.length > 0) members.set(identityOf(hint.value), hint);
    else if (value === null || name === 'types.NoneType') nullable = true;
    else if (is(value, 'generic') && /^typing\.(Union|Optional)$/.test(name)) {
      nullable ||= name === 'typing.Optional';
      if (!seen.has(value)) pending.push(...parametersOf(value, inner).reverse());
      seen.add(value);
    } else members.set(identityOf(value), inner);
  }

  const arms = [...members.values()].flatMap((member) => generator.schemaOf(member) ?? []);
  if (nullable) arms.push(node(machine, type.span, { type: 'null' }));
  const flat = arms.flatMap((arm) =>
    arm.entries.size === 1 && !arm.open && arm.entries.has('anyOf')
      ? itemsOf(valueIn(arm, 'anyOf'))
      : [arm],
  );
  const isNull = (arm: Value): boolean => valueIn(arm, 'type') === 'null';
  const anyOf = flat.filter((arm, at) => !isNull(arm) || flat.findIndex(isNull) === at);
  return anyOf.length > 1 ? node(machine, type.span, { anyOf }) : arms[0];
}

/** A reference to the type's definition, which is made on first use. */
function define(
  generator: Generator,
  type: Unwrapped,
  title: string,
  build: () => Node | undefined,
): Node {
  const { machine, names, definitions } = generator;
  const { identity, label } = describe(machine, type, { left: LIMITS.nesting });
  let name = names.get(identity);
  if (name === undefined) {
    const base = (label || title).replace(/[^\w.-]/g, '_');
    name = definitions.has(base) ? `${base}__${definitions.size}` : base;
    names.set(identity, name);
    definitions.set(name, node(machine, type.span));
    definitions.set(name, build() ?? vague(generator, type.span));
  }
  const reference = node(machine, type.span);
  put(reference, '$ref', DEFINITIONS + name);
  return reference;
}

/** `Page[Item]` is one definition wherever it is written. */
function describe(
  machine: Machine,
  { value, metadata, ...rest }: Unwrapped,
  budget: { left: number },
  top = true,
): { identity: string; label: string } {
  const origin = is(value, 'generic') ? value.origin : value;
  const label =
    is(origin, 'class') || is(origin, 'alias') ? origin.name : nameOf(origin).replace(/.*\./, '');
  const own = [origin, ...(top ? [] : metadata)].map(identityOf).join('+');
  if (!is(value, 'generic')) return { identity: own, label };
  if (budget.left-- <= 0 || !machine.afford(2) || label === 'Literal')
    return { identity: identityOf(value), label };
  const parts = parametersOf(value, { value, ...rest }).map((parameter) =>
    describe(machine, unwrap(machine, parameter), budget, false),
  );
  return {
    identity: `${own}[${parts.map((part) => part.identity).join()}]`,
    label: `${label}[${parts.map((part) => part.label).join()}]`,
  };
}
