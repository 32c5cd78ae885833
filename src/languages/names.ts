export type LanguageName = 'zod' | 'pydantic' | 'json' | 'foreign';

const BY_EXTENSION: readonly (readonly [RegExp, LanguageName])[] = [
  [/\.(?:[cm]?[jt]s|[jt]sx)$/i, 'zod'],
  [/\.py$/i, 'pydantic'],
  [/\.(?:json[cl]?|ndjson)$/i, 'json'],
  // A notebook is JSON only on the outside.
  [/\.ipynb$/i, 'foreign'],
];

/** The language that a file's name shows, if it shows one. */
export function languageByName(file: string): LanguageName | undefined {
  return BY_EXTENSION.find(([extension]) => extension.test(file))?.[1];
}
