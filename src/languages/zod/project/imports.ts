import type { Loader } from './resolve.js';

/** An import, a re-export or a `require`, found in text that has not been parsed. */
export interface Import {
  readonly specifier: string;
  readonly loader: Loader | undefined;
  /** The range from its `from`, `import` or `require` to the end of the specifier. */
  readonly offset: number;
  readonly end: number;
}

/** What an import takes. */
export type Clause =
  /** `import a, { b as c }`, `export { b as c } from`, `const { b: c } = require(…)` */
  | { readonly kind: 'names'; readonly names: readonly Alias[]; readonly isPassedOn: boolean }
  /** `import * as local`, `const local = require(…)` */
  | { readonly kind: 'namespace'; readonly local: string }
  /** `export * from`, and what compilers make of that */
  | { readonly kind: 'star' }
  /** An import for its effects, or one in the middle of an expression. */
  | { readonly kind: 'other' };

export type Alias = readonly [name: string, local: string];

const SPECIFIER =
  /\b(from|import|_*require)\s*(?:\(\s*(?:\/\*[^*]*\*\/\s*)?)?['"`]([^'"`\s]{1,500})['"`]/g;
const MADE_REQUIRE = /\b(\w+)\s*=[^=;\n]{0,40}createRequire\(/;
const ES_CLAUSE =
  /\b(import|export)\b\s*(type\s+(?=\S))?(?:([\w$]+)\s*,?\s*)?(?:\{([^{}]*)\}|(\*)\s*(?:as\s+([\w$]+))?)?\s*$/;
const BINDING =
  /\b(?:const|let|var|import)\b\s*(?:\{([^{}.=]*)\}|([\w$]+))\s*=\s*(?:await\s+|_\w+\()?$/;
const COMPILED_STAR = /(?:__exportStar\)?\(|__reExport\(\w+,\s*|\bmodule\.exports\s*=\s*)$/;
/** How far before its `from` a clause is looked for. A longer one counts as taking everything. */
const CLAUSE_REACH = 4000;

export function importsIn(text: string): Import[] {
  const made = text.includes('createRequire') ? MADE_REQUIRE.exec(text)?.[1] : undefined;
  const pattern = made
    ? new RegExp(SPECIFIER.source.replace('require', `require|${made}`), 'g')
    : SPECIFIER;
  return Array.from(text.matchAll(pattern), (match) => ({
    specifier: match[2]!,
    loader: match[1] === 'from' || match[1] === 'import' ? undefined : 'require',
    offset: match.index,
    end: match.index + match[0].length,
  }));
}

export function clauseOf(text: string, { offset, end }: Import): Clause {
  const reach = text.slice(Math.max(0, offset - CLAUSE_REACH), offset);
  const before = reach.slice(reach.lastIndexOf(';') + 1);
  if (text.startsWith('from', offset)) return esClause(before);
  if (!/^\)+(?![.([]|\s+\.)/.test(text.slice(end, end + 40))) return { kind: 'other' };
  if (COMPILED_STAR.test(before)) return { kind: 'star' };
  const [, list, local] = BINDING.exec(before) ?? [];
  if (list !== undefined) return { kind: 'names', names: aliasesIn(list), isPassedOn: false };
  if (local === undefined) return { kind: 'other' };
  // Babel writes `export * from` as a loop over the keys.
  const after = text.slice(end, end + local.length + 50);
  return after.includes(`Object.keys(${local}).forEach`) && local.startsWith('_')
    ? { kind: 'star' }
    : { kind: 'namespace', local };
}

function esClause(before: string): Clause {
  const [clause, keyword, typeOnly, first, list = '', star, local] = ES_CLAUSE.exec(before) ?? [];
  const isPassedOn = keyword === 'export';
  if (typeOnly) return { kind: 'names', names: [], isPassedOn };
  if (!clause || (star && first) || (local && isPassedOn)) return { kind: 'other' };
  if (star) return local === undefined ? { kind: 'star' } : { kind: 'namespace', local };
  const names = aliasesIn(list);
  return { kind: 'names', names: first ? [['default', first], ...names] : names, isPassedOn };
}

export function localsOf(clause: Clause): string[] {
  if (clause.kind === 'namespace') return [clause.local];
  return clause.kind === 'names' ? clause.names.map(([, local]) => local) : [];
}

/** `a, b as c, type D` is `[['a', 'a'], ['b', 'c']]`. */
export function aliasesIn(list: string): Alias[] {
  return list
    .replace(/\/\/.*|\/\*[^]*?\*\/|['"]/g, '')
    .split(',')
    .map((item) => item.trim().split(/\s+as\s+|\s*:\s*/))
    .filter(([name]) => /^\S+$/.test(name!))
    .map((pair) => [pair[0]!, pair.at(-1)!]);
}
