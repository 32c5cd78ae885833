import type { Place } from '../languages/language.js';

/** A comment `mcp-header-fix-ignore: reason`, which excuses the findings on the next line. */
export interface IgnoreComment {
  readonly place: Place;
  /** A comment without a reason excuses nothing. */
  readonly hasReason: boolean;
  /** The range of the next line. */
  readonly next: Place;
  /** Its file was only imported, so the run may not have the findings that it is meant for. */
  readonly isImported?: boolean;
}

const WORD = 'mcp-header-fix-ignore';
/** What stands before the word on a line that is a comment and nothing else. */
const OPENING = /(?<=^[^\S\r\n]*(?:\/\/+|#+|\/\*+|\{\/\*|<!--|--)[ \t]*)/my;
/** Documentation only quotes such comments. */
const DOCUMENTATION = /\.(?:mdx?|markdown|rst|adoc)$/i;
const REST = /(:[^\S\r\n]*(?!\*\/|-->)\S)?[^\r\n]*(\r\n?|\n)?([^\r\n]*)/y;

export function findIgnoreComments(file: string, text: string): IgnoreComment[] {
  if (DOCUMENTATION.test(file)) return [];
  const comments: IgnoreComment[] = [];
  for (let at = text.indexOf(WORD); at >= 0; at = text.indexOf(WORD, at + 1)) {
    OPENING.lastIndex = at;
    if (!OPENING.test(text)) continue;
    REST.lastIndex = at + WORD.length;
    const [, reason, lineEnd = '', next = ''] = REST.exec(text) ?? [];
    const end = REST.lastIndex;
    comments.push({
      place: { file, offset: at, end: end - next.length - lineEnd.length },
      hasReason: reason !== undefined,
      next: { file, offset: end - next.length, end },
    });
  }
  return comments;
}
