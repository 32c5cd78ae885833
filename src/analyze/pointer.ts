import { own, type Pointer } from './schema.js';

export function appendPointer(pointer: Pointer, key: string | number): Pointer {
  const token = String(key);
  return token.includes('~') || token.includes('/')
    ? `${pointer}/${token.replaceAll('~', '~0').replaceAll('/', '~1')}`
    : `${pointer}/${token}`;
}

export function pointerKeys(pointer: Pointer): string[] {
  const tokens = pointer.split('/').slice(1);
  if (!pointer.includes('~')) return tokens;
  return tokens.map((token) => token.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function valueAt(root: unknown, pointer: Pointer): unknown {
  return pointerKeys(pointer).reduce(own, root);
}
