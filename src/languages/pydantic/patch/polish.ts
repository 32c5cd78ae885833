import { append } from '../../../collections.js';
import { applyEdits, sortEdits, type Splice } from '../../edits.js';
import type { Workspace } from '../../language.js';
import { isMarkerFile } from '../marker.js';
import { isKnownLibrary } from '../python/libraries.js';
import { compareImported } from './imports.js';
import { formatterFor, mayDisturbLayout } from './layout.js';
import { ruffSettingsFor } from './ruff-settings.js';
import type { Objection } from './ruff.js';
import { lineEnd, lineStart } from './text.js';
import { isExported, leavesImportUnused, withoutUnusedConstants } from './unused.js';

/** The rules whose own fixes only tidy: imports, commas, quotes, and a `noqa` that has moved. */
const TIDYING = /^(F401|I001|COM81\d|Q00\d|RUF100)$/;

/** Each round's fixes can call for another, as a new line does for a trailing comma. */
const ROUNDS = 6;

/**
 * Leaves an edited file as clean under the project's ruff settings as it was. The rest of a file
 * that was not formatted, or whose imports were not sorted, stays as it is.
 */
export async function polish(
  file: string,
  original: string,
  edited: string,
  workspace: Workspace,
): Promise<string> {
  if (!file.endsWith('.py') || isMarkerFile(edited)) return edited;
  const mark = original.startsWith('\uFEFF') ? '\uFEFF' : '';
  const before = original.slice(mark.length);
  const after = mergeImports(before, edited.slice(mark.length));
  let text = withoutUnusedConstants(file, before, after, workspace);
  const settings = ruffSettingsFor(file, workspace);
  const keepsLayout = settings.isUsed || mayDisturbLayout(before, text, settings);
  // Starting ruff costs as much as the rest of most fixes.
  if (!keepsLayout && !leavesImportUnused(before, text)) return mark + text;

  const ruff = (await import('./ruff.js')).ruffFor(file, text, settings, workspace);
  const layOut = keepsLayout ? formatterFor(before, settings, ruff) : undefined;
  let old: readonly Objection[] | undefined;
  const isNew = ({ code, message }: Objection): boolean =>
    !(old ??= ruff.lint(before)).some((each) =>
      code === 'F401' ? each.message === message : each.code === code,
    );
  const mayFix = ({ code, message, fix }: Objection): boolean => {
    const [module = '', name = module] = /`(.*?)`/.exec(message)?.[1]?.split(/\.(?:.*\.)?/) ?? [];
    if (!fix || !TIDYING.test(code)) return false;
    return code !== 'F401' || !isExported(name, file, workspace, isKnownLibrary(module));
  };

  for (let round = 0; round < ROUNDS; round++) {
    text = layOut?.(text) ?? text;
    const objections = ruff.lint(text).filter(isNew);
    const fixes = apart(objections.filter(mayFix).map(({ fix }) => fix!));
    const edits = fixes.length === 0 && settings.isUsed ? excuses(text, objections) : fixes;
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

/** A file that imported nothing from `typing` may have been given a line for each of several names. */
function mergeImports(before: string, after: string): string {
  if (/^from typing import /m.test(before)) return after;
  return after.replace(/^from typing import \w+(?:[\r\n]+from typing import \w+)+$/m, (lines) => {
    const names = Array.from(lines.matchAll(/import (\w+)/g), ([, name]) => name!);
    return `from typing import ${names.sort(compareImported).join(', ')}`;
  });
}
