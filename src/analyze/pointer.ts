import { own, type Pointer } from './schema.js';

export function appendPointer(pointer: Pointer, key: string | number): Pointer {
  const token = String(key);
  return token.includes('~') || token.includes('/')
    ? `${pointer}/${token.replaceAll('~', '~0').replaceAll('/', '~1')}`
    : `${pointer}/${token}`;
}

export function pointerKeys(pointer: Pointer): string[] {
  const keys: string[] = [];
  for (let from = 1; from <= pointer.length;) {
    const slash = pointer.indexOf('/', from);
    const token = pointer.slice(from, slash < 0 ? undefined : slash);
    keys.push(token.includes('~') ? token.replaceAll('~1', '/').replaceAll('~0', '~') : token);
    from += token.length + 1;
  }
  return keys;
}

export function valueAt(root: unknown, pointer: Pointer): unknown {
  return pointerKeys(pointer).reduce(own, root);
}
