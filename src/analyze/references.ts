import { appendPointer } from './pointer.js';
import type { Position } from './positions.js';
import { isObject, type Pointer, type Schema } from './schema.js';

const REFERENCE_KEYWORDS = ['$ref', '$dynamicRef', '$recursiveRef'] as const;

/** A URI in a schema that names another schema. */
export interface Mention {
  readonly from: Position;
  readonly keyword: (typeof REFERENCE_KEYWORDS)[number] | 'discriminator';
  /** Where the URI is written. */
  readonly pointer: Pointer;
  readonly uri: string;
}

/** The schema resources of a document, which are the root and whatever has an `$id`. */
export interface Resources {
  /** Takes in a position, after those that are around it. */
  add(position: Position): void;
  /** There is one resource, with no identifier or anchor of any kind. */
  isPlain(): boolean;
  /** The resource that a position's relative references start from. */
  of(position: Position): Position;
  /** The pointer that a URI stands for, if it names this document. It may lead nowhere. */
  resolve(from: Position, uri: string): Pointer | undefined;
}

/** Relative `$id`s need some base. Nothing is ever fetched from it. */
const DOCUMENT = 'schema://document/';

/** Whether a schema may name another, or have a name. Few do, and a look at their keys is quick. */
export function mayLink(schema: Schema): boolean {
  for (const key in schema)
    if (key[0] === '$' || key === 'id' || key === 'discriminator') return true;
  return false;
}

export function mentionsAt(from: Position): Mention[] {
  const { discriminator } = from.schema;
  const mentions: Mention[] = [];
  for (const keyword of REFERENCE_KEYWORDS) {
    const uri = from.schema[keyword];
    if (typeof uri === 'string')
      mentions.push({ from, keyword, pointer: `${from.pointer}/${keyword}`, uri });
  }
  if (isObject(discriminator) && isObject(discriminator.mapping)) {
    for (const [tag, uri] of Object.entries(discriminator.mapping)) {
      const pointer = appendPointer(`${from.pointer}/discriminator/mapping`, tag);
      if (typeof uri === 'string') mentions.push({ from, keyword: 'discriminator', pointer, uri });
    }
  }
  return mentions;
}

export function indexResources(root: Position): Resources {
  const idKeyword = idKeywordOf(root.schema);
  const owners = new Map<Position, Position>();
  const bases = new Map<Position, string>().set(root, DOCUMENT);
  const byBase = new Map<string, Position>().set(DOCUMENT, root);
  const anchors = new Map<string, Pointer>();
  let isPlain = true;
  const of = (position: Position | undefined): Position =>
    isPlain || !position ? root : (owners.get(position) ?? of(position.parent));
  const absolute = (address: string, resource: Position): string => {
    const base = bases.get(resource);
    return URL.canParse(address, base) ? new URL(address, base).href : address;
  };

  return {
    of,
    isPlain: () => isPlain,
    add(position) {
      const { schema } = position;
      const id = schema[idKeyword];
      isPlain &&=
        (id ?? schema.$anchor ?? schema.$dynamicAnchor ?? schema.$recursiveAnchor) === undefined;
      if (isPlain) return;
      owners.set(position, of(position.parent));
      const { address, fragment } = splitUri(typeof id === 'string' ? id : '');
      let resource = of(position);
      if (address) {
        const base = absolute(address, resource);
        bases.set(position, base);
        byBase.set(base, position);
        owners.set(position, (resource = position));
      }
      for (const name of [fragment, schema.$anchor, schema.$dynamicAnchor]) {
        if (name && typeof name === 'string') {
          anchors.set(`${name}#${resource.pointer}`, position.pointer);
        }
      }
    },
    resolve(from, uri) {
      const { address, fragment: encoded } = splitUri(uri);
      const resource = address ? byBase.get(absolute(address, of(from))) : of(from);
      if (!resource) return undefined;
      const fragment = decodeFragment(encoded);
      return fragment === '' || fragment.startsWith('/')
        ? resource.pointer + fragment
        : anchors.get(`${fragment}#${resource.pointer}`);
    },
  };
}

export function idKeywordOf(root: Schema): 'id' | '$id' {
  return typeof root.$schema === 'string' && /draft-0[34]/.test(root.$schema) ? 'id' : '$id';
}

/** Under draft-07 and earlier, some validators ignore whatever stands beside a `$ref`. */
export function mayIgnoreRefSiblings(root: Schema): boolean {
  return typeof root.$schema === 'string' && /draft-0\d/.test(root.$schema);
}

function splitUri(uri: string): { address: string; fragment: string } {
  const hash = uri.indexOf('#');
  return hash < 0
    ? { address: uri, fragment: '' }
    : { address: uri.slice(0, hash), fragment: uri.slice(hash + 1) };
}

function decodeFragment(fragment: string): string {
  try {
    return fragment.includes('%') ? decodeURIComponent(fragment) : fragment;
  } catch {
    // Generators write a definition's name as it is, with any bare percent sign.
    return fragment;
  }
}
