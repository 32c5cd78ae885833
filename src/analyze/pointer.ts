import { own, type Pointer } from './schema.js';

export function appendPointer(pointer: Pointer, key: string | number): Pointer {
  const token = String(key);
  return token.includes('~') || token.includes('/')
    ? `${pointer}/${token.replaceAll('~', '~0').replaceAll('/', '~1')}`
    : `${pointer}/${token}`;
}

export function pointerKeys(pointer: Pointer): string[] {
  // `split` calls out of JavaScript, which costs more than these few searches.
  const tokens: string[] = [];
  for (let at = pointer.indexOf('/'); at >= 0;) {
    const next = pointer.indexOf('/', at + 1);
    tokens.push(pointer.slice(at + 1, next < 0 ? undefined : next));
    at = next;
  }
  if (!pointer.includes('~')) return tokens;
  return tokens.map((token) => token.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function valueAt(root: unknown, pointer: Pointer): unknown {
  return pointerKeys(pointer).reduce(own, root);
}
