import type { Workspace } from '../languages/language.js';

const NOTHING: Workspace = {
  root: '/',
  read: () => undefined,
  peek: () => '',
  fault: () => undefined,
  kind: () => undefined,
  list: () => [],
  real: (path) => path,
  variable: () => undefined,
  projectFiles: () => [],
  cached: (_purpose, _file, _text, make) => make(),
};

/** `base` as it would be with these texts. */
export function overlay(base: Workspace, texts: ReadonlyMap<string, string>): Workspace {
  const cached = createCache();
  const added = [...texts.keys()].filter((file) => base.kind(file) === undefined);
  /** The names in `folder` that lead to an added file. */
  const addedIn = (folder: string): string[] =>
    added.flatMap((file) => {
      const rest = file.startsWith(folder) ? file.slice(folder.replace(/[\\/]$/, '').length) : '';
      return /^[\\/]([^\\/]+)/.exec(rest)?.[1] ?? [];
    });
  return {
    ...base,
    read: (file) => texts.get(file) ?? base.read(file),
    peek: (file) => texts.get(file) ?? base.peek(file),
    kind: (path) =>
      texts.has(path)
        ? 'file'
        : (base.kind(path) ?? (addedIn(path).length > 0 ? 'folder' : undefined)),
    list: (folder) => [...new Set([...base.list(folder), ...addedIn(folder)])].sort(),
    projectFiles: (file) => [...base.projectFiles(file), ...added],
    // An edited text must not push out what was made of the text beneath it.
    cached: (purpose, file, text, make) =>
      (texts.has(file) ? cached : base.cached)(purpose, file, text, make),
  };
}

/** A workspace with nothing in it but these texts. */
export function inMemory(texts: ReadonlyMap<string, string>, root = '/'): Workspace {
  return overlay({ ...NOTHING, root }, texts);
}

/** Keeps one value for each purpose and file, so that it does not grow as a text changes. */
export function createCache(): Workspace['cached'] {
  const entries = new Map<string, { text: string; value: unknown }>();
  return <T>(purpose: string, file: string, text: string, make: () => T): T => {
    const key = `${purpose} ${file}`;
    let entry = entries.get(key);
    if (entry?.text !== text) entries.set(key, (entry = { text, value: make() }));
    return entry.value as T;
  };
}
