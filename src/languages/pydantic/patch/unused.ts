import { basename } from 'node:path';
import { applyEdits, type Splice } from '../../edits.js';
import type { Workspace } from '../../language.js';
import { moduleOf } from '../python/modules.js';
import { indexWords } from './words.js';
import { statementsOf } from './text.js';

const CONSTANT = /^(\w+) *(?::[^=\n]+)?= *[[{"']/;
const COMMENT = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(#[^\r\n]*)/g;

/** Whether another file may get `name` from this one. No package offers a library's name as its own. */
export function isExported(
  name: string,
  file: string,
  workspace: Workspace,
  isLibrarys = false,
): boolean {
  const module = basename(moduleOf(file)).replace(/\W/g, '_');
  const taken = new RegExp(
    String.raw`\b${module}(\.${name}\b| as |\s+import\s+(\*|(\([^)]*|.*)\b${name}\b))`,
  );
  return (
    (file.endsWith('__init__.py') && !isLibrarys) ||
    workspace.projectFiles(file).some((other) => {
      if (other === file || !other.endsWith('.py')) return false;
      const text = workspace.peek(other);
      return text.includes(module) && (!isLibrarys || text.includes(name)) && taken.test(text);
    })
  );
}

/** Whether an edit took away the last use of an imported name. */
export function leavesImportUnused(before: string, after: string): boolean {
  const imports = after.match(/^[ \t]*(?:from \S+ )?import (?:\([^)]*|.*)/gm) ?? [];
  const [was, now, imported] = [before, after, imports.join('\n')].map(indexWords);
  return [...imported!].some(
    ([name, { length }]) =>
      now!.get(name)?.length === length && (was!.get(name)?.length ?? 0) > length,
  );
}

/** Removes the constants whose last use a fix took away, such as a `$defs` that it inlined. */
export function withoutUnusedConstants(
  file: string,
  before: string,
  after: string,
  workspace: Workspace,
): string {
  const [was, now] = [before, after].map(indexWords);
  const edits = statementsOf(after).flatMap(({ start, end }): Splice[] => {
    const text = after.slice(start, end);
    const name = /[ \t]/.test(after[start - 1] ?? '') ? undefined : CONSTANT.exec(text)?.[1];
    const isLeft = name && now!.get(name)?.length === 1 && (was!.get(name)?.length ?? 0) > 1;
    if (!isLeft || isExported(name, file, workspace)) return [];
    // A comment that did not move with the text stays where the constant was.
    const comments = [...text.matchAll(COMMENT)].flatMap(([, comment]) =>
      comment && after.indexOf(comment) === after.lastIndexOf(comment) ? [comment] : [],
    );
    const [gap, newline = ''] = /^(\r\n?|\n)?(?:[ \t]*(?:\r\n?|\n))*/.exec(after.slice(end))!;
    const blankAbove = /(?:[ \t]*(?:\r\n?|\n))*$/.exec(
      after.slice(Math.max(0, start - 50), start),
    )![0];
    if (comments.length > 0) return [{ start, end, text: comments.join(newline) }];
    // Of the blank lines above and below it, the wider gap stays.
    return [
      {
        start: start - blankAbove.length,
        end: end + gap.length,
        text: gap.length > blankAbove.length && start > 0 ? gap : blankAbove,
      },
    ];
  });
  return edits.length === 0
    ? after
    : withoutUnusedConstants(file, before, applyEdits(after, edits.slice(0, 1)), workspace);
}
