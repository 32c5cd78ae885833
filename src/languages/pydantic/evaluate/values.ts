import type {
  ClassDefinition,
  Constant,
  Declaration,
  Expression,
  FunctionDefinition,
  Span,
  Statement,
} from '../python/ast.js';
import { isKnownLibrary } from '../python/libraries.js';

/** What an expression is known to be, without running the program. */
export type Value = Constant | Compound;

export type Compound =
  | Unknown
  | List
  | Dict
  | External
  | Instance
  | Generic
  | Class
  | Member
  | Alias
  | UserObject
  | UserFunction
  | Native
  | Module;

export type ValueOf<Kind extends Compound['kind']> = Extract<Compound, { kind: Kind }>;

export interface Unknown {
  readonly kind: 'unknown';
  readonly span: Span;
  /**
   * `data` is a plain value that is only known at run time, and `file` is data that may be a schema.
   * `argument` comes from a caller that was not seen. `code` can be anything, such as a `Field`.
   */
  readonly from: 'data' | 'file' | 'argument' | 'code';
  /** Completes "it …". */
  readonly why?: string;
  /** The values that it is one of, where only the choice is not known. */
  readonly options?: readonly Value[];
}

interface Container {
  readonly span: Span;
  /** On the machine's clock. */
  readonly born: number;
  /** Why the contents may differ from the known ones. */
  open?: Unknown;
  /** The display that made it, with the value of each item or pair. */
  readonly written?: {
    readonly expression: Expression;
    readonly parts: readonly Value[];
    readonly keys?: readonly Value[];
  };
}

/** Also a tuple or a set. */
export interface List extends Container {
  readonly kind: 'list';
  readonly items: Value[];
  /** Its members are known, and their order is not. */
  isShuffled?: boolean;
  /** The names of a named tuple's items. */
  readonly fields?: readonly string[];
}

export interface Entry {
  readonly value: Value;
  readonly span: Span;
}

export interface Dict extends Container {
  readonly kind: 'dict';
  readonly entries: Map<Value, Entry>;
  /** What a `defaultdict` calls for a missing key. */
  readonly factory?: Value;
}

/** A name from outside the project, such as `pydantic.Field`. */
export interface External {
  readonly kind: 'external';
  readonly name: string;
  readonly span: Span;
  /** The object that it is an attribute of. */
  readonly owner?: Value;
  /** What it is in the source of an installed package, which is only read when that matters. */
  readonly installed?: (() => Value) | undefined;
}

export interface Arguments {
  readonly positional: readonly Value[];
  readonly keywords: ReadonlyMap<string, Entry>;
  /** A spread that could not be read. */
  readonly open?: Unknown | undefined;
  readonly span: Span;
  /** Absent where the call is implied, as a decorator's is. */
  readonly written?: Expression;
  readonly scope?: Scope;
}

/** The result of calling an `External`. It keeps the call, for whoever knows what it means. */
export interface Instance extends Arguments {
  readonly kind: 'instance';
  readonly callee: External;
  readonly installed?: (() => Value) | undefined;
}

/** `origin[parameters]`. `A | B` is `typing.Union[A, B]`. */
export interface Generic {
  readonly kind: 'generic';
  readonly origin: Value;
  readonly parameters: readonly Value[];
  /** Where quoted parameters are looked up. */
  readonly scope: Scope;
  readonly span: Span;
  readonly written?: Expression;
}

/** An annotated name of a class, or a parameter. */
export interface Slot {
  readonly name: string;
  readonly span: Span;
  readonly scope: Scope;
  /** Absent for a field that `create_model` made. */
  readonly declaration?: Declaration;
  readonly type: (() => Value) | undefined;
  readonly value: (() => Value) | undefined;
}

export interface Class {
  readonly kind: 'class';
  readonly name: string;
  readonly span: Span;
  readonly definition?: ClassDefinition;
  readonly bases: readonly Value[];
  readonly keywords: ReadonlyMap<string, Entry>;
  /** The class and its ancestors in the project, in the order that attributes are looked up. */
  readonly lineage: Class[];
  readonly scope: Scope;
  readonly slots: Map<string, Slot>;
  /** The decorators from outside the project, and those that could not be followed. */
  readonly decorators: Value[];
  readonly typeParameters: readonly Value[];
}

/** A member of an enum. */
export interface Member {
  readonly kind: 'member';
  /** Whether it prints as its value, as a member of a `StrEnum` does. */
  readonly isText: boolean;
  readonly of: Class;
  readonly name: string;
  readonly value: Value;
  readonly span: Span;
}

/** `type Name[T] = value`, which Pydantic makes a definition of. */
export interface Alias {
  readonly kind: 'alias';
  readonly name: string;
  readonly span: Span;
  readonly scope: Scope;
  readonly typeParameters: readonly Value[];
  readonly value: () => Value;
}

export interface UserObject {
  readonly kind: 'object';
  readonly of: Class;
  readonly scope: Scope;
  readonly span: Span;
  /** What it holds, if its class derives from `dict`, `list` or a named tuple. */
  contents?: Dict | List | undefined;
  /** What the constructor of a base class from outside the project was given. */
  inherited?: Arguments;
}

export interface UserFunction {
  readonly kind: 'function';
  readonly definition: FunctionDefinition;
  readonly span: Span;
  readonly scope: Scope;
  readonly slots: readonly Slot[];
  readonly returns: (() => Value) | undefined;
  readonly attributes: Map<string, Value>;
  /** The class whose body defines it. */
  readonly owner: Class | undefined;
  readonly binding?: 'staticmethod' | 'classmethod' | 'property';
  /** It is a context manager, so a call stands for what it yields. */
  readonly isManager?: boolean;
  /** Arguments that are already given: a method's receiver, or those of `functools.partial`. */
  readonly bound?: Arguments;
}

/** A function that the reader implements. */
export interface Native {
  readonly kind: 'native';
  readonly span: Span;
  readonly call: (call: Arguments) => Value;
  readonly attribute?: (name: string) => Value | undefined;
}

export interface Module {
  readonly kind: 'module';
  /** Its path with no extension. */
  readonly path: string;
  readonly span: Span;
}

export interface Binding {
  readonly time: number;
  readonly get: () => Value;
  readonly previous: Binding | undefined;
}

export interface Scope {
  readonly names: Map<string, Binding>;
  readonly parent: Scope | undefined;
  /** On the machine's clock. */
  readonly born: number;
  /** Makes it a view of how the names stood then, for what Python would have evaluated then. */
  readonly asOf?: number;
  /** The modules that `from … import *` named. */
  readonly wildcards: { readonly module: Value; readonly time: number }[];
  /** The names that an import binds. */
  readonly imported: Set<string>;
  /** Names declared `global` or `nonlocal`. */
  readonly outer: Set<string>;
  /** The class whose body this is. */
  readonly defines?: () => Class;
  /** The function that this is a call of. */
  readonly running?: UserFunction;
  /** What that call has yielded. */
  readonly yielded?: List;
  /** The statements of the module that this is. */
  readonly body?: readonly Statement[];
}

export function is<Kind extends Compound['kind']>(
  value: Value | undefined,
  kind: Kind,
): value is ValueOf<Kind> {
  return isCompound(value) && value.kind === kind;
}

export function isCompound(value: Value | undefined): value is Compound {
  return typeof value === 'object' && value !== null;
}

export function unknown(span: Span, from: Unknown['from'], why?: string): Unknown {
  return why ? { kind: 'unknown', span, from, why } : { kind: 'unknown', span, from };
}

/** What a value may be: its options, or else itself. */
export function optionsOf(value: Value): readonly Value[] {
  return (is(value, 'unknown') && value.options) || [value];
}

/** The innermost function behind `functools.wraps`. */
export function unwrapped(callable: UserFunction): Value {
  const { attributes } = callable;
  return attributes.has('__wrapped__') ? attributes.get('__wrapped__')! : callable;
}

export function contentsOf(value: Value): Value {
  return (is(value, 'object') && value.contents) || value;
}

export function external(name: string, span: Span): External {
  return { kind: 'external', name, span };
}

/** Whether nothing is known of what the value holds or does. */
export function isOpaque(value: Value | undefined): value is Unknown | Instance | External {
  return is(value, 'unknown') || is(value, 'instance') || is(value, 'external');
}

/** Whether the value comes from code that the reader has not seen. */
export function isForeign(value: Value | undefined): boolean {
  if (is(value, 'instance')) return isForeign(value.callee);
  if (is(value, 'external')) return !value.installed && !isKnownLibrary(packageOf(value));
  return is(value, 'unknown') && value.from === 'code';
}

export function packageOf({ name }: External): string {
  return /^[^.(]*/.exec(name)![0];
}

/** The name of an external, or of the one that an instance or a generic was made from. */
export function nameOf(value: Value | undefined): string {
  if (is(value, 'instance')) return value.callee.name;
  if (is(value, 'generic')) return nameOf(value.origin);
  return is(value, 'external') ? value.name : '';
}

/** What is left of knowledge about something that is computed from `value`. */
export function derived(value: Value | undefined, span: Span): Unknown {
  if (is(value, 'unknown')) return value;
  if (!isForeign(value)) return unknown(span, 'data');
  const source = is(value, 'instance') ? value.callee : (value as External);
  return unknown(
    span,
    'code',
    `comes from ${packageOf(source)}, which is neither in the project nor installed`,
  );
}

/** The value itself, or what an installed package's source says that it is. */
export function opened(value: Value): Value {
  if (is(value, 'generic')) {
    const origin = opened(value.origin);
    return origin === value.origin ? value : { ...value, origin };
  }
  const inside = (is(value, 'external') || is(value, 'instance')) && value.installed;
  return inside ? opened(inside()) : value;
}

/** An enum member stands for its value wherever data is wanted. */
export function plain(value: Value): Value {
  return is(value, 'member') ? value.value : value;
}

export function argument(call: Arguments, index: number, keyword?: string): Value | undefined {
  const named = keyword === undefined ? undefined : call.keywords.get(keyword);
  return named ? named.value : call.positional[index];
}

export function valuesOf({ positional, keywords }: Arguments): Value[] {
  return [...positional, ...[...keywords.values()].map(({ value }) => value)];
}

export function given(span: Span, ...positional: Value[]): Arguments {
  return { positional, keywords: new Map(), span };
}

export function native(span: Span, call: Native['call']): Native {
  return { kind: 'native', span, call };
}

/** An object of the standard library, of which the reader implements some attributes. */
export function record(span: Span, attribute: (name: string) => Value | undefined): Native {
  return { ...native(span, () => unknown(span, 'code')), attribute };
}

export function valueIn(dict: Value | undefined, key: string): Value | undefined {
  return is(dict, 'dict') ? dict.entries.get(key)?.value : undefined;
}

export function itemsOf(list: Value | undefined): readonly Value[] {
  return is(list, 'list') ? list.items : [];
}
