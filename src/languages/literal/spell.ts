import type { Schema } from '../../analyze/schema.js';
import type { Fix } from '../../rewrite/types.js';
import type { Edit, Spelling } from '../language.js';
import { DEFAULT_LAYOUT } from './layout.js';
import { asMember } from './locate.js';
import { editEntry } from './write.js';
import type { Literal, Syntax } from './tree.js';
import { Unspellable, type Writer } from './writer.js';

/** The edits that turn the literal `root`, whose value is `before`, into the schema of `fix`. */
export function spellLiteral(root: Literal, before: Schema, fix: Fix, syntax: Syntax): Spelling {
  const candidates: Edit[][] = [];
  let declined: Unspellable | undefined;

  // A constant is edited where it is defined, or else, if others share it, written out in place.
  for (const followsConstants of [true, false]) {
    const writer: Writer = {
      root,
      before,
      origins: fix.origins,
      syntax,
      followsConstants,
      copied: new Map(),
      seen: { constant: false, comment: false },
    };
    const spell = (): Edit[] =>
      editEntry(
        writer,
        { entry: asMember(root), value: before, pointer: '' },
        fix.schema,
        DEFAULT_LAYOUT,
      );
    try {
      // Which comments are left with no place shows only once all the copies are made.
      const edits = spell();
      candidates.push(writer.seen.comment ? spell() : edits);
    } catch (error) {
      if (!(error instanceof Unspellable)) throw error;
      declined ??= error;
    }
    if (!writer.seen.constant) break;
  }
  if (candidates.length > 0 || !declined) return { kind: 'edits', candidates };
  return {
    kind: 'declined',
    reason: declined.message,
    remedy: declined.remedy,
    place: declined.place,
  };
}
