import { createRequire } from 'node:module';
import type * as Yaml from 'yaml';

/** The data in a YAML or JSON text, or undefined if it is neither. Few runs need the parser. */
export function readYaml(text: string): unknown {
  const { parseDocument } = createRequire(import.meta.url)('yaml') as typeof Yaml;
  const document = parseDocument(text);
  return document.errors.length > 0 ? undefined : document.toJS({ maxAliasCount: -1 });
}
