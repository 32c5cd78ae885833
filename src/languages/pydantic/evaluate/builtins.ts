import { LIMITS } from '../limits.js';
import { copy, doubtAboutMembers, iterate, listOf, updateFrom } from './containers.js';
import { newClass } from './definitions.js';
import { isPath, pathOf } from './files.js';
import { newDict, newList, type Machine } from './machine.js';
import { joinText } from './methods.js';
import { truth } from './operators.js';
import { bind } from './scope.js';
import {
  derived,
  external,
  given,
  is,
  itemsOf,
  native,
  unknown,
  type Arguments,
  type Class,
  type Value,
} from './values.js';

/** The functions of Python and its standard library that matter. Undefined for any other. */
export function callBuiltin(machine: Machine, name: string, call: Arguments): Value | undefined {
  const { span, positional } = call;
  const [first = null, second = null, third] = positional;
  const tuple = (...items: Value[]): Value => newList(machine, span, items);
  const mapped = (each: (item: Value, index: number) => Value, source: Value): Value => {
    const list = listOf(machine, span, [source]);
    return { ...list, items: list.items.map(each) };
  };

  switch (name.replace(/^builtins\./, '')) {
    case 'dict':
    case 'collections.OrderedDict':
    case 'types.MappingProxyType':
    case 'pydantic.ConfigDict':
      return updateFrom(machine, newDict(machine, span), call);
    case 'dict.fromkeys': {
      const pairs = mapped((key) => tuple(key, second), first);
      return updateFrom(machine, newDict(machine, span), given(span, pairs));
    }
    case 'collections.defaultdict':
      return { ...newDict(machine, span), factory: first };
    case 'collections.deque':
    case 'iter':
    case 'list':
    case 'tuple':
    case 'set':
    case 'frozenset':
      return listOf(machine, span, positional.slice(0, 1));
    case 'sorted': {
      const list = listOf(machine, span, [first]);
      const { items } = list;
      const isPlain = call.keywords.size === 0 && items.every((item) => typeof item === 'string');
      return isPlain
        ? { ...list, items: items.toSorted(), isShuffled: false }
        : { ...list, isShuffled: true };
    }
    case 'enumerate':
      if (positional.length + call.keywords.size > 1) return undefined;
      return mapped((item, index) => tuple(BigInt(index), item), first);
    case 'zip': {
      const others = positional.slice(1).map((source) => iterate(source, span));
      const at = (index: number): Value[] =>
        others.map((items) => (index < items.length ? items[index]! : derived(items[0], span)));
      return mapped((item, index) => tuple(item, ...at(index)), first);
    }
    case 'map':
      return mapped((item) => machine.call(first, given(span, item)), second);
    case 'filter': {
      const kept = newList(machine, span, []);
      const source = listOf(machine, span, [second]);
      for (const item of itemsOf(source)) {
        const passes = truth(first === null ? item : machine.call(first, given(span, item)));
        if (passes !== false) kept.items.push(item);
        if (passes === undefined) kept.open ??= unknown(span, 'data');
      }
      return source.open ? { ...kept, open: source.open } : kept;
    }
    case 'reversed': {
      const list = listOf(machine, span, [first]);
      return { ...list, items: list.items.toReversed() };
    }
    case 'itertools.chain':
      return listOf(machine, span, positional);
    case 'itertools.chain.from_iterable':
      return listOf(machine, span, iterate(first, span));
    case 'range': {
      const [start, end] = positional.length === 1 ? [0n, first] : [first, second];
      if (third !== undefined || typeof start !== 'bigint' || typeof end !== 'bigint')
        return undefined;
      const length = Math.max(0, Number(end - start));
      if (length > 10_000 || !machine.afford(length)) return undefined;
      return tuple(...Array.from({ length }, (_, index) => start + BigInt(index)));
    }
    case 'len':
      if ((!is(first, 'list') && !is(first, 'dict')) || first.open) return undefined;
      return BigInt(is(first, 'list') ? first.items.length : first.entries.size);
    case 'any':
    case 'all': {
      if (!is(first, 'list') || first.open) return undefined;
      const decisive = name.endsWith('any');
      const answers = first.items.map(truth);
      if (answers.includes(decisive)) return decisive;
      return answers.includes(undefined) ? undefined : !decisive;
    }
    case 'str':
      return (isPath(first) && pathOf(machine, first)) || joinText(machine, [first], span);
    case 'eval':
    case 'locals':
      return unknown(span, 'code');
    case 'staticmethod':
    case 'classmethod':
    case 'property':
    case 'functools.cached_property': {
      const binding = name.endsWith('property') ? 'property' : name.slice('builtins.'.length);
      return is(first, 'function') ? { ...first, binding: binding as 'property' } : undefined;
    }
    case 'contextlib.contextmanager':
    case 'contextlib.asynccontextmanager':
      return is(first, 'function') ? { ...first, isManager: true } : undefined;
    case 'copy.copy':
      return copy(machine, first, 1);
    case 'copy.deepcopy':
      return copy(machine, first, LIMITS.nesting);
    case 'typing.cast':
      return second;
    case 'functools.reduce': {
      const items = [...positional.slice(2), ...iterate(second, span)];
      if (items.length === 0 || doubtAboutMembers(second, items)) return undefined;
      return items.reduce((sum, item) => machine.call(first, given(span, sum, item)));
    }
    case 'types.SimpleNamespace':
      return call.open
        ? undefined
        : machine.call(plainClass(machine, call, [], [...call.keywords.keys()]), call);
    case 'collections.namedtuple': {
      const names = typeof second === 'string' ? second.match(/\w+/g) : itemsOf(second);
      if (!names?.length || !names.every((each) => typeof each === 'string')) return undefined;
      return plainClass(machine, call, [external('typing.NamedTuple', span)], names);
    }
    case 'functools.cache':
    case 'functools.lru_cache':
      return is(first, 'function') ? first : undefined;
    case 'functools.wraps':
      return native(span, ({ positional: [wrapper = null] }) => wrap(machine, wrapper, first));
    case 'functools.update_wrapper':
      return wrap(machine, first, second);
    case 'functools.partial':
      return partial(machine, first, { ...call, positional: positional.slice(1) });
    default:
      return undefined;
  }
}

/** A class whose objects keep what they are given under these names. */
function plainClass(
  machine: Machine,
  call: Arguments,
  bases: Value[],
  names: readonly string[],
): Class {
  const {
    span,
    positional: [name],
  } = call;
  const head = {
    name: typeof name === 'string' ? name : 'Namespace',
    span,
    bases,
    keywords: new Map(),
  };
  const made = newClass(machine, head, undefined);
  for (const each of names)
    made.slots.set(each, {
      name: each,
      span,
      scope: made.scope,
      type: undefined,
      value: undefined,
    });
  return made;
}

function wrap(machine: Machine, wrapper: Value, wrapped: Value): Value {
  if (is(wrapper, 'object')) bind(machine, wrapper.scope, '__wrapped__', () => wrapped);
  if (!is(wrapper, 'function')) return wrapper;
  const { attributes } = wrapper;
  if (is(wrapped, 'function')) {
    attributes.set('__name__', wrapped.definition.name);
    for (const [name, value] of wrapped.attributes) attributes.set(name, value);
  }
  // Only the innermost function matters, since that is where the signature is read.
  const inner = is(wrapped, 'function') && !wrapped.bound && wrapped.attributes.get('__wrapped__');
  attributes.set('__wrapped__', inner || wrapped);
  return wrapper;
}

function partial(machine: Machine, callee: Value, fixed: Arguments): Value {
  const before = (call: Arguments, rest: Arguments): Arguments => ({
    span: rest.span,
    positional: [...call.positional, ...rest.positional],
    keywords: new Map([...call.keywords, ...rest.keywords]),
    open: call.open ?? rest.open,
  });
  if (!is(callee, 'function')) {
    return native(fixed.span, (rest) => machine.call(callee, before(fixed, rest)));
  }
  const bound = callee.bound ? before(callee.bound, fixed) : fixed;
  return { ...callee, bound, attributes: new Map(callee.attributes) };
}
