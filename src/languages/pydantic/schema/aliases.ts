import { titleCase } from '../evaluate/methods.js';
import {
  argument,
  given,
  is,
  nameOf,
  plain,
  unknown,
  type Entry,
  type Value,
} from '../evaluate/values.js';
import type { Span } from '../python/ast.js';
import type { Generator } from './generator.js';

/** The functions of `pydantic.alias_generators`. */
export const ALIAS_GENERATORS: ReadonlyMap<string, (name: string) => string> = new Map([
  ['pydantic.alias_generators.to_pascal', toPascal],
  ['pydantic.alias_generators.to_camel', toCamel],
  ['pydantic.alias_generators.to_snake', toSnake],
]);

function toPascal(name: string): string {
  return titleCase(name).replace(/([\dA-Za-z])_(?=[\dA-Z])/g, '$1');
}

function toCamel(name: string): string {
  if (/^[a-z][A-Za-z\d]*$/.test(name) && !/\d[a-z]/.test(name)) return name;
  return toPascal(name).replace(/^_*[A-Z]/, (head) => head.toLowerCase());
}

function toSnake(name: string): string {
  return name
    .replace(/(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z\d])(?=[A-Z])|(?<=[a-z])(?=\d)|-/g, '_')
    .toLowerCase();
}

/** The name that callers use for a field. Anything but a string means that it is not known. */
export function propertyName(
  { machine, naming, config }: Generator,
  { name, span }: { readonly name: string; readonly span: Span },
  settings: ReadonlyMap<string, Entry>,
): Value {
  if (naming === 'name') return name;
  let generate = config.get('alias_generator')?.value ?? null;
  if (is(generate, 'instance') && nameOf(generate) === 'pydantic.AliasGenerator') {
    generate =
      argument(generate, naming === 'validation_alias' ? 1 : 2, naming) ??
      argument(generate, 0, 'alias') ??
      null;
  }
  const stated = settings.get(naming)?.value ?? settings.get('alias')?.value ?? null;
  const overruled = stated === null || settings.get('alias_priority')?.value === 1n;
  const alias = generate !== null && overruled ? machine.call(generate, given(span, name)) : stated;

  // Whether such an alias is advertised depends on the framework, and on Pydantic's version.
  if (alias !== null && config.get('validate_by_alias')?.value === false)
    return unknown(span, 'code');
  if (nameOf(alias) === 'pydantic.AliasPath') return name;
  if (!is(alias, 'instance') || nameOf(alias) !== 'pydantic.AliasChoices')
    return plain(alias) ?? name;
  // The first choice that is a single key.
  const keys = alias.positional.map((choice) =>
    is(choice, 'instance') && nameOf(choice) === 'pydantic.AliasPath'
      ? choice.positional
      : [choice],
  );
  return plain(keys.find((path) => path.length === 1)?.[0] ?? name);
}
