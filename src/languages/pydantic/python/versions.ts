/** The versions that a package, or Python, may have. With nothing known, it has no members. */
export interface Versions {
  /** The one that is installed, locked or pinned with `==`. */
  readonly exact?: string | undefined;
  readonly lowest?: string | undefined;
  /** The first that is ruled out. */
  readonly below?: string | undefined;
}

export function exactly(version: string): Versions {
  return { exact: version, lowest: version };
}

/** Whether every possible version is `version` or later. */
export function isAtLeast({ lowest }: Versions, version: string): boolean {
  return lowest !== undefined && compare(lowest, version) >= 0;
}

/** Whether every possible version is earlier than `version`. */
export function isBelow({ exact, below }: Versions, version: string): boolean {
  if (exact !== undefined) return compare(exact, version) < 0;
  return below !== undefined && compare(below, version) <= 0;
}

/** `>=1.9,<2`, `~=1.9`, `==1.*` and Poetry's `^1.9` all end below 2. */
export function parseSpecifiers(text: string): Versions {
  let lowest: string | undefined;
  let below: string | undefined;
  for (const match of text.matchAll(/([<>=!~^]*)\s*(\d+(?:\.\d+)*)(\.\*)?([\w.]*)/g)) {
    const [, operator = '', version = '', wildcard, suffix = ''] = match;
    const { length } = numbersOf(version);
    if (/^=*$/.test(operator) && !wildcard) return exactly(version + suffix);
    if (!/[<!]/.test(operator)) lowest = version;
    if (operator === '<') below = version;
    else if (operator === '<=') below = next(version, Math.max(length, 3));
    else if (operator === '~=') below = next(version, length - 1);
    else if (operator === '~') below = next(version, 2);
    else if (operator === '^') below = next(version, 1);
    else if (wildcard && operator !== '!=') below = next(version, length);
  }
  return { lowest, below };
}

/** The first version that differs in its first `places` numbers: 1.9.4 and 2 give 1.10. */
function next(version: string, places: number): string {
  const numbers = numbersOf(version);
  return Array.from(
    { length: places },
    (_, at) => (numbers[at] ?? 0) + Number(at === places - 1),
  ).join('.');
}

/** A pre-release counts as its release, since it behaves like that and not like the one before. */
function numbersOf(version: string): number[] {
  return /^[\d.]*/.exec(version)![0].split('.').filter(Boolean).map(Number);
}

function compare(a: string, b: string): number {
  const [left, right] = [numbersOf(a), numbersOf(b)];
  for (let at = 0; at < Math.max(left.length, right.length); at++) {
    const difference = (left[at] ?? 0) - (right[at] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}
