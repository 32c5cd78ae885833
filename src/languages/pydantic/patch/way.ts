import { append } from '../../../collections.js';
import type { Edit } from '../../language.js';
import type { Slot } from '../evaluate/values.js';
import { amend, writtenType, type Amendment } from './declaration.js';
import type { Project } from './project.js';

/** A part of a fix. Several parts may amend one declaration, so that is written last. */
export interface Way {
  readonly edits: readonly Edit[];
  readonly amendments: readonly (readonly [Slot, Amendment])[];
}

export const NOTHING: Way = { edits: [], amendments: [] };

export function edited(edits: readonly Edit[]): Way;
export function edited(edits: readonly Edit[] | undefined): Way | undefined;
export function edited(edits: readonly Edit[] | undefined): Way | undefined {
  return edits && { edits, amendments: [] };
}

export function amended(slot: Slot, amendment: Amendment, edits: readonly Edit[] = []): Way {
  return { edits, amendments: [[slot, amendment]] };
}

/** Undefined if a part is. */
export function joined(ways: readonly (Way | undefined)[]): Way | undefined {
  if (!ways.every((way) => way !== undefined)) return undefined;
  return {
    edits: ways.flatMap(({ edits }) => edits),
    amendments: ways.flatMap(({ amendments }) => amendments),
  };
}

/**
 * Amends each declaration once, with all that it is to say.
 *
 *     zone: str | None  →  zone: Annotated[str | None, Field(default=None, json_schema_extra={…})]
 */
export function editsOf(project: Project, ways: readonly Way[]): Edit[] {
  const bySlot = new Map<Slot, Amendment[]>();
  for (const [slot, amendment] of ways.flatMap(({ amendments }) => amendments))
    append(bySlot, slot, amendment);
  const declarations = [...bySlot].flatMap(([slot, parts]) =>
    amend(project, writtenType(project.machine, slot), parts.reduce(merged)),
  );
  // The closing bracket of a new `Annotated` goes before a new default at the same offset.
  return [...declarations, ...ways.flatMap(({ edits }) => edits)];
}

function merged(first: Amendment, second: Amendment): Amendment {
  return {
    ...first,
    ...second,
    extra: [...new Map([...(first.extra ?? []), ...(second.extra ?? [])])],
    keywords: [...new Set([...(first.keywords ?? []), ...(second.keywords ?? [])])],
  };
}
