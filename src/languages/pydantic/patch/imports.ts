import { dirname, join } from 'node:path';
import type { Edit, EditScope } from '../../language.js';
import type { Source } from '../../literal/tree.js';
import { canonical } from '../evaluate/attributes.js';
import { lookup } from '../evaluate/scope.js';
import { is, nameOf, type Scope } from '../evaluate/values.js';
import { MARKER, MARKER_CLASS, markerSource } from '../marker.js';
import { textOf, type Import, type Span, type Statement } from '../python/ast.js';
import { STANDARD_LIBRARY } from '../python/libraries.js';
import { inside, type Modules } from '../python/modules.js';
import { publishBeside } from './packaging.js';
import type { Project } from './project.js';
import type { Setting } from './references.js';
import { bindingOf } from './syntax.js';
import { appendItem, insert, lineEnd, lineStart, newlineOf } from './text.js';

/** A name to write, and the edits that make it mean the right thing. */
export interface Named {
  readonly name: string;
  readonly edits: readonly Edit[];
}

/** The sections that isort and ruff keep imports in. */
const SECTION = { future: 0, standard: 1, library: 2, project: 3, relative: 4 } as const;

export interface Marker extends Named {
  readonly update: readonly Edit[];
}

export interface Importer {
  readonly library: (module: string, member: string) => Named;
  /** With `needsCurrent`, `update` replaces a marker that an earlier release wrote. */
  readonly marker: (scope: EditScope, needsCurrent: boolean) => Marker;
}

export type ImporterAt = (offset: number) => Importer;

/** Imports for code at `start`. The same need gives the same edits, so tools can share them. */
export function importer(
  project: Project,
  { source, start }: Pick<Span, 'source' | 'start'>,
): Importer {
  const { importers, machine } = project;
  const { file } = source;
  if (!importers.has(file))
    importers.set(file, createImporter(project, source, machine.load(file)!));
  return importers.get(file)!(start);
}

function createImporter(project: Project, source: Source, scope: Scope): ImporterAt {
  const { modules } = project;
  const body = scope.body!;
  const newline = newlineOf(source);
  // Whatever is imported before the first definition is there for all of them.
  const firstUse = body.findIndex(mayNeedImport);
  const head = firstUse < 0 ? body : body.slice(0, firstUse);
  const imports = head.filter((each) => each.kind === 'import');

  const moduleOf = ({ from, names }: Import): string =>
    from ? '.'.repeat(from.level) + from.parts.join('.') : names[0]!.name;
  function sectionOf(statement: Import): number {
    const dotted = moduleOf(statement);
    const parts = dotted.split('.');
    if (dotted.startsWith('.')) return SECTION.relative;
    if (dotted === '__future__') return SECTION.future;
    if (STANDARD_LIBRARY.has(parts[0]!)) return SECTION.standard;
    const members = statement.names.map(({ name }) => name);
    return modules.rootOf(source.file, { level: 0, parts }, members)
      ? SECTION.project
      : SECTION.library;
  }

  const running = importsThatRun(body);

  function existing(full: string, member: string, offset: number): string | undefined {
    for (const { from, names, start } of running) {
      if (start > offset) break;
      for (const { name, alias = name } of names) {
        const binding = scope.names.get(alias);
        if (from ? name !== member : `${canonical(name)}.${member}` !== full) continue;
        const meant = from ? full : canonical(name);
        if (binding && nameOf(binding.get()) === meant) return from ? alias : `${alias}.${member}`;
      }
    }
    return undefined;
  }

  /** Whether the file means something else by `name`: at its top, through a `*`, or in a function. */
  function isTaken(name: string, full: string): boolean {
    const whole = { source, start: 0, end: source.text.length };
    const value = lookup(project.machine, scope, name, whole);
    if (scope.names.has(name) || !is(value, 'unknown')) return nameOf(value) !== full;
    const settings = project.references.within(name, whole);
    const isImport = ({ statements }: Setting): boolean =>
      statements.some(
        (each) => each.kind === 'import' && canonical(`${moduleOf(each)}.${name}`) === full,
      );
    const isBare = ({ span }: Setting): boolean => source.text[span.start - 1] !== '.';
    return settings.some(isBare) && !settings.some(isImport);
  }

  /** `member`, or another name for it if that one is taken. */
  function free(full: string, member: string): { name: string; clause: string } {
    let name = member;
    while (isTaken(name, full)) name = `_${name}`;
    return { name, clause: name === member ? member : `${member} as ${name}` };
  }

  function addLines(lines: readonly string[], section: number, module: string): Edit {
    const text = lines.join(newline);
    const peers = imports.filter((each) => sectionOf(each) === section && lines.length === 1);
    const sortsLater = (each: Import): boolean =>
      each.from !== undefined && moduleOf(each).toLowerCase() > module;
    const next = peers.find(sortsLater);
    if (next && lineStart(source, next.start) === next.start)
      return insert(
        source,
        startWithComments(source, next.start, next === body[0]),
        text + newline,
      );

    // The project's own modules may only be found once the last of them has been.
    const previous =
      peers.at(-1) ??
      (section >= SECTION.project
        ? imports.at(-1)
        : imports.findLast(
            (each, at) =>
              sectionOf(each) < section &&
              imports.slice(0, at).every((before) => sectionOf(before) < section),
          ));
    // Not at the end of that line, where another edit may add a name to it.
    if (previous)
      return insert(
        source,
        nextLine(previous, body),
        (peers.length > 0 ? '' : newline) + text + newline,
      );
    const [first, second] = body;
    const isDocstring = first?.kind === 'expression' && first.value.kind === 'constant';
    const start = (isDocstring ? second : first)?.start ?? source.text.length;
    return insert(source, lineStart(source, start), text + newline.repeat(2));
  }

  function library(module: string, member: string): Named {
    const full = `${module}.${member}`;
    const { name, clause } = free(full, member);
    const statement = imports.find(
      (each) => each.from && moduleOf(each) === module && each.names[0]!.name !== '*',
    );
    if (statement) return { name, edits: addName(statement, clause) };
    const section = STANDARD_LIBRARY.has(module) ? SECTION.standard : SECTION.library;
    return { name, edits: [addLines([`from ${module} import ${clause}`], section, module)] };
  }

  function writeMarker(file: string): Edit {
    const old = project.workspace.read(file) ?? '';
    const text = markerSource().replaceAll('\n', old ? newlineOf({ file, text: old }) : newline);
    return { file, start: 0, end: old.length, text };
  }

  function marker(editScope: EditScope): Marker {
    const home = project.markerFor(source.file, editScope);
    const file = join(home.folder, `${home.module}.py`);
    const isTopLevel = !home.prefix && dirname(source.file) === home.folder;
    const created = home.found
      ? []
      : [
          writeMarker(file),
          ...(isTopLevel ? publishBeside(project.workspace, source.file, home.module) : []),
        ];
    // A project may have moved or renamed the one that this file imports.
    const imported = running.flatMap((each) => fileImportedBy(modules, each, MARKER_CLASS) ?? []);
    const earlier = [...new Set([file, ...imported])].filter(
      (each) => project.markerAt(each) === 'earlier',
    );
    return { ...importMarker(home, created), update: earlier.map(writeMarker) };
  }

  function importMarker(
    { folder, prefix, module }: ReturnType<Project['markerFor']>,
    edits: readonly Edit[],
  ): Named {
    const { name, clause } = free(MARKER, MARKER_CLASS);
    const line = (from: string): string => `from ${from}${module} import ${clause}`;
    if (prefix !== undefined) {
      const section = prefix.startsWith('.') ? SECTION.relative : SECTION.project;
      return { name, edits: [...edits, addLines([line(prefix)], section, prefix + module)] };
    }

    // Nothing shows whether the file runs as a script or in a package. A type checker sees one way.
    const checking = at(head.at(-1)?.start ?? 0).library('typing', 'TYPE_CHECKING');
    const indent =
      /^(?:\t| +)(?=\S)/m.exec(source.text.slice(body[firstUse]?.start))?.[0] === '\t'
        ? '\t'
        : '    ';
    const inPackage = project.workspace.read(join(folder, '__init__.py')) !== undefined;
    const [test, yes, no] = inPackage ? ['or', '.', ''] : ['or not', '', '.'];
    const lines = [
      `if ${checking.name} ${test} __package__:`,
      indent + line(yes),
      'else:',
      indent + line(no),
    ];
    return {
      name,
      edits: [...edits, ...checking.edits, addLines(lines, SECTION.relative, module)],
    };
  }

  let marked: Marker | undefined;
  const added = new Map<string, Named>();
  function at(offset: number): Importer {
    return {
      library(module, member) {
        const name = existing(`${module}.${member}`, member, offset);
        if (name) return { name, edits: [] };
        if (!added.has(member)) added.set(member, library(module, member));
        return added.get(member)!;
      },
      marker(editScope, needsCurrent) {
        marked ??= marker(editScope);
        const name = existing(MARKER, MARKER_CLASS, offset);
        const update = needsCurrent ? marked.update : [];
        return name ? { name, edits: [], update } : { ...marked, update };
      },
    };
  }
  return at;
}

/** The project's file that the statement takes `name` from, if it takes that name. */
function fileImportedBy(
  modules: Modules,
  { source, from, names }: Import,
  name: string,
): string | undefined {
  if (!from || !names.some((each) => each.name === name)) return undefined;
  const root = modules.rootOf(source.file, from, [name]);
  return root === undefined ? undefined : modules.fileOf(inside(root, from.parts));
}

/** Imports `name` by the statement that imports `sibling` straight from `file`, if there is one. */
export function importBeside(
  { machine, modules }: Project,
  source: Source,
  sibling: string,
  name: string,
  file: string,
): Edit[] | undefined {
  const statement = machine
    .parse(source.file)
    ?.filter((each) => each.kind === 'import')
    .find((each) => fileImportedBy(modules, each, sibling) === file);
  return statement && addName(statement, name);
}

/** Those under a condition too, but not those for type checkers alone: annotations are evaluated. */
function importsThatRun(body: readonly Statement[]): Import[] {
  return body.flatMap((statement) => {
    if (statement.kind === 'try') return importsThatRun(statement.body);
    if (statement.kind !== 'if') return statement.kind === 'import' ? [statement] : [];
    return importsThatRun(textOf(statement.test).startsWith('not ') ? statement.yes : statement.no);
  });
}

function mayNeedImport(statement: Statement): boolean {
  if (statement.kind === 'expression' && statement.value.kind === 'constant') return false;
  const type = bindingOf(statement)?.value;
  if (type?.kind === 'subscript' || (type?.kind === 'binary' && type.operator === '|')) return true;
  return /^[ \t]*(async +)?(def|class) |json_schema\(|input_?[sS]chema["']?\s*[=:]/m.test(
    textOf(statement),
  );
}

/** The start of the line after a statement, and after any that follow it behind a semicolon. */
function nextLine(statement: Statement, body: readonly Statement[]): number {
  let end = lineEnd(statement.source, statement.end);
  for (const next of body.slice(body.indexOf(statement) + 1)) {
    if (next.start >= end) break;
    end = lineEnd(next.source, next.end);
  }
  return end + (statement.source.text.startsWith('\r\n', end) ? 2 : 1);
}

/** A comment just above an import belongs to it, unless it heads the file. */
function startWithComments(source: Source, offset: number, isFirst: boolean): number {
  let start = offset;
  while (start > 0 && !isFirst) {
    const above = lineStart(source, start - newlineOf(source).length);
    if (source.text[above] !== '#' || above === start) break;
    start = above;
  }
  return start;
}

/** isort's order for the names of one import: constants, then classes, then the rest. */
export function compareImported(a: string, b: string): number {
  const key = (name: string): string =>
    `${/^[A-Z_]{2,}$/.test(name) ? 0 : /^[A-Z]/.test(name) ? 1 : 2}${name.toLowerCase()}`;
  return key(a) < key(b) ? -1 : Number(key(a) > key(b));
}

function addName(statement: Import, clause: string): Edit[] {
  const { source, names, end } = statement;
  const next = names.find(({ name }) => compareImported(name, clause.split(' ')[0]!) > 0);
  if (!next) {
    const last = names.at(-1)!;
    return last.end === end ? [insert(source, end, `, ${clause}`)] : appendItem(last, end, clause);
  }
  const before = source.text.slice(lineStart(source, next.start), next.start);
  const ownLine = /^\s*$/.test(before) && source.text[end - 1] === ')';
  return [
    insert(source, next.start, ownLine ? `${clause},${newlineOf(source)}${before}` : `${clause}, `),
  ];
}
