import { ANNOTATION } from '../../../analyze/schema.js';
import type { LostAnnotation } from '../../language.js';
import { attachmentsOf } from '../builders/attachments.js';
import {
  edgesOf,
  factsOf,
  hasAnnotation,
  kindOf,
  type Attachment,
  type Zod,
} from '../builders/model.js';
import { containerOf, force } from '../evaluate/values.js';
import { placeOf } from '../syntax.js';
import type { Advertised } from './advertise.js';

/** The annotations that are written on a tool's schemas and are missing from what it advertises. */
export function findLost({ root, schema: emitted, blackout }: Advertised): LostAnnotation[] {
  if (!root) return [];
  const advertised = new Set<unknown>();
  JSON.stringify(emitted, (key, value: unknown) =>
    key === ANNOTATION ? advertised.add(value) && value : value,
  );

  const lost = new Map<Attachment['meta'], LostAnnotation>();
  const report = ({ meta, node }: Attachment, cause: string): void => {
    const name = force(meta[ANNOTATION]);
    if (typeof name !== 'string' || advertised.has(name)) return;
    const written = containerOf(meta)!.origins.get(ANNOTATION)?.node.parent;
    const message = `${JSON.stringify(name)} never reaches the advertised schema, so no header is sent: ${cause}.`;
    lost.set(meta, { message, place: placeOf(written ?? node) });
  };

  const seen = new Set<Zod>();
  const queue = [{ schema: root, isHidden: false, isSettled: false }];
  for (const { schema, isHidden, isSettled: isSettledAbove } of queue) {
    if (seen.has(schema)) continue;
    seen.add(schema);
    // The latest word on the annotation stands, be it another name or `undefined`.
    let isSettled = isSettledAbove;
    for (const attachment of attachmentsOf(schema)) {
      if (isSettled || !(ANNOTATION in attachment.meta)) continue;
      isSettled = attachment.via !== 'other-registry';
      report(attachment, blackout ?? causeOf(schema, attachment, isHidden));
    }
    for (const { child, kind } of edgesOf(schema)) {
      queue.push({
        schema: child,
        isHidden: isHidden || kind === 'hidden',
        isSettled: isSettled && kind === 'same',
      });
    }
  }
  return [...lost.values()];
}

function causeOf(schema: Zod, { via }: Attachment, isHidden: boolean): string {
  if (via === 'other-registry')
    return 'it is in a registry that the conversion does not read. Use .meta() or z.globalRegistry';
  if (isHidden)
    return 'it is on the side of a pipe that does not describe the input. Put .meta() after the pipe';
  if (via === 'describe') {
    return 'it is in a description, which only zodToJsonSchema with "postProcess: jsonDescription" unpacks. Convert with that, or use .meta() of zod 4';
  }
  const { made, library } = factsOf(schema);
  if (hasAnnotation(schema) || !made)
    return `the conversion leaves it out of this ${kindOf(schema)}`;
  return `in zod ${library.version}, a call after it (up to .${made.name}()) makes a schema without the metadata. Put .meta() last`;
}
