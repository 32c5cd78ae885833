import { ANNOTATION, isLikeAnnotation, looksLikeSchema } from '../../analyze/schema.js';
import type { LedgerEntry } from '../language.js';
import { entriesOf } from '../literal/layout.js';
import type { Documents } from './documents.js';
import { literalOf, valueOf, type Passage } from './tree.js';

/** Unlike a version, a sentence or a path, which other JSON has under that key. */
const LIKE_A_NAME = /^[A-Za-z][\w.-]*$/;
const QUOTED_KEY = new RegExp(String.raw`"${ANNOTATION}\\*"(?=\s*:)`, 'g');

/** The ledger's entry for an object outside any tool that has the key, if that is an annotation. */
export function enterStray(passage: Passage, container: number): LedgerEntry[] {
  const object = literalOf(passage, container);
  const members = entriesOf(object);
  // Outside a schema, `mcpHeader` is as likely to be some client's setting.
  const member = members.findLast(({ key = '' }) => /^x/i.test(key) && isLikeAnnotation(key));
  if (member?.value.kind !== 'value') return [];
  const value = valueOf(passage, member.value);
  const header = typeof value === 'string' ? value : undefined;
  const isPlainly = member.key === ANNOTATION && LIKE_A_NAME.test(header ?? '');
  if (!isPlainly && !looksLikeSchema(members.map(({ key }) => key))) return [];
  const place = { file: object.source.file, offset: member.start, end: member.end };
  const reason = 'This annotation is in no input schema, so the tool that gets it was not read.';
  return [{ kind: 'write', place, header, reason }];
}

/** The ledger's entries for text that only looked like JSON, such as a template. */
export function enterUnread(file: string, unread: Documents['unread']): LedgerEntry[] {
  const reason = 'The text around this annotation is not JSON, and was not read.';
  return unread.flatMap(({ offset, text }) =>
    [...text.matchAll(QUOTED_KEY)].map(({ 0: key, index }): LedgerEntry => {
      const place = { file, offset: offset + index, end: offset + index + key.length };
      return { kind: 'write', place, reason };
    }),
  );
}
