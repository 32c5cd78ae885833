import { isNewHeader } from './changes.js';
import type { Constant } from './constants.js';
import type { Variant } from './declarations.js';
import { headerOf } from './uses.js';

/** What sets a variant apart from its constant. */
interface Trait {
  readonly before?: string;
  readonly after?: string;
  readonly purpose: string;
}

const REACHABLE = 'with its header where clients look for it';

function traitOf(constant: string, { inner, outer }: Variant): Trait {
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

function capital(word: string): string {
  return word[0]!.toUpperCase() + word.slice(1);
}

/** A function goes by the header that it writes, since one helper can make the schemas of many. */
function headerIn({ inner }: Variant): string {
  return String(headerOf(inner[0]!.change.use));
}

/** A name in the constant's own style: `ZoneOrNull`, `ZONE_OR_NULL`, `projectId` for `id`. */
export function nameVariant({ names }: Constant, variant: Variant): string {
  if (variant.isFunction) return `nullable${wordsIn(headerIn(variant)).map(capital).join('')}`;
  const last = names.at(-1)!;
  const { before = '', after = '' } = traitOf(last, variant);
  const words = [...wordsIn(before.replace(/^[\d ]+/, '')), last, ...wordsIn(after)];
  if (/^[A-Z][A-Z\d_]{2,}$/.test(last)) return words.join('_').toUpperCase();
  if (/[a-z]_[a-z]/.test(last)) return words.join('_');
  return words.map((word, at) => (at > 0 || /^[A-Z]/.test(last) ? capital(word) : word)).join('');
}

export function describeVariant({ names }: Constant, variant: Variant): string {
  return variant.isFunction
    ? `Allows null, and moves the header ${headerIn(variant)} to where clients look for it.`
    : `\`${names.join('.')}\` ${traitOf(names.at(-1)!, variant).purpose}.`;
}
