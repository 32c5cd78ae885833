import { LIMITS } from '../limits.js';
import { setAttribute } from './attributes.js';
import { copy, iterate, listOf, updateFrom } from './containers.js';
import { newDict, newList, type Machine } from './machine.js';
import { joinText } from './methods.js';
import { truth } from './operators.js';
import {
  derived,
  given,
  is,
  isCompound,
  native,
  plain,
  unknown,
  type Arguments,
  type Value,
} from './values.js';

/** The functions of Python and its standard library that matter. Undefined for any other. */
export function callBuiltin(machine: Machine, name: string, call: Arguments): Value | undefined {
  const { span, positional } = call;
  const [first = null, second = null, third] = positional;
  const tuple = (...items: Value[]): Value => newList(machine, span, items);
  const mapped = (each: (item: Value, index: number) => Value, source: Value): Value => {
    const list = listOf(machine, span, [source]);
    return is(list, 'list') ? { ...list, items: list.items.map(each) } : list;
  };

  switch (name.replace(/^builtins\./, '')) {
    case 'dict':
    case 'collections.OrderedDict':
    case 'types.MappingProxyType':
    case 'pydantic.ConfigDict':
      return updateFrom(machine, newDict(machine, span), call);
    case 'list':
    case 'tuple':
    case 'set':
    case 'frozenset':
    case 'sorted':
      return listOf(machine, span, positional.slice(0, 1));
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
    case 'range':
      if (positional.length > 1 || typeof first !== 'bigint' || first > 10_000n) return undefined;
      if (!machine.afford(Math.max(0, Number(first)))) return undefined;
      return tuple(...Array.from({ length: Number(first) }, (_, index) => BigInt(index)));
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
      return joinText(machine, [first], span);
    case 'isinstance':
      return isInstance(first, second) ?? unknown(span, 'data');
    case 'callable':
      return is(first, 'function') || is(first, 'class') || (isCompound(first) && undefined);
    case 'getattr': {
      if (typeof second !== 'string') return { ...derived(second, span), ...dynamic(second) };
      const found = machine.attribute(first, second, span);
      return is(found, 'unknown') && is(first, 'function') && third !== undefined ? third : found;
    }
    case 'setattr':
      if (typeof second === 'string') setAttribute(machine, first, second, third ?? null);
      return null;
    case 'type':
      return is(first, 'object') ? first.of : unknown(span, 'code');
    case 'eval':
    case 'globals':
    case 'locals':
    case 'vars':
    case 'importlib.import_module':
    case 'json.load':
    case 'json.loads':
    case 'yaml.safe_load':
      return unknown(span, 'code');
    case 'staticmethod':
    case 'classmethod':
    case 'property':
    case 'functools.cached_property': {
      const binding = name.endsWith('property') ? 'property' : name.slice('builtins.'.length);
      return is(first, 'function') ? { ...first, binding: binding as 'property' } : undefined;
    }
    case 'copy.copy':
      return copy(machine, first, 1);
    case 'copy.deepcopy':
      return copy(machine, first, LIMITS.nesting);
    case 'typing.cast':
      return second;
    case 'functools.cache':
    case 'functools.lru_cache':
      return is(first, 'function') ? first : undefined;
    case 'functools.wraps':
      return native(span, ({ positional: [wrapper = null] }) => wrap(wrapper, first));
    case 'functools.update_wrapper':
      return wrap(first, second);
    case 'functools.partial':
      return partial(machine, first, { ...call, positional: positional.slice(1) });
    default:
      return undefined;
  }
}

/** An attribute whose name is computed could be anything, unless an unseen caller chose it. */
function dynamic(name: Value): { from: 'code' } | undefined {
  return is(name, 'unknown') && name.from === 'argument' ? undefined : { from: 'code' };
}

function wrap(wrapper: Value, wrapped: Value): Value {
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

const PYTHON_TYPES: Readonly<Record<string, RegExp>> = {
  string: /\.str$/,
  bigint: /\.int$/,
  number: /\.float$/,
  boolean: /\.(bool|int)$/,
  dict: /\.(dict|(Mutable)?Mapping)$/,
  list: /\.(list|tuple|set|Sequence)$/,
  class: /\.type$/,
};

function isInstance(subject: Value, type: Value): boolean | undefined {
  const options = is(type, 'list') ? type.items : is(type, 'generic') ? type.parameters : undefined;
  if (options) {
    const answers = options.map((option) =>
      is(option, 'list') ? undefined : isInstance(subject, option),
    );
    return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
  }
  if (is(subject, 'object')) {
    return is(type, 'class') ? subject.of.lineage.includes(type) : undefined;
  }
  const value = plain(subject);
  const pattern = PYTHON_TYPES[isCompound(value) ? value.kind : typeof value];
  if (!is(type, 'external') || (!pattern && value !== null)) return undefined;
  return pattern?.test(type.name) ?? false;
}
