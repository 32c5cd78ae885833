import { applyEdits, type Splice } from '../../edits.js';
import { lineEnd, lineStart, statementsOf } from './text.js';

/** A signature on one line, and the comment that tells a checker or a linter to pass over it. */
const SIGNATURE =
  /^([ \t]*)((?:async )?def \w+\()([^#\r\n]+:)( +# *(?:noqa|pylint:|(?:type|pyright|ty): *ignore).*)(\r\n?|\n)/gm;
/** An ignore whose error may be in any part of its line, and not about a function as a whole. */
const PINNED = /# *(?:type|pyright|ty): *ignore(?!\[(?:(?:no-untyped-def|override|return),? *)+\])/;

function isTooLong(line: string, width: number): boolean {
  const comment = line.search(/ +# *(?:noqa|\w+:)/);
  return (comment < 0 ? line.length : comment) > width;
}

/** Whether wrapping the line could part a type checker's comment from the error that it is for. */
export function isPinned(line: string): boolean {
  return PINNED.test(line);
}

/**
 * Wrapping takes a signature's comment to its last line, and tools look for it on that of `def`.
 *
 *     def go(…):  # noqa: C901  →  def go(  # noqa: C901
 *                                      …):
 */
export function keepOnDef(text: string, before: string, width: number): string {
  return text.replace(
    SIGNATURE,
    (line, indentation: string, head: string, rest: string, comment: string, newline: string) =>
      !isTooLong(line, width) || isPinned(comment) || before.includes(line)
        ? line
        : [indentation + head + comment, `${indentation}    ${rest}`, ''].join(newline),
  );
}

/** Puts `# fmt: skip` behind each statement in which a formatter would wrap a pinned line. */
export function skipPinned(text: string, before: string, width: number): string {
  if (!isPinned(text)) return text;
  const source = { file: '', text };
  const edits = statementsOf(text).flatMap(({ start, end }): Splice[] => {
    const lines = text.slice(lineStart(source, start), end).split(/\r\n?|\n/);
    const isWrapped = lines.some(
      (line) => isPinned(line) && isTooLong(line, width) && !before.includes(line),
    );
    const at = lineEnd(source, end);
    return isWrapped && !lines.at(-1)!.includes('fmt: skip')
      ? [{ start: at, end: at, text: '  # fmt: skip' }]
      : [];
  });
  return applyEdits(text, edits);
}
