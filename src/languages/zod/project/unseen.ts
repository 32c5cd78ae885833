import type { ImportGraph } from './graph.js';
import { clauseOf, localsOf } from './imports.js';
import { isInNodeModules } from './packages.js';
import { REGISTRATION } from './roles.js';
import { wordsIn } from './statements.js';

const METADATA = /\.meta\(\s*(?:\{[^{}]{0,500}?(?:\.\.\.|(?<=[{,]\s*)\[))?([\w$]+)/g;
const MEMBER = /(?:\w: |\.\.\.)([\w$]+)/g;
/** Not a whole schema, which is judged where it is written. */
const FIELD = /\w(?<!schema|parameters): ([\w$]+)/gi;
/** A specifier that no package can have. */
const OWN = /^(?:[.~#$]|@\/)/;
const COMPUTED_IMPORT =
  /\b(?:const|let|var)\s+(\{[^{}]*\}|[\w$]+)\s*=\s*(?:await\s+)?(?:import|require)\((?:`[^`$]*\$|[\w$])/g;

/**
 * The names that come from modules which cannot be found, and that a file uses where an annotation
 * would count:
 *
 *     import { ROUTED } from 'not-installed';          // in `.meta(ROUTED)`
 *     import { Zone } from '~/fields';                 // in `{ zone: Zone }`, beside a registration
 *     const { Zone } = require(join(root, 'fields'));  // the same
 */
export function unseenIn(graph: ImportGraph, file: string): string[] {
  const text = graph.textOf(file);
  const namesIn = (pattern: RegExp): string[] =>
    Array.from(text.matchAll(pattern), ([, name]) => name!);
  const among = (pattern: RegExp, names: readonly string[]): string[] =>
    names.length === 0 ? [] : namesIn(pattern).filter((name) => names.includes(name));
  const missing = (specifiers: RegExp): string[] =>
    graph
      .importsIn(file)
      .filter((edge) => specifiers.test(edge.specifier) && graph.targetOf(edge).kind === 'missing')
      .flatMap((edge) => localsOf(clauseOf(text, edge)));

  const metadata = text.includes('.meta(') ? among(METADATA, missing(/./)) : [];
  if (isInNodeModules(file) || !REGISTRATION.test(text)) return metadata;
  return [
    ...metadata,
    ...among(MEMBER, missing(OWN)),
    ...among(FIELD, namesIn(COMPUTED_IMPORT).flatMap(wordsIn)),
  ];
}
