import { append, closure } from '../collections.js';
import { sortEdits } from '../languages/edits.js';
import type { Edit } from '../languages/language.js';

export interface Merged<T> {
  /** Each once, although several owners may ask for it. */
  readonly edits: readonly Edit[];
  /** The owners whose edits are in, in groups that have an edit in common. */
  readonly clusters: readonly (readonly T[])[];
  /** The owners with an edit that overlaps an earlier owner's. */
  readonly waiting: readonly T[];
}

export function mergeEdits<T>(wanted: ReadonlyMap<T, readonly Edit[]>): Merged<T> {
  const distinct = new Map<string, Edit>();
  const editsOf = new Map<T, Edit[]>();
  for (const [owner, edits] of wanted) {
    editsOf.set(
      owner,
      edits.map((edit) => {
        const key = JSON.stringify([edit.file, edit.start, edit.end, edit.text]);
        return distinct.get(key) ?? distinct.set(key, edit).get(key) ?? edit;
      }),
    );
  }

  const rivals = overlapsAmong(distinct.values());
  const owners = new Map<Edit, T[]>();
  const accepted: T[] = [];
  const waiting: T[] = [];
  for (const [owner, edits] of editsOf) {
    if (edits.some((edit) => rivals.get(edit)?.some((rival) => owners.has(rival))))
      waiting.push(owner);
    else {
      accepted.push(owner);
      for (const edit of edits) append(owners, edit, owner);
    }
  }

  const edits = [...owners.keys()];
  const clusters: T[][] = [];
  const placed = new Set<T>();
  for (const owner of accepted) {
    if (placed.has(owner)) continue;
    const cluster = closure([owner], (each) =>
      (editsOf.get(each) ?? []).flatMap((edit) => owners.get(edit)?.splice(0) ?? []),
    );
    for (const each of cluster) placed.add(each);
    clusters.push([...cluster]);
  }
  return { edits, clusters, waiting };
}

/** Insertions at one offset do not overlap, nor do edits that only touch. */
function overlapsAmong(edits: Iterable<Edit>): Map<Edit, Edit[]> {
  const byFile = new Map<string, Edit[]>();
  for (const edit of edits) append(byFile, edit.file, edit);
  const rivals = new Map<Edit, Edit[]>();
  for (const ofFile of byFile.values()) {
    let open: Edit[] = [];
    for (const edit of sortEdits(ofFile)) {
      open = open.filter(({ end }) => end > edit.start);
      for (const other of open) {
        append(rivals, edit, other);
        append(rivals, other, edit);
      }
      open.push(edit);
    }
  }
  return rivals;
}
