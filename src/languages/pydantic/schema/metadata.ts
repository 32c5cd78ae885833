import { ANNOTATION } from '../../../analyze/schema.js';
import { classAttribute, derivesFrom, outsideBases } from '../evaluate/classes.js';
import { copy, iterate, iterated } from '../evaluate/containers.js';
import {
  argument,
  derived,
  given,
  is,
  isForeign,
  itemsOf,
  nameOf,
  native,
  opened,
  unknown,
  valueIn,
  type Class,
  type Entry,
  type Instance,
  type UserObject,
  type Value,
} from '../evaluate/values.js';
import { LIMITS } from '../limits.js';
import { MARKER } from '../marker.js';
import type { Span } from '../python/ast.js';
import { unreadable, vague, type Generator } from './generator.js';
import type { Hint } from './hint.js';
import { CONSTRAINTS, FIELD_KEYWORDS, POSITIONAL_CONSTRAINTS } from './library-types.js';
import { definitionName, node, put, reachableNodes, type Node } from './node.js';

type Build = () => Node | undefined;

/** The schema of `Annotated[T, …]`, where `build` makes that of `T`. */
export function annotate(
  generator: Generator,
  hint: Hint,
  metadata: readonly Value[],
  build: Build,
): Node | undefined {
  return metadata.reduce((schema, item) => apply(generator, hint, item, schema), build());
}

function apply(
  generator: Generator,
  hint: Hint,
  item: Value,
  schema: Node | undefined,
): Node | undefined {
  const { machine } = generator;
  const name = nameOf(item);
  if (name === 'pydantic.SkipJsonSchema') return undefined;
  if (is(item, 'instance') && name === 'pydantic.WithJsonSchema') {
    if (argument(item, 1, 'mode') === 'serialization') return schema;
    return replace(generator, schema, argument(item, 0, 'json_schema') ?? null, item.span);
  }
  if (!schema) return undefined;
  if (name === MARKER) {
    const why = "is only understood last in the type of a tool's parameter";
    return unreadable(generator, unknown((item as Instance).span, 'code', why));
  }
  if (is(item, 'unknown') || mayBeField(item))
    return unreadable(generator, derived(item, hint.span));
  if (is(item, 'object') && derivesFrom(item.of, /\.GroupedMetadata$/)) {
    const members = iterated(machine, item, item.span);
    return annotate(generator, hint, iterate(members, item.span), () => schema);
  }
  if (is(item, 'instance') && name === 'pydantic.GetPydanticSchema') {
    if (argument(item, 0, 'get_pydantic_core_schema'))
      schema.vague = vague(generator, item.span).vague;
    const hook = argument(item, 1, 'get_pydantic_json_schema');
    return hook ? runHook(generator, hook, schema, item.span) : schema;
  }
  if (is(item, 'object') || is(item, 'class')) return customize(generator, item, schema);
  if (name === 'pydantic.Json') {
    return node(machine, hint.span, { contentSchema: schema, type: 'string' });
  }
  if (!is(item, 'instance')) return schema;

  if (/^pydantic\.(Before|Plain|Wrap)Validator$/.test(name)) {
    const input = argument(item, 1, 'json_schema_input_type');
    if (input !== undefined) return generator.schemaOf({ ...hint, value: input });
    return name.includes('Plain') ? node(machine, hint.span) : schema;
  }
  constrain(schema, item);
  if (name === 'pydantic.Discriminator' || item.keywords.has('discriminator')) tag(schema);
  if (name === 'pydantic.Field') describe(generator, schema, settingsOf(item));
  return schema;
}

/** Something other than a call of `Field`, which may still do what one does. */
export function mayBeField(value: Value): boolean {
  if (is(value, 'object'))
    return outsideBases(value.of).some(
      (base) => isForeign(base) || nameOf(base) === 'pydantic.Field',
    );
  const isOther = is(value, 'instance') && nameOf(value) !== 'pydantic.Field';
  return isForeign(value) || (isOther && /^pydantic\.Field\b|\.Field$/.test(nameOf(value)));
}

function replace(
  generator: Generator,
  old: Node | undefined,
  stated: Value,
  span: Span,
): Node | undefined {
  if (stated === null) return undefined;
  if (!is(stated, 'dict')) return unreadable(generator, derived(stated, span));
  const schema = copy(generator.machine, stated, LIMITS.nesting);
  if (!is(schema, 'dict')) return unreadable(generator, derived(schema, span));
  const annotationIn = (top: Node): Entry | undefined =>
    [...reachableNodes(top, generator.definitions)]
      .map(({ entries }) => entries.get(ANNOTATION))
      .find(Boolean);
  const gone = old && !annotationIn(schema) && annotationIn(old);
  if (gone) {
    const message = 'WithJsonSchema replaces the schema that holds this annotation.';
    generator.lost.push({ message, span: gone.span });
  }
  return schema;
}

/** Runs the project's own `__get_pydantic_json_schema__`, of a class or of an object. */
export function customize(generator: Generator, owner: Class | UserObject, schema: Node): Node {
  const { span } = owner;
  const { lineage } = is(owner, 'class') ? owner : owner.of;
  const hook = '__get_pydantic_json_schema__';
  if (classAttribute(lineage, '__get_pydantic_core_schema__') !== undefined) {
    schema.vague = vague(generator, span).vague;
  }
  if (classAttribute(lineage, hook) === undefined) return schema;
  return runHook(generator, generator.machine.attribute(owner, hook, span), schema, span);
}

function runHook(generator: Generator, hook: Value, schema: Node, span: Span): Node {
  const { machine, definitions } = generator;
  const resolve = native(span, ({ positional: [target = null] }) => {
    return definitions.get(definitionName(target) ?? '') ?? target;
  });
  const handler: Value = {
    ...native(span, () => schema),
    attribute: (name) =>
      name === 'mode' ? 'validation' : name === 'resolve_ref_schema' ? resolve : undefined,
  };
  const call = given(span, unknown(span, 'code'), handler);
  const result = machine.call(hook, call);
  return is(result, 'dict') ? result : unreadable(generator, derived(result, span));
}

export function constrain(schema: Node, source: Instance): void {
  const arms = itemsOf(valueIn(schema, 'anyOf')).filter((arm) => valueIn(arm, 'type') !== 'null');
  const target = arms.length === 1 && is(arms[0], 'dict') ? arms[0] : schema;
  const positional = POSITIONAL_CONSTRAINTS.get(source.callee.name);
  for (const [name, keyword] of Object.entries(CONSTRAINTS)) {
    const value = argument(source, name === positional ? 0 : -1, name) ?? undefined;
    const counted =
      valueIn(target, 'type') === 'array' ? keyword.replace('Length', 'Items') : keyword;
    put(target, counted, value, source.keywords.get(name)?.span ?? source.span);
  }
  if (source.open) schema.open ??= source.open;
}

/** A discriminated union is a `oneOf`, inside the `anyOf` that allows null. */
export function tag(schema: Node): void {
  const arms = itemsOf(valueIn(schema, 'anyOf'));
  const oneOf = arms.filter((arm) => valueIn(arm, 'type') !== 'null');
  if (oneOf.length < 2) return;
  const nulls = arms.filter((arm) => valueIn(arm, 'type') === 'null');
  const tagged: Node = nulls.length > 0 ? { ...schema, entries: new Map() } : schema;
  tagged.entries.delete('anyOf');
  put(tagged, 'oneOf', oneOf);
  if (tagged !== schema) put(schema, 'anyOf', [tagged, ...nulls]);
}

/** The keywords of a `Field` call, with the deprecated free ones as `json_schema_extra`. */
export function settingsOf(field: Instance): Map<string, Entry> {
  const settings = new Map([...field.keywords].filter(([key]) => FIELD_KEYWORDS.has(key)));
  const [first] = field.positional;
  if (first !== undefined) settings.set('default', { value: first, span: field.span });
  if (nameOf(settings.get('default')?.value) === 'builtins.Ellipsis') settings.delete('default');

  const entries = new Map<Value, Entry>(
    [...field.keywords].filter(([key]) => !FIELD_KEYWORDS.has(key)),
  );
  if (entries.size > 0 && !settings.has('json_schema_extra')) {
    const value: Value = { kind: 'dict', span: field.span, born: 0, entries };
    settings.set('json_schema_extra', { value, span: field.span });
  }
  return settings;
}

/** Adds what a `Field` says beside the type, and gives the keys that its extra set. */
export function describe(
  generator: Generator,
  schema: Node,
  settings: ReadonlyMap<Value, Entry>,
): Value[] {
  const { machine } = generator;
  for (const key of ['title', 'description']) {
    const entry = settings.get(key);
    if (typeof entry?.value === 'string') schema.entries.set(key, entry);
  }
  const { value = null, span = schema.span } = settings.get('json_schema_extra') ?? {};
  if (value === null) return [];
  const before = new Map(schema.entries);
  const extra = copy(machine, opened(value), LIMITS.nesting);
  if (is(extra, 'dict')) {
    for (const [key, entry] of extra.entries) schema.entries.set(key, entry);
    if (extra.open) schema.open ??= extra.open;
  } else if (is(extra, 'function') || is(extra, 'object') || is(extra, 'native')) {
    const result = machine.call(extra, given(span, schema, unknown(span, 'code')));
    if (is(result, 'unknown') && result.from === 'code') schema.open ??= result;
  } else schema.open ??= derived(extra, span);
  return [...schema.entries]
    .filter(([key, entry]) => before.get(key) !== entry)
    .map(([key]) => key);
}
