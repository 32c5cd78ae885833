import { append } from '../../../collections.js';
import {
  defOf,
  edgesOf,
  factsOf,
  hasAnnotation,
  kindOf,
  metaOf,
  type Edge,
  type Zod,
} from '../builders/model.js';
import { isPrimitive } from '../evaluate/values.js';
import { isReference } from '../syntax.js';
import { allowAbsence, withMeta, type Writer } from './calls.js';
import type { Change } from './changes.js';
import type { Placement } from './options.js';
import { IDENTIFIER, styleOf, type Style } from './style.js';
import { needsCast } from './typing.js';
import {
  chainFrom,
  isRecursive,
  isRequiring,
  namedIn,
  routeTo,
  type Stop,
  type Use,
} from './uses.js';

interface Request {
  readonly change: Change;
  readonly use: Use;
}

/** Stands for the text of the edited expression, so that it is kept in place and not written anew. */
export const SELF = '\0';

/**
 * A plain chain of calls; a callback of `apply`, which names an expression that is needed twice; or
 * a cast, which gives back the members that a declared type hides.
 */
export type Way = 'plain' | 'apply' | 'cast';

/** How an expression can be made to give a changed schema, without running any of it twice. */
export function wayToDerive(placement: Placement): Way | undefined {
  const { change, stop, use } = placement;
  if (stop.attachment) return 'plain';
  const writer: Writer = {
    style: styleOf(stop.node.getSourceFile()),
    z: () => 'z',
    membersOf: () => [],
    gaining: new Set(),
    dot: '.',
  };
  const text = derive(writer, SELF, stop.value, stop.at, [{ change, use }]);
  if (text === undefined) return undefined;
  if (!needsCast(placement)) return wayToWrite(text, stop);
  const hasMembers = stop.key !== undefined || kindOf(stop.value) === 'object';
  const isClassic = factsOf(stop.value).library.style === 'classic';
  return hasMembers && isClassic && isReference(stop.node) ? 'cast' : undefined;
}

export function wayToWrite(text: string, { node, key, value }: Stop): Way | undefined {
  if (isReference(node)) return 'plain';
  if (key !== undefined) return undefined;
  return text.split(SELF).length === 2 ? 'plain' : 'apply' in value ? 'apply' : undefined;
}

export function access(style: Style, owner: string, key: string): string {
  return IDENTIFIER.test(key) ? `${owner}.${key}` : `${owner}[${style.scalar(key)}]`;
}

/**
 * An expression for `value`, which `source` gives, with changes made to it and to schemas below it.
 * The original stays as it is for its other users. Undefined if that cannot be written.
 */
export function derive(
  writer: Writer,
  source: string,
  value: Zod,
  at: Use,
  requests: readonly Request[],
): string | undefined {
  const byChild = new Map<Use, Request[]>();
  const own: Change[] = [];
  for (const request of requests) {
    const route = routeTo(request.use);
    const next = route.includes(at) ? route[route.indexOf(at) + 1] : undefined;
    if (next) append(byChild, next, request);
    else own.push(request.change);
  }

  const isDetached = own.some(
    ({ kind }) => kind === 'detach' || (kind === 'erase' && namedIn(value).some(hasAnnotation)),
  );
  // A copy of a recursive schema still leads to the original, and so to its annotation.
  const erasesBelow = [...byChild.values()].flat().some(({ change }) => change.kind === 'erase');
  if (erasesBelow && kindOf(value) === 'object' && isRecursive(value)) return undefined;

  let text: string | undefined = source;
  if (byChild.size > 0) text = rebuild(writer, source, value, byChild);
  else if (isDetached) text = `${source}.clone(${source}.def)`;
  if (text === undefined) return undefined;

  const isCopy = text !== source;
  // zod/mini keeps an id in a check, which every copy runs again, and old versions throw on that.
  const { library } = factsOf(value);
  if (
    isCopy &&
    library.style === 'mini' &&
    /^4\.[0-2]\./.test(library.version) &&
    namedIn(value).length > 0
  )
    return undefined;
  const members = own.flatMap((change) => writer.membersOf(change));
  // Restated properties would replace an object's own. Beside a reference to it, they add to them.
  if (own.some(({ kind }) => kind === 'restate') && kindOf(value) === 'object') {
    return withMeta(writer, `${writer.z()}.lazy(() => ${text})`, value, members);
  }
  // Another tool's edit can also annotate a leaf that has only an id so far.
  const mayGainMeta =
    (writer.gaining.has(value) && members.length === 0) ||
    (isDetached && kindOf(value) !== 'object');
  const hasMeta = Object.keys(metaOf(value)).some(
    (key) => key !== 'id' || library.style === 'mini',
  );
  const inherits = isCopy && (hasMeta || mayGainMeta);
  text = withMeta(writer, text, value, members, inherits ? source : undefined);
  const absent = own.find((change) => change.kind === 'absent');
  if (!absent) return text;
  text = allowAbsence(writer, text, value, absent.method);
  // A conversion of the output side lists an argument with a default as required.
  const isListed = absent.use.root.input?.conversion?.isOutput && absent.method !== 'optional';
  return isListed ? allowAbsence(writer, text, value, 'optional') : text;
}

/** A copy of a schema with some of its children derived. It has none of the original's metadata. */
function rebuild(
  writer: Writer,
  source: string,
  value: Zod,
  byChild: ReadonlyMap<Use, readonly Request[]>,
): string | undefined {
  const { style } = writer;
  const { library, made } = factsOf(value);
  const inner: Writer = { ...writer, dot: '.' };
  const kind = kindOf(value);
  const hasChecks = Boolean((defOf(value).checks as unknown[] | undefined)?.length);

  const texts = (
    expression: (edge: Edge) => string,
    isCloned = false,
  ): Map<Edge, string> | undefined => {
    const derived = new Map<Edge, string>();
    for (const [use, below] of byChild) {
      // `value` can be the base of the use's parent, and lack a wrapper that `partial` adds later.
      const edge = edgesOf(value).find(
        ({ field, key }) => field === use.edge!.field && key === use.edge!.key,
      );
      const at = chainFrom(use).find(({ schema }) => schema === edge?.child);
      const text = edge && at && derive(inner, expression(edge), edge.child, at, below);
      const addsDefault = below.some(({ change }) => change.kind === 'absent');
      if (!text || (addsDefault && at !== use && isRequiring(use))) return undefined;
      // A clone takes only parts of its original's classes, and a default or a lazy is another class.
      const isWrapped =
        addsDefault || below.some(({ change }) => change.kind === 'restate' && change.isReference);
      derived.set(edge, isWrapped && isCloned && style.hasTypes ? `${text} as never` : text);
    }
    return derived;
  };
  const members = (derived: ReadonlyMap<Edge, string>): string[] =>
    [...derived].map(([{ key }, text]) => `${style.key(key!)}: ${text}`);
  const edges = [...byChild.keys()].map(({ edge }) => edge!);

  if (kind === 'object' && edges.every(({ field }) => field === 'shape')) {
    const derived = texts(({ key }) => access(style, `${source}.shape`, key!), hasChecks);
    if (!derived) return undefined;
    const shape = style.object(members(derived));
    if (!hasChecks)
      return library.style === 'mini'
        ? `${writer.z()}.extend(${source}, ${shape})`
        : `${source}.extend(${shape})`;
    return `${source}.clone(${style.object([`...${source}.def`, `shape: ${style.object([`...${source}.shape`, ...members(derived)])}`])})`;
  }

  const [fallback] = made?.name === kind ? made.call.args : [];
  const isRewrapped =
    ['optional', 'nullable', 'readonly', 'lazy'].includes(kind) ||
    (kind === 'default' && fallback !== undefined && isPrimitive(fallback));
  if (isRewrapped && !hasChecks && library.style !== 'mini') {
    const [text] =
      texts(
        () => `${source}.${kind === 'lazy' && library.style === 'v3' ? 'schema' : 'unwrap()'}`,
      )?.values() ?? [];
    if (kind === 'lazy') return text && `${writer.z()}.lazy(() => ${text})`;
    return text && `${text}.${kind}(${kind === 'default' ? style.scalar(fallback as string) : ''})`;
  }

  // A clone has the static type of its original, and a spread would fix a default that is computed.
  const isClonable =
    library.style !== 'v3' && !['lazy', 'default', 'prefault', 'object'].includes(kind);
  if (!isClonable) return undefined;
  const expression = ({ field, key }: Edge): string =>
    `${source}.def.${field}${key === undefined ? '' : `[${key}]`}`;
  const derived = texts(expression, true);
  if (!derived) return undefined;
  const fields = [...new Set(edges.map(({ field }) => field))].map((field) => {
    const all = edgesOf(value).filter((edge) => edge.field === field);
    const items = all.map((edge) => derived.get(edge) ?? expression(edge)).join(', ');
    return `${field}: ${all[0]!.key === undefined ? items : `[${items}]`}`;
  });
  return `${source}.clone(${style.object([`...${source}.def`, ...fields])})`;
}
