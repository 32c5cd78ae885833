import type { Rule } from '../../analyze/finding.js';
import { CSHARP, DATA, GO, JVM, RUST } from './remedies.js';
import {
  blankComments,
  C_LIKE,
  DASHED,
  HASHED,
  notebookCode,
  scriptsOf,
  UNKNOWN,
  yamlData,
} from './text.js';

/** A kind of file that has no reader. */
export interface Format {
  /** The subject of "… is not read." */
  readonly name: string;
  /** The text at its own offsets, with blanks in place of comments and prose. */
  readonly code: (text: string) => string;
  /** A constant of one file can be used in another. */
  readonly sharesConstants?: boolean;
  /** `=>` and `->` start the arm of a match or a function, more often than they make a pair. */
  readonly arrowsBranch?: boolean;
  /** It holds no code, so a bare word is a key or a value. */
  readonly isData?: boolean;
  readonly remedies?: Partial<Record<Rule, string>>;
}

function source(name: string, syntax: RegExp, rest?: Partial<Format>): Format {
  const code = (text: string): string => blankComments(text, syntax);
  return { name: `${name} source`, code, sharesConstants: true, ...rest };
}

const PROSE: Format = { name: 'Prose', code: () => '' };
const TEXT: Format = {
  name: 'This kind of file',
  // A code fence shows that it is Markdown under another name, as llms.txt is.
  code: (text) => (/^```/m.test(text) ? '' : blankComments(text, UNKNOWN)),
};

/** The playground's page has this in every release. Its annotations are only examples. */
export const PAGE_MARK = '<meta name="generator" content="mcp-header-fix"';
const MARKUP: Format = {
  name: 'A script in markup',
  code: (text) => (text.includes(PAGE_MARK) ? '' : scriptsOf(text)),
};

const FORMATS: readonly (readonly [extensions: string, format: Format])[] = [
  ['go', source('Go', C_LIKE.go, { remedies: GO })],
  ['rs', source('Rust', C_LIKE.rust, { arrowsBranch: true, remedies: RUST })],
  ['cs csx', source('C#', C_LIKE.csharp, { arrowsBranch: true, remedies: CSHARP })],
  ['java kt kts', source('Java or Kotlin', C_LIKE.plain, { arrowsBranch: true, remedies: JVM })],
  ['scala groovy', source('Scala or Groovy', C_LIKE.plain)],
  ['c h cc cpp cxx hpp m mm', source('C or C++', C_LIKE.plain)],
  ['swift', source('Swift', C_LIKE.plain)],
  ['dart', source('Dart', C_LIKE.plain)],
  ['zig', source('Zig', C_LIKE.plain, { arrowsBranch: true })],
  ['php', source('PHP', C_LIKE.php)],
  ['rb rake', source('Ruby', HASHED)],
  ['ex exs', source('Elixir', HASHED)],
  ['lua', source('Lua', DASHED)],
  ['sh bash zsh ps1', source('Shell', HASHED, { sharesConstants: false })],
  ['yaml yml', { name: 'YAML', code: yamlData, isData: true, remedies: DATA }],
  [
    'toml',
    { name: 'TOML', code: (text) => blankComments(text, HASHED), isData: true, remedies: DATA },
  ],
  [
    'json5',
    {
      name: 'JSON5',
      code: (text) => blankComments(text, C_LIKE.plain),
      isData: true,
      remedies: DATA,
    },
  ],
  ['ipynb', { name: 'A notebook', code: notebookCode }],
  ['vue svelte astro html htm', MARKUP],
  ['md mdx markdown mdc rst adoc asciidoc org tex pod rdoc', PROSE],
  // These quote code that is somewhere else, or is no more.
  ['diff patch log map', PROSE],
  // These are requests, whose headers look like entries.
  ['http rest hurl', PROSE],
];

const BY_EXTENSION = new Map(
  FORMATS.flatMap(([extensions, format]) => extensions.split(' ').map((one) => [one, format])),
);

const NOTES = /(?:^|[\\/])(?:README|CHANGELOG|CHANGES|NEWS|HISTORY|NOTES|TODO)(?:\.txt)?$/;

export function formatOf(file: string): Format {
  if (NOTES.test(file)) return PROSE;
  return BY_EXTENSION.get(/\.(\w+)$/.exec(file)?.[1]?.toLowerCase() ?? '') ?? TEXT;
}

export function isKnownFormat(file: string): boolean {
  return formatOf(file) !== TEXT;
}
