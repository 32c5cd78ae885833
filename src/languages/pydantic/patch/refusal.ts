import { relative } from 'node:path';
import type { Workspace } from '../../language.js';
import type { Span } from '../python/ast.js';
import { lineEnd, lineStart } from './text.js';

/** A step that cannot be written in this source. */
export class RefusalError extends Error {
  readonly remedy: string;
  readonly span: Span;

  constructor(reason: string, remedy: string, span: Span) {
    super(reason);
    this.remedy = remedy;
    this.span = span;
  }
}

/** What `work` gives, or its refusal. */
export function attempt<Result>(work: () => Result): Result | RefusalError {
  try {
    return work();
  } catch (error) {
    if (error instanceof RefusalError) return error;
    throw error;
  }
}

/** A line of code for a message: "api.py:6 (`return Site.model_validate(raw)`)". */
export function cite({ root }: Workspace, { source, start }: Span): string {
  const number = source.text.slice(0, start).split(/\r\n?|\n/).length;
  const line = source.text.slice(lineStart(source, start), lineEnd(source, start)).trim();
  const shown = line.length > 60 ? `${line.slice(0, 59)}…` : line;
  return `${relative(root, source.file)}:${number} (\`${shown}\`)`;
}
