import { append } from '../collections.js';
import { isKnownFormat } from './foreign/formats.js';
import { isSnapshot } from './json/start.js';
import type { Input, Language, Workspace } from './language.js';
import { mayHoldAnnotation } from './mention.js';
import { languageByName, type LanguageName } from './names.js';

/**
 * A parser is heavy, so it is loaded only for a run that has files for it. Source comes before JSON,
 * since it decides for a JSON file that it imports.
 */
const LOADERS = {
  zod: async () => (await import('./zod/index.js')).zod,
  pydantic: async () => (await import('./pydantic/index.js')).pydantic,
  json: async () => (await import('./json/index.js')).json,
  foreign: async () => (await import('./foreign/index.js')).foreign,
} satisfies Record<LanguageName, () => Promise<Language>>;

/** Past white space, comments and brackets: an object, or a reply or an event stream as curl saves it. */
const STARTS_AS_JSON =
  /^(?:[\s[]|\/\/.*[\r\n]|\/\*(?:[^*]|\*(?!\/))*\*\/)*(?:\{\s*["/]|HTTP\/\d|: |event: ?\w+\s|data: ?[[{])/;

/** Any other file goes by its text. */
function languageOfInput({ file, named }: Input, workspace: Workspace): LanguageName {
  // Standard input, a server's list and a pipe cannot be looked at twice.
  if (named && workspace.kind(file) !== 'file') return languageByName(file) ?? 'json';
  const byName = languageByName(file);
  if (byName) return byName;
  const text = workspace.peek(file);
  const mentions = mayHoldAnnotation(text);
  const isJson =
    (named || mentions) && (isSnapshot(text) || STARTS_AS_JSON.test(text.slice(0, 2 ** 16)));
  if (isJson) return 'json';
  // What is named and is of no known kind was meant to be JSON, so the error says why it is not.
  return named && !mentions && !isKnownFormat(file) ? 'json' : 'foreign';
}

export async function groupByLanguage(
  inputs: readonly Input[],
  workspace: Workspace,
): Promise<{ language: Language; inputs: Input[] }[]> {
  const groups = new Map<string, Input[]>();
  for (const input of inputs) append(groups, languageOfInput(input, workspace), input);
  const present = Object.entries(LOADERS).filter(([name]) => groups.has(name));
  return Promise.all(
    present.map(async ([name, load]) => ({ language: await load(), inputs: groups.get(name)! })),
  );
}
