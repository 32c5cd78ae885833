import { append } from '../../../collections.js';
import { applyEdits, sortEdits, type Splice } from '../../edits.js';
import type { Workspace } from '../../language.js';
import { isMarkerFile } from '../marker.js';
import { isKnownLibrary } from '../python/libraries.js';
import { formatterFor } from './layout.js';
import { ruffSettingsFor } from './ruff-settings.js';
import { lint, withFirstParty, type Objection } from './ruff.js';
import { lineEnd, lineStart } from './text.js';
import { isExported, withoutUnusedConstants } from './unused.js';

/** The rules whose own fixes only tidy: imports, commas, quotes, and a `noqa` that has moved. */
const TIDYING = /^(F401|I001|COM81\d|Q00\d|RUF100)$/;

/** Each round's fixes can call for another, as a new line does for a trailing comma. */
const ROUNDS = 6;

/**
 * Leaves an edited file as clean under the project's ruff settings as it was. The rest of a file
 * that was not formatted, or whose imports were not sorted, stays as it is.
 */
export function polish(
  file: string,
  original: string,
  edited: string,
  workspace: Workspace,
): string {
  if (!file.endsWith('.py') || isMarkerFile(edited)) return edited;
  const mark = original.startsWith('\uFEFF') ? '\uFEFF' : '';
  const before = original.slice(mark.length);
  let text = withoutUnusedConstants(file, before, edited.slice(mark.length), workspace);
  const settings = withFirstParty(ruffSettingsFor(file, workspace), file, text, workspace);
  const layOut = formatterFor(before, settings);
  const old = lint(before, settings);
  const broken = new Set(old.map(({ code }) => code));
  const unused = new Set(old.map(({ message }) => message));
  const isNew = ({ code, message }: Objection): boolean =>
    code === 'F401' ? !unused.has(message) : !broken.has(code);
  const mayFix = ({ code, message, fix }: Objection): boolean => {
    const [module = '', name = module] = /`(.*?)`/.exec(message)?.[1]?.split(/\.(?:.*\.)?/) ?? [];
    if (!fix || !TIDYING.test(code)) return false;
    return code !== 'F401' || isKnownLibrary(module) || !isExported(name, file, workspace);
  };

  for (let round = 0; round < ROUNDS; round++) {
    text = layOut(mergeImports(before, text));
    const objections = lint(text, settings).filter(isNew);
    const fixes = apart(objections.filter(mayFix).map(({ fix }) => fix!));
    const edits = fixes.length > 0 ? fixes : excuses(text, objections);
    if (edits.length === 0) break;
    text = applyEdits(text, edits);
  }
  return mark + text;
}

/** The edits of the fixes that do not touch an earlier one. */
function apart(fixes: readonly (readonly Splice[])[]): Splice[] {
  const edits: Splice[] = [];
  for (const fix of fixes.map(sortEdits).sort((a, b) => a[0]!.start - b[0]!.start))
    if (fix[0]!.start > (edits.at(-1)?.end ?? -1)) edits.push(...fix);
  return edits;
}

/**
 * A `noqa` for what is right as it is. ruff may want a new import under `TYPE_CHECKING`, for one,
 * though servers evaluate their annotations.
 */
function excuses(text: string, objections: readonly Objection[]): Splice[] {
  const source = { file: '', text };
  const codes = new Map<number, string[]>();
  for (const { code, start } of objections)
    if (/^[A-Z]+\d+$/.test(code) && code !== 'RUF100')
      append(codes, lineStart(source, start), code);
  return [...codes].map(([start, all]) => {
    const list = [...new Set(all)].join(', ');
    const end = lineEnd(source, start);
    const old = /# noqa: */.exec(text.slice(start, end));
    const at = old ? start + old.index + old[0].length : end;
    return { start: at, end: at, text: old ? `${list}, ` : `  # noqa: ${list}` };
  });
}

/** Two tools may each have added a line for a different name from `typing`. */
function mergeImports(before: string, after: string): string {
  const pair = /^(from typing import )(\w+)(?:\r\n?|\n)+from typing import (\w+)$/m;
  if (/^from typing import /m.test(before)) return after;
  return after.replace(
    pair,
    (_, head: string, a: string, b: string) => head + [a, b].sort().reverse().join(', '),
  );
}
