import { ANNOTATION } from '../../../analyze/schema.js';
import type { Escape } from '../evaluate/machine.js';
import { is, isCompound, isForeign, nameOf, type Value } from '../evaluate/values.js';
import { copiesKey } from './keys.js';

/**
 * Where some values went. `known` is a library that neither changes nor registers what it gets, and
 * `route` is one that serves it over HTTP. `foreign` is a package that is not there, and `unseen`
 * an object of which nothing is known. `stored` means that they became a part of such a thing.
 */
export type Destination = 'known' | 'route' | 'foreign' | 'unseen' | 'stored';

/** A model that is given to one of these describes an answer, from the user or from a model. */
const ASKS_FOR_DATA = /^(elicit\w*|sample\w*|parse|with_structured_output)$/;
const SCHEMA_PART = /schema|parameters|annotation|metadata|properties/i;

/** The functions that call the function they are given with the arguments that follow it. */
const PASSES_ON =
  /^(to_thread|submit|call_(soon\w*|later|at)|run_in_executor|run_sync|start_soon|add_task|register|callback)$/;

export function passesOn({ key }: Escape): boolean {
  return typeof key === 'string' && PASSES_ON.test(key);
}

/** Whether a method of this name makes its arguments a part of its object, or of a copy. */
export function mutates(method: Value): boolean {
  return (
    typeof method === 'string' &&
    /^(update|setdefault|append|extend|insert|model_copy|replace|__setitem__|setitem)$/.test(method)
  );
}

export function destinationOf({ kind, into, key }: Escape): Destination {
  if (kind === 'limit') return 'foreign';
  const isLibrary = is(into, 'external') || is(into, 'instance');
  if (kind === 'store') {
    if (!isCompound(into)) return 'known';
    const isAside =
      isLibrary && !isForeign(into) && !(typeof key === 'string' && SCHEMA_PART.test(key));
    return isAside ? 'known' : 'stored';
  }
  // A new signature is followed to the function that gets it.
  if (mutates(key) && !nameOf(into).startsWith('inspect.')) return 'stored';
  if (typeof key === 'string' && ASKS_FOR_DATA.test(key)) return 'known';
  if (!isLibrary) return 'unseen';
  if (isForeign(into)) return 'foreign';
  return /^(fastapi|starlette)\./.test(nameOf(into)) ? 'route' : 'known';
}

/** `thing[KEY] = …`, `thing.setdefault(KEY, …)` or `foreign.put(thing, KEY, "Name")`. */
export function writesKey(escape: Escape): boolean {
  const { kind, into, key, values } = escape;
  if (kind === 'store') return key === ANNOTATION && isCompound(into) && !copiesKey(escape.span);
  const at = values.indexOf(ANNOTATION);
  if (at < 0 || at === values.length - 1) return false;
  return (
    mutates(key) || (destinationOf(escape) === 'foreign' && typeof values[at + 1] === 'string')
  );
}

/** Whether a store gives a schema a form that cannot carry a header. */
export function breaksSchema({ kind, key, values }: Escape): boolean {
  const [value] = values;
  const breaks = (keyword: Value, stated: Value | undefined): boolean =>
    keyword === 'type'
      ? is(stated, 'list') || stated === 'number'
      : typeof keyword === 'string' && /^(anyOf|oneOf|allOf|\$ref|annotation)$/.test(keyword);
  if (kind === 'store' && breaks(key, value)) return true;
  if (kind !== 'store' && !mutates(key)) return false;
  return (
    is(value, 'dict') && [...value.entries].some(([keyword, entry]) => breaks(keyword, entry.value))
  );
}
