import {
  classAttribute,
  derivesFrom,
  enumMembers,
  isModel,
  outsideBases,
  slotsOf,
} from '../evaluate/classes.js';
import {
  argument,
  derived,
  external,
  is,
  isForeign,
  nameOf,
  unknown,
  type Class,
  type Entry,
  type Instance,
  type Unknown,
  type Value,
} from '../evaluate/values.js';
import { textOf } from '../python/ast.js';
import { enumeration } from './enumeration.js';
import { fieldOf, fieldSchema, objectSchema, type Field } from './fields.js';
import { unreadable, vague, type Generator } from './generator.js';
import { identityOf, inheritedVariables, parametersOf, type Hint } from './hint.js';
import { customize, describe } from './metadata.js';
import { entriesOf, put, type Node } from './node.js';

export type ClassKind = 'enum' | 'model' | 'dataclass' | 'typed-dict' | 'named-tuple' | 'other';

export function kindOf(of: Class): ClassKind {
  if (enumMembers(of)) return 'enum';
  if (isModel(of) || derivesFrom(of, /^mcp(_types|\.types)\./)) return 'model';
  if (derivesFrom(of, /^typing\.TypedDict$/)) return 'typed-dict';
  if (derivesFrom(of, /^typing\.NamedTuple$/)) return 'named-tuple';
  return of.lineage.some(isDataclass) ? 'dataclass' : 'other';
}

function isDataclass({ decorators }: Class): boolean {
  return decorators.some((decorator) => nameOf(decorator).endsWith('dataclasses.dataclass'));
}

/** `define` puts a schema among the definitions and gives a reference to it. */
export function classSchema(
  generator: Generator,
  of: Class,
  hint: Hint,
  define: (build: () => Node | undefined) => Node,
): Node {
  for (const each of of.lineage) generator.classes.add(each);
  const foreign = outsideBases(of).find((base) => is(base, 'unknown') || isForeign(base));
  if (foreign !== undefined) return unreadable(generator, derived(foreign, of.span));

  const kind = kindOf(of);
  if (kind === 'other') return customize(generator, of, vague(generator, hint.span));
  const reference = define(() => {
    const schema =
      kind === 'enum' ? enumSchema(generator, of) : structureSchema(generator, of, kind, hint);
    return schema && customize(generator, of, schema);
  });
  if (kind !== 'enum' && kind !== 'model' && configOf(of).config.size === 0) {
    // Pydantic keeps one definition, and which one depends on the order that it builds them in.
    const aliases = identityOf(generator.config.get('alias_generator')?.value ?? null);
    const first = generator.inheritedAliases.get(of) ?? aliases;
    generator.inheritedAliases.set(of, first);
    if (first !== aliases)
      reference.unnamed = unknown(hint.span, 'code', 'is used under different alias generators');
  }
  return reference;
}

function enumSchema(generator: Generator, of: Class): Node {
  const schema = enumeration(generator, enumMembers(of)!, of.span, false);
  if (derivesFrom(of, /^(builtins\.str|enum\.StrEnum)$/)) put(schema, 'type', 'string');
  return schema;
}

function structureSchema(
  generator: Generator,
  of: Class,
  kind: ClassKind,
  hint: Hint,
): Node | undefined {
  const outer = generator.config;
  const { config, doubt } = configOf(of);
  if (kind === 'model' || config.size > 0) generator.config = config;
  const fields = fieldsOf(generator, of, kind, hint);

  let schema: Node | undefined;
  if (derivesFrom(of, /^pydantic\.RootModel$/)) schema = rootSchema(generator, of, fields, hint);
  else schema = objectSchema(generator, of.span, fields);
  generator.config = outer;
  if (!schema) return undefined;

  if (kind === 'named-tuple') {
    const members = entriesOf(schema.entries.get('properties')?.value).values();
    schema.entries.clear();
    put(
      schema,
      'prefixItems',
      [...members].map(({ value }) => value),
    );
    put(schema, 'type', 'array');
  }
  const extra = config.get('extra')?.value;
  if (extra === 'forbid' || extra === 'allow')
    put(schema, 'additionalProperties', extra === 'allow');
  if (!schema.entries.has('title')) put(schema, 'title', of.name);
  if (doubt) schema.open ??= doubt;
  describe(generator, schema, config);
  return schema;
}

function rootSchema(
  generator: Generator,
  of: Class,
  fields: readonly Field[],
  hint: Hint,
): Node | undefined {
  const root = fields.find(({ slot }) => slot.name === 'root');
  if (root) return fieldSchema(generator, root).schema;
  for (const [owner, variables] of inheritedVariables(of, hint)) {
    const base = owner.bases.find((each) => nameOf(each) === 'pydantic.RootModel');
    const [type] = is(base, 'generic') ? parametersOf(base, { ...hint, variables }) : [];
    if (type) return generator.schemaOf(type);
  }
  return vague(generator, of.span);
}

function fieldsOf(generator: Generator, of: Class, kind: ClassKind, hint: Hint): Field[] {
  const variables = inheritedVariables(of, hint);
  const validators = validatorsOf(generator, of);
  const fields: Field[] = [];
  for (const [name, { slot, owner }] of slotsOf(of)) {
    if (kind === 'model' && (name.startsWith('_') || name === 'model_config')) continue;
    if (kind === 'dataclass' && !isDataclass(owner)) continue;
    const field = fieldOf(generator, slot, owner, variables.get(owner));
    const { qualifiers, value } = field.type;
    const isConstant = kind === 'model' && qualifiers.has('Final') && slot.value;
    if (qualifiers.has('ClassVar') || isConstant || nameOf(value) === 'dataclasses.KW_ONLY')
      continue;
    const partial = owner.keywords.get('total')?.value === false && !qualifiers.has('Required');
    const metadata = [
      ...field.type.metadata,
      ...validators.flatMap((each) => asMetadata(each, name)),
    ];
    fields.push({
      ...field,
      type: { ...field.type, metadata },
      ...(kind === 'typed-dict' && { assigned: undefined, ignored: field.assigned }),
      optional: partial || qualifiers.has('NotRequired'),
    });
  }
  return fields;
}

/** The calls of `@field_validator` that may change a field's schema. */
function validatorsOf({ machine }: Generator, of: Class): Instance[] {
  return of.lineage.toReversed().flatMap(({ definition, scope }) =>
    (definition?.body ?? [])
      .flatMap((statement) => (statement.kind === 'function' ? statement.decorators : []))
      .filter((decorator) => /plain|json_schema_input_type/.test(textOf(decorator)))
      .map((decorator) => machine.evaluate(decorator, scope))
      .filter((call) => is(call, 'instance'))
      .filter((call) => nameOf(call) === 'pydantic.field_validator'),
  );
}

/** The metadata that does for a field what the validator does. */
function asMetadata(validator: Instance, field: string): Instance[] {
  if (!validator.positional.some((name) => name === field || name === '*')) return [];
  const mode = argument(validator, -1, 'mode') === 'plain' ? 'Plain' : 'Before';
  const callee = external(`pydantic.${mode}Validator`, validator.span);
  return [{ ...validator, callee, positional: [] }];
}

/** Every way to configure a class, from its most distant ancestor down. */
function configOf(of: Class): { config: Map<Value, Entry>; doubt: Unknown | undefined } {
  const config = new Map<Value, Entry>();
  let doubt: Unknown | undefined;
  const add = (entries: Iterable<readonly [Value, Entry]>): void => {
    for (const [key, entry] of entries) config.set(key, entry);
  };
  for (const owner of of.lineage.toReversed()) {
    const stated = ['model_config', '__pydantic_config__', 'Config'].map((name) =>
      classAttribute([owner], name),
    );
    for (const decorator of owner.decorators) {
      if (!is(decorator, 'instance') || !nameOf(decorator).startsWith('pydantic.')) continue;
      stated.push(argument(decorator, 0, 'config'));
      if (nameOf(decorator) === 'pydantic.with_config') add(decorator.keywords);
    }
    for (const value of stated) {
      if (is(value, 'dict')) add(value.entries);
      else if (is(value, 'instance') && !isForeign(value)) add(value.keywords);
      else if (is(value, 'class')) {
        for (const { scope, span } of value.lineage.toReversed()) {
          add([...scope.names].map(([key, { get }]) => [key, { value: get(), span }]));
        }
      } else if (value !== undefined && value !== null) doubt ??= derived(value, owner.span);
      if (is(value, 'dict')) doubt ??= value.open;
    }
    if (isModel(owner)) add(owner.keywords);
  }
  return { config, doubt };
}
