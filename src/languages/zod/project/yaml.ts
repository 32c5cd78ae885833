import { parseDocument } from 'yaml';

/** The data in a YAML or JSON text, or undefined if it is neither. */
export function readYaml(text: string): unknown {
  const document = parseDocument(text);
  return document.errors.length > 0 ? undefined : document.toJS({ maxAliasCount: -1 });
}
