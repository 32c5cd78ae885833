import type { Language } from './language.js';

export interface LanguageEntry {
  /** The extensions that a walk picks up. */
  readonly extensions: readonly string[];
  /** A parser is heavy, so it is loaded only for a run that has files for it. */
  load(): Promise<Language>;
}

/** Also reads any named file whose extension no other language has. */
const JSON_LANGUAGE: LanguageEntry = {
  extensions: ['.json', '.jsonc', '.jsonl', '.ndjson'],
  load: async () => (await import('./json/index.js')).json,
};

const ZOD_LANGUAGE: LanguageEntry = {
  extensions: ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
  load: async () => (await import('./zod/index.js')).zod,
};

const LANGUAGES: readonly LanguageEntry[] = [
  JSON_LANGUAGE,
  ZOD_LANGUAGE,
  { extensions: ['.py'], load: async () => (await import('./pydantic/index.js')).pydantic },
];

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((extension) => [extension, language])),
);

function byExtension(file: string): LanguageEntry | undefined {
  return BY_EXTENSION.get(file.slice(file.lastIndexOf('.')).toLowerCase());
}

export function hasLanguage(file: string): boolean {
  return byExtension(file) !== undefined;
}

export function languageOf(file: string): LanguageEntry {
  return byExtension(file) ?? JSON_LANGUAGE;
}
