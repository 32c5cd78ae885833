import { isNewHeader } from './changes.js';
import type { Constant } from './constants.js';
import type { Variant } from './declarations.js';

/** What sets a variant apart from its constant. */
interface Trait {
  readonly before?: string;
  readonly after?: string;
  readonly purpose: string;
}

const REACHABLE = 'with its header where clients look for it';

function traitOf(constant: string, { inner, outer, isFunction }: Variant): Trait {
  if (isFunction) return { before: 'nullable', purpose: `or null, ${REACHABLE}` };
  const changes = [...outer, ...inner].map(({ change }) => change);
  const [header] = changes
    .filter(isNewHeader)
    .flatMap((one) => ('header' in one ? one.header : []));
  const known = wordsIn(constant);
  const before = wordsIn(header ?? '')
    .filter((word) => !known.includes(word))
    .join(' ');
  if (header !== undefined) {
    const after = outer.length > 0 ? 'or null' : before ? '' : 'with header';
    const purpose = `${outer.length > 0 ? 'or null, ' : ''}as an argument that sends the header ${header}`;
    return { before, after, purpose };
  }
  if (outer.length > 0) return { after: 'or null', purpose: `or null, ${REACHABLE}` };
  if (changes.every(({ kind }) => kind === 'erase'))
    return { after: 'without header', purpose: 'for a place where its header cannot stand' };
  return { after: 'argument', purpose: `as a tool's argument, ${REACHABLE}` };
}

function wordsIn(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** A name in the constant's own style: `ZoneOrNull`, `ZONE_OR_NULL`, `projectId` for `id`. */
export function nameVariant({ names }: Constant, variant: Variant): string {
  const last = names.at(-1)!;
  const isShouted = /^[A-Z][A-Z\d_]{2,}$/.test(last);
  const { before = '', after = '' } = traitOf(last, variant);
  const own = variant.isFunction && isShouted ? wordsIn(last) : [last];
  const words = [...wordsIn(before.replace(/^[\d ]+/, '')), ...own, ...wordsIn(after)];
  const capital = (word: string): string => word[0]!.toUpperCase() + word.slice(1);
  const isCapital = /^[A-Z]/.test(last) && !variant.isFunction;
  const joined = words.map((word, at) => (at > 0 || isCapital ? capital(word) : word));
  if (isShouted && isCapital) return words.join('_').toUpperCase();
  return /[a-z]_[a-z]/.test(last) ? words.join('_') : joined.join('');
}

export function describeVariant({ names }: Constant, variant: Variant): string {
  const constant = `\`${names.join('.')}\``;
  const { purpose } = traitOf(names.at(-1)!, variant);
  return `${variant.isFunction ? `A schema made from ${constant},` : constant} ${purpose}.`;
}
