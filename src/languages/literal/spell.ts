import type { Schema } from '../../analyze/schema.js';
import type { Fix } from '../../rewrite/types.js';
import type { Edit, Spelling } from '../language.js';
import { DEFAULT_LAYOUT } from './layout.js';
import { asMember } from './locate.js';
import type { Literal, Syntax } from './tree.js';
import { editEntry } from './write.js';
import { Unspellable, type Writer } from './writer.js';

/** Each candidate that fails costs a proof. */
const MOST_SPARED_ALONE = 3;

/**
 * The edits that turn the literal `root`, whose value is `before`, into the schema of `fix`. A
 * constant is edited where it is defined. Only the proof knows whether others share it, so further
 * candidates leave one constant alone, and the last leaves them all.
 */
export function spellLiteral(root: Literal, before: Schema, fix: Fix, syntax: Syntax): Spelling {
  const candidates: Edit[][] = [];
  const failures: Unspellable[] = [];
  /** Adds a candidate if it can, and gives the constants that it would edit. */
  const attempt = (mayEdit: Writer['mayEdit']): string[] => {
    const seen = { constants: new Set<string>(), comment: false };
    const { origins } = fix;
    const writer: Writer = { root, before, origins, syntax, mayEdit, copied: new Map(), seen };
    const written = { entry: asMember(root), value: before, pointer: '' };
    const spell = (): Edit[] => editEntry(writer, written, fix.schema, DEFAULT_LAYOUT);
    try {
      // Which comments are left with no place shows only once all the copies are made.
      const edits = spell();
      candidates.push(seen.comment ? spell() : edits);
    } catch (error) {
      if (!(error instanceof Unspellable)) throw error;
      failures.push(error);
    }
    return [...seen.constants];
  };

  const constants = attempt(() => true);
  if (constants.length > 1 && constants.length <= MOST_SPARED_ALONE)
    for (const spared of constants) attempt((constant) => constant !== spared);
  if (constants.length > 0) attempt(() => false);

  const [failure] = failures;
  if (candidates.length > 0 || !failure) return { kind: 'edits', candidates };
  const { message: reason, remedy, place } = failure;
  return { kind: 'declined', reason, remedy, place };
}
