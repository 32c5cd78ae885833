import { isDeepStrictEqual } from 'node:util';
import { countAnnotationKeys } from '../analyze/limits.js';
import type { Schema } from '../analyze/schema.js';
import { ServerError } from './server.js';
import { requestOnce, type Session } from './session.js';

const MAX_PAGES = 1000;

/** A reply to `tools/list`, as the server sent it. */
export type Page = Schema & { readonly tools: readonly unknown[] };

export async function readPages(session: Session): Promise<Page[]> {
  const pages: Page[] = [];
  const cursors = new Set<string>();
  let cursor: string | undefined;
  while (pages.length < MAX_PAGES) {
    const params = cursor === undefined ? {} : { cursor };
    const page = await requestOnce(session, { method: 'tools/list', params });
    const { tools, nextCursor } = page;
    if (!Array.isArray(tools)) throw new ServerError('the reply to tools/list has no tools array.');
    // What reads the tools from here on recurses, so they are held to the limits first.
    for (const tool of tools) countAnnotationKeys(tool);
    // An empty cursor is a valid one, yet some servers mean "no more" by it, and start over.
    if (cursor === '' && isDeepStrictEqual(tools, pages[0]?.tools)) return pages;
    pages.push({ ...page, tools });

    if (nextCursor === undefined || nextCursor === null) return pages;
    if (typeof nextCursor !== 'string') {
      throw new ServerError('the reply to tools/list has a nextCursor that is not a string.');
    }
    if (cursors.has(nextCursor)) {
      throw new ServerError(`the tool list never ends: page ${pages.length} repeats a cursor.`);
    }
    cursors.add(nextCursor);
    cursor = nextCursor;
  }
  throw new ServerError(`the tool list never ends: page ${MAX_PAGES} still has a next cursor.`);
}
