import { basename, dirname, join } from 'node:path';
import {
  PositionEncoding,
  Workspace as Engine,
  type Diagnostic,
} from '@astral-sh/ruff-wasm-nodejs';
import { isObject, listOf, type Schema as Table } from '../../../analyze/schema.js';
import type { Splice } from '../../edits.js';
import type { Workspace } from '../../language.js';
import { STANDARD_LIBRARY } from '../python/libraries.js';
import type { RuffSettings } from './ruff-settings.js';

/** What ruff's linter objects to. */
export interface Objection {
  readonly code: string;
  readonly message: string;
  readonly start: number;
  readonly fix: readonly Splice[] | undefined;
}

/** ruff's formatter and linter for one file. Neither has anything to say of text that does not parse. */
export interface Ruff {
  readonly format: (text: string, layout: Table) => string | undefined;
  readonly lint: (text: string) => Objection[];
}

/** It looks for unused and unsorted imports. Where the project uses ruff, also for its rules and idle `noqa`s. */
export function ruffFor(
  file: string,
  edited: string,
  settings: RuffSettings,
  workspace: Workspace,
): Ruff {
  /** Runs `work` under the first of the settings that this build of ruff takes. */
  function under<Result>(
    choices: readonly Table[],
    work: (engine: Engine) => Result,
  ): Result | undefined {
    for (const each of choices) {
      const key = JSON.stringify(each);
      try {
        return work(
          workspace.cached('ruff', key, key, () => new Engine(each, PositionEncoding.Utf16)),
        );
      } catch {
        // The settings are for another version, or the text does not parse, which the proof reports.
      }
    }
    return undefined;
  }

  const { layout, lint: rules, isUsed } = withFirstParty(settings, file, edited, workspace);
  const imports = ['F401', 'I001'];
  const whole = {
    ...rules,
    'extend-select': [...listOf(rules['extend-select'] ?? []), ...imports, 'RUF100'],
  };
  const choices = [
    ...(isUsed ? [{ ...layout, lint: whole }] : []),
    { 'line-length': layout['line-length'], lint: { select: imports, isort: rules.isort } },
    { lint: { select: imports } },
  ];
  return {
    format: (text, style) =>
      under([style, { 'line-length': style['line-length'] }], (engine) => engine.format(text)),
    lint: (text) =>
      toObjections(text, under(choices, (engine) => engine.check(text) as Diagnostic[]) ?? []),
  };
}

function toObjections(text: string, found: readonly Diagnostic[]): Objection[] {
  const starts = [
    0,
    ...[...text.matchAll(/\r\n?|\n/g)].map(({ 0: end, index }) => index + end.length),
  ];
  const offsetOf = ({ row, column }: Diagnostic['start_location']): number =>
    (starts[row - 1] ?? text.length) + column - 1;
  return found.map(({ code, message, start_location: start, fix }) => ({
    code: code ?? '',
    message,
    start: offsetOf(start),
    fix: fix?.edits.map(({ content, location, end_location: end }) => ({
      start: offsetOf(location),
      end: offsetOf(end),
      text: content ?? '',
    })),
  }));
}

/** This build of ruff has no files, so it is told which of the imported modules it would find. */
function withFirstParty(
  settings: RuffSettings,
  file: string,
  text: string,
  workspace: Workspace,
): RuffSettings {
  const { roots } = settings;
  const isort = isObject(settings.lint.isort) ? settings.lint.isort : {};
  const names = new Set(
    Array.from(text.matchAll(/^[ \t]*(?:from|import) +(\w+)/gm), ([, name]) => name!),
  );
  const isModule = (name: string): boolean =>
    roots.some((root) => workspace.kind(join(root, `${name}.py`)) === 'file');
  let top = file;
  while (workspace.kind(join(dirname(top), '__init__.py')) === 'file' && dirname(top) !== top)
    top = dirname(top);
  // The marker is not written yet. It goes beside this file, or beside a module that this imports.
  const isMarkerOwn = roots.includes(dirname(file)) || [...names].some(isModule);
  const isOwn = (name: string): boolean =>
    isModule(name) ||
    roots.some((root) => workspace.kind(join(root, name)) === 'folder') ||
    (top !== file && name === basename(top)) ||
    (isMarkerOwn && name.includes('inline_headers'));
  const stated = JSON.stringify(isort);
  const own = [...names].filter(
    (name) => !STANDARD_LIBRARY.has(name) && !stated.includes(`"${name}"`) && isOwn(name),
  );
  const known = [...listOf(isort['known-first-party'] ?? []), ...own];
  return {
    ...settings,
    lint: { ...settings.lint, isort: { ...isort, 'known-first-party': known } },
  };
}
