import type { Machine } from '../evaluate/machine.js';
import type { Class, Entry, Unknown, Value } from '../evaluate/values.js';
import type { Span } from '../python/ast.js';
import type { Hint } from './hint.js';
import { node, type Definitions, type Lost, type Node } from './node.js';

/** The state of making one schema, as Pydantic's `GenerateJsonSchema` would. */
export interface Generator {
  readonly machine: Machine;
  /** Undefined for a type that is left out of the schema. */
  schemaOf(hint: Hint): Node | undefined;
  readonly definitions: Definitions;
  /** The name of each definition, by the identity of its type. */
  readonly names: Map<string, string>;
  /** The classes that the schema describes. */
  readonly classes: Set<Class>;
  /** The alias generator that each class with no configuration of its own was first met under. */
  readonly inheritedAliases: Map<Class, string>;
  readonly lost: Lost[];
  /** The keyword of `Field` that names a property, unless aliases are off. */
  readonly naming: 'validation_alias' | 'serialization_alias' | 'name';
  /** The enclosing model's, which a dataclass or a TypedDict without its own takes on. */
  config: ReadonlyMap<Value, Entry>;
}

/** A schema that could be anything, annotations included. */
export function unreadable({ machine }: Generator, cause: Unknown): Node {
  return { ...node(machine, cause.span), open: cause };
}

/** A schema of unknown type that holds no annotation. */
export function vague({ machine }: Generator, span: Span): Node {
  const why = 'is a type whose schema is only known at run time';
  return { ...node(machine, span), vague: { kind: 'unknown', span, from: 'code', why } };
}
