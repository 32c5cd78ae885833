import { containerOf } from '../evaluate/values.js';
import type { TS } from '../syntax.js';
import { factsOf, variantsOf, type Attachment, type Zod } from './model.js';

export interface Owned extends Attachment {
  /** The variant that the call made or changed. */
  readonly owner: Zod;
}

/** The call that gave a schema one key of its metadata. */
export interface Attached extends Owned {
  /** The expression of the key's value, unless it is inside a string. */
  readonly valueNode: TS.Node | undefined;
}

/** The attachments of a schema and of the variants that it was made from, latest first. */
export function attachmentsOf(schema: Zod): Owned[] {
  return variantsOf(schema).flatMap((owner) =>
    factsOf(owner)
      .attachments.toReversed()
      .map((attachment) => ({ ...attachment, owner })),
  );
}

export function findAttached(schema: Zod, key: string): Attached | undefined {
  const found = attachmentsOf(schema).find(
    ({ meta, via }) => via !== 'other-registry' && key in meta,
  );
  return found && { ...found, valueNode: containerOf(found.meta)!.origins.get(key)?.node };
}
