import type { Workspace } from '../languages/language.js';

/** `base` as it would be with these texts. */
export function overlay(base: Workspace, texts: ReadonlyMap<string, string>): Workspace {
  return {
    root: base.root,
    read: (file) => texts.get(file) ?? base.read(file),
    peek: (file) => texts.get(file) ?? base.peek(file),
  };
}

/** A workspace with nothing in it but these texts. */
export function inMemory(texts: ReadonlyMap<string, string>): Workspace {
  return overlay({ root: '/', read: () => undefined, peek: () => '' }, texts);
}
