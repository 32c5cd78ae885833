import type { Span } from '../python/ast.js';
import { inside, parseModuleName } from '../python/modules.js';
import { setAttribute } from './attributes.js';
import { CLASS_CELL, classAttribute, outsideBases } from './classes.js';
import { copy } from './containers.js';
import { pathOf } from './files.js';
import { newDict, newList, type Machine } from './machine.js';
import { truth } from './operators.js';
import {
  argument,
  derived,
  given,
  is,
  isCompound,
  isOpaque,
  itemsOf,
  nameOf,
  native,
  plain,
  record,
  unknown,
  unwrapped,
  valueIn,
  type Arguments,
  type Scope,
  type Value,
} from './values.js';

/** The functions with which a program looks at itself, as one that finds its tools does. */
export function callReflection(machine: Machine, name: string, call: Arguments): Value | undefined {
  const { span, positional } = call;
  const [first = null, second = null, third] = positional;
  const answer = (known: boolean | undefined): Value => known ?? unknown(span, 'data');

  switch (name.replace(/^builtins\./, '')) {
    case 'isinstance':
      return answer(anyOf(second, (type) => isInstance(first, type)));
    case 'issubclass':
      return answer(anyOf(second, (type) => isSubclass(first, type)));
    case 'callable':
      if (isOpaque(first) || is(first, 'object') || is(first, 'generic')) return answer(undefined);
      return is(first, 'function') || is(first, 'class') || is(first, 'native');
    case 'inspect.isroutine':
    case 'inspect.isfunction':
    case 'inspect.ismethod':
    case 'inspect.iscoroutinefunction':
    case 'asyncio.iscoroutinefunction':
    case 'inspect.isclass':
      return answer(isOfKind(first, name.replace(/.*\.is/, '')));
    case 'hasattr':
      return answer(typeof second === 'string' ? has(machine, first, second, span) : undefined);
    case 'getattr':
      if (typeof second !== 'string') {
        // The attribute could be anything, unless an unseen caller chose it.
        const cause = derived(second, span);
        return cause.from === 'argument' ? cause : unknown(span, 'code');
      }
      if (third !== undefined && has(machine, first, second, span) === false) return third;
      return machine.attribute(first, second, span);
    case 'setattr':
      if (typeof second === 'string') setAttribute(machine, first, second, third ?? null, span);
      return null;
    case 'type':
      return is(first, 'object') ? first.of : unknown(span, 'code');
    case 'type.__new__':
      return valueIn(positional[3], CLASS_CELL) ?? unknown(span, 'code');
    case 'dir': {
      const names = namesOf(machine, first);
      return names && newList(machine, span, names);
    }
    case 'globals':
    case 'vars': {
      const scope = first === null ? machine.load(span.source.file) : scopeOf(machine, first);
      if (!scope || (first === null && name.endsWith('vars'))) return unknown(span, 'code');
      return newDict(
        machine,
        span,
        [...scope.names].map(([key, { get }]) => [key, { value: get(), span }]),
      );
    }
    case 'typing.get_type_hints':
      if (!is(first, 'function') || argument(call, 3, 'include_extras') !== true) return undefined;
      return copy(machine, machine.attribute(unwrapped(first), '__annotations__', span), 1);
    case 'inspect.getmembers':
      return membersOf(machine, first, argument(call, 1, 'predicate') ?? null, span);
    case 'importlib.import_module':
      return importModule(machine, first, argument(call, 1, 'package'), span);
    case 'importlib.metadata.entry_points':
    case 'importlib_metadata.entry_points':
    case 'pkg_resources.iter_entry_points':
      return entryPoints(machine, argument(call, 0, 'group'), span);
    case 'pkgutil.iter_modules':
      return modulesIn(machine, first, argument(call, 1, 'prefix') ?? '', span);
    case 'pkgutil.walk_packages':
      return modulesIn(machine, first, argument(call, 1, 'prefix') ?? '', span, true);
    default:
      return undefined;
  }
}

function scopeOf(machine: Machine, value: Value): Scope | undefined {
  if (is(value, 'class') || is(value, 'object')) return value.scope;
  const file = is(value, 'module') ? machine.modules.fileOf(value.path) : undefined;
  return file === undefined ? undefined : machine.load(file);
}

/** What `dir()` gives, short of what Python and libraries add. */
export function namesOf(machine: Machine, value: Value): string[] | undefined {
  const own = scopeOf(machine, value);
  if (!own) return undefined;
  const lineage = is(value, 'object') ? value.of.lineage : is(value, 'class') ? value.lineage : [];
  const scopes = [own, ...lineage.map(({ scope }) => scope)];
  return [...new Set(scopes.flatMap(({ names }) => [...names.keys()]))].sort();
}

function membersOf(machine: Machine, value: Value, test: Value, span: Span): Value {
  const names = namesOf(machine, value);
  if (!names) return derived(value, span);
  const pairs = names.flatMap((name) => {
    const member = machine.attribute(value, name, span);
    // What a module imports from a library is never one of its tools.
    if (isOpaque(member) && !is(member, 'unknown')) return [];
    const passes = test === null || truth(machine.call(test, given(span, member))) !== false;
    return passes ? newList(machine, span, [name, member]) : [];
  });
  return newList(machine, span, pairs);
}

function has(machine: Machine, object: Value, name: string, span: Span): boolean | undefined {
  if (/^__\w+__$/.test(name))
    return is(object, 'function') && object.attributes.has(name) ? true : undefined;
  if (is(object, 'function')) return object.attributes.has(name);
  if (is(object, 'module')) return machine.exported(object, name, span) !== undefined;
  if (!is(object, 'object') && !is(object, 'class')) {
    // No constant, container or name from a library has the mark that a project's decorator sets.
    return name.startsWith('_') && !is(object, 'unknown') && !is(object, 'instance')
      ? false
      : undefined;
  }
  const of = is(object, 'class') ? object : object.of;
  if (object.scope.names.has(name) || classAttribute(of.lineage, name) !== undefined) return true;
  return outsideBases(of).every((base) => /^(abc|typing)\./.test(nameOf(base))) ? false : undefined;
}

function importModule(machine: Machine, name: Value, anchor: Value | undefined, span: Span): Value {
  if (typeof name !== 'string') return unknown(span, 'code');
  const { level, parts } = parseModuleName(name);
  if (level === 0) return machine.import({ level, parts }, [], span);
  if (typeof anchor !== 'string') return unknown(span, 'code');
  const from = anchor.split('.');
  return machine.import(
    { level: 0, parts: [...from.slice(0, from.length + 1 - level), ...parts] },
    [],
    span,
  );
}

/** The installed plugins of a group. Without one, what a group is then selected from. */
function entryPoints(machine: Machine, group: Value | undefined, span: Span): Value {
  if (group === undefined) {
    const select = native(span, (call) =>
      entryPoints(machine, argument(call, 0, 'group') ?? null, span),
    );
    return record(span, (name) => (name === 'select' || name === 'get' ? select : undefined));
  }
  if (typeof group !== 'string') return unknown(span, 'code');
  const offered = machine.modules.environmentOf(span.source.file).entryPoints();
  const points = offered
    .filter((point) => point.group === group)
    .map(({ name, module, attributes }) => {
      const load = native(span, () =>
        attributes.reduce(
          (value, attribute) => machine.attribute(value, attribute, span),
          importModule(machine, module, undefined, span),
        ),
      );
      return record(span, (member) =>
        member === 'load' ? load : member === 'name' ? name : undefined,
      );
    });
  return newList(machine, span, points);
}

/** The `(finder, name, ispkg)` of each module in the folders of a package's `__path__`. */
function modulesIn(machine: Machine, path: Value, prefix: Value, span: Span, deep = false): Value {
  const folders = itemsOf(path).flatMap((folder) => pathOf(machine, folder) ?? []);
  if (folders.length === 0 || typeof prefix !== 'string') return unknown(span, 'code');
  const describe = (folder: string, before: string): Value[] =>
    machine.modules.within(folder).flatMap((name) => {
      const module = inside(folder, [name]);
      const isPackage = machine.modules.isFolder(module);
      const items = [null, before + name, isPackage];
      const info = { ...newList(machine, span, items), fields: ['module_finder', 'name', 'ispkg'] };
      return [info, ...(deep && isPackage ? describe(module, `${before}${name}.`) : [])];
    });
  return newList(
    machine,
    span,
    folders.flatMap((folder) => describe(folder, prefix)),
  );
}

function anyOf(type: Value, test: (type: Value) => boolean | undefined): boolean | undefined {
  const options = is(type, 'list') ? type.items : is(type, 'generic') ? type.parameters : undefined;
  if (!options) return test(type);
  const answers = options.map((option) => (is(option, 'list') ? undefined : anyOf(option, test)));
  return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
}

function isOfKind(value: Value, kind: string): boolean | undefined {
  if (isOpaque(value)) return undefined;
  if (kind === 'class') return is(value, 'class');
  if (!is(value, 'function')) return false;
  const { source, keywordStart } = value.definition;
  if (kind === 'coroutinefunction') return source.text.startsWith('async', keywordStart);
  return kind === 'routine' || (kind === 'method') === (value.bound !== undefined);
}

function isSubclass(subject: Value, type: Value): boolean | undefined {
  if (!is(subject, 'class')) return undefined;
  if (is(type, 'class')) return subject.lineage.includes(type);
  return outsideBases(subject).some((base) => nameOf(base) === nameOf(type)) || undefined;
}

const PYTHON_TYPES: Readonly<Record<string, RegExp>> = {
  string: /\.str$/,
  bigint: /\.int$/,
  number: /\.float$/,
  boolean: /\.(bool|int)$/,
  dict: /\.(dict|(Mutable)?Mapping)$/,
  list: /\.(list|tuple|set|Sequence|Iterable)$/,
  class: /\.type$/,
  function: /\.(Callable|(Function|Method)Type)$/,
};

function isInstance(subject: Value, type: Value): boolean | undefined {
  if (is(subject, 'object')) return isSubclass(subject.of, type);
  if (is(type, 'class')) return isOpaque(subject) || is(subject, 'member') ? undefined : false;
  const value = plain(subject);
  const pattern = PYTHON_TYPES[isCompound(value) ? value.kind : typeof value];
  if (!is(type, 'external') || (!pattern && value !== null)) return undefined;
  return pattern?.test(type.name) ?? false;
}
