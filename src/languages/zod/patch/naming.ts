import { isNewHeader, type Change } from './changes.js';

/** What sets a variant apart from its constant. */
interface Trait {
  readonly before?: string;
  readonly after?: string;
  readonly purpose: string;
}

function traitOf(constant: string, changes: readonly Change[], isNullable: boolean): Trait {
  const [header] = changes
    .filter(isNewHeader)
    .flatMap((one) => ('header' in one ? one.header : []));
  const known = wordsIn(constant);
  const before = wordsIn(header ?? '')
    .filter((word) => !known.includes(word))
    .join(' ');
  if (isNullable)
    return {
      before,
      after: 'or null',
      purpose: 'or null, with its header where clients look for it',
    };
  if (header !== undefined)
    return {
      before,
      after: before ? '' : 'with header',
      purpose: 'as an argument that sends a header',
    };
  if (changes.every(({ kind, after }) => kind === 'erase' && !after))
    return { after: 'without header', purpose: 'for a place that cannot send its header' };
  return {
    after: 'argument',
    purpose: "as a tool's argument, with its header where clients look for it",
  };
}

function wordsIn(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** A free name in the constant's own style: `ZoneOrNull`, `ZONE_OR_NULL`, `projectId` for `id`. */
export function nameVariant(
  constant: string,
  changes: readonly Change[],
  isNullable: boolean,
  isTaken: (name: string) => boolean,
): string {
  const { before = '', after = '' } = traitOf(constant, changes, isNullable);
  const words = [...wordsIn(before.replace(/^[\d ]+/, '')), constant, ...wordsIn(after)];
  const capital = (word: string): string => word[0]!.toUpperCase() + word.slice(1);
  const joined = words.map((word, at) =>
    at > 0 || /^[A-Z]/.test(constant) ? capital(word) : word,
  );
  const isShouted = /^[A-Z][A-Z\d_]{2,}$/.test(constant);
  const name = isShouted
    ? words.join('_').toUpperCase()
    : /[a-z]_[a-z]/.test(constant)
      ? words.join('_')
      : joined.join('');
  for (let count = 1; ; count++) {
    const numbered = count === 1 ? name : `${name}${count}`;
    if (!isTaken(numbered)) return numbered;
  }
}

export function describeVariant(
  constant: string,
  changes: readonly Change[],
  isNullable: boolean,
): string {
  return `\`${constant}\` ${traitOf(constant, changes, isNullable).purpose}.`;
}
