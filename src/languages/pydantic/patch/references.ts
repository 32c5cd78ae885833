import { basename } from 'node:path';
import { append } from '../../../collections.js';
import type { Place, Workspace } from '../../language.js';
import type { Source } from '../../literal/tree.js';
import type { Interpreter } from '../evaluate/interpreter.js';
import type { Expression, Import, ModuleName, Span, Statement } from '../python/ast.js';
import { isKnownLibrary } from '../python/libraries.js';
import { inside, moduleOf, type Modules } from '../python/modules.js';
import { bindingOf, expressionsAround, isInside, lastName, statementsAround } from './syntax.js';
import { indexWords, WORD } from './words.js';

/** A place in the source, with what stands around it. */
export interface Setting {
  readonly span: Span;
  /** The outermost first. None in a file that does not parse, or in a statement such as `assert`. */
  readonly statements: readonly Statement[];
  /** Those of the innermost statement, the outermost first. */
  readonly expressions: readonly Expression[];
}

export interface References {
  at(span: Span): Setting;
  spanOf(place: Place): Span;
  /**
   * Every place in the repository that may mean the `name` that `file` declares, short of imports.
   * It goes by the name, so it errs on the side of too many.
   */
  to(name: string, file: string): Setting[];
  /** The words `name` in the code of `span`. */
  within(name: string, span: Span): Setting[];
}

/** A repository's Python files, by each word in them and by the last name of their module. */
interface Index {
  readonly words: Map<string, string[]>;
  readonly modules: Map<string, string[]>;
  readonly notebooks: readonly string[];
}

/** How many modules may hand a name on before it is taken to be the one that is looked for. */
const RE_EXPORTS = 8;

export function createReferences(
  machine: Interpreter,
  workspace: Workspace,
  modules: Modules,
): References {
  const indexes = new Map<string, Index>();
  const sources = new Map<string, Source>();

  function indexFor(file: string): Index {
    const known = indexes.get(file);
    if (known) return known;
    const [files, notebooks] = ['.py', '.ipynb'].map((ending) =>
      workspace.projectFiles(file).filter((name) => name.endsWith(ending)),
    ) as [string[], string[]];
    const index: Index = { words: new Map(), modules: new Map(), notebooks };
    for (const each of [file, ...files]) indexes.set(each, index);
    for (const each of files) {
      append(index.modules, basename(moduleOf(each)), each);
      for (const word of new Set(workspace.peek(each).match(WORD))) append(index.words, word, each);
    }
    return index;
  }

  function sourceOf(file: string): Source {
    if (!sources.has(file))
      sources.set(file, machine.parse(file)?.[0]?.source ?? { file, text: workspace.peek(file) });
    return sources.get(file)!;
  }

  function at(span: Span): Setting {
    const statements = statementsAround(machine.parse(span.source.file) ?? [], span);
    const last = statements.at(-1);
    return { span, statements, expressions: last ? expressionsAround(last, span) : [] };
  }

  function wordsIn(name: string, source: Source, start = 0, end = Infinity): Setting[] {
    const { file, text } = source;
    const words = workspace.cached('python words', file, text, () => indexWords(text));
    return (words.get(name) ?? []).flatMap(({ offset, isQuoted }) => {
      if (offset < start || offset >= end) return [];
      const setting = at({ source, start: offset, end: offset + name.length });
      return (isQuoted ? isQuotedName(setting) : !isLabel(setting)) ? [setting] : [];
    });
  }

  /**
   * Whether `name` in the module `from`, as `importer` names it, may be what `declaring` declares.
   * A module that cannot be located may be any of the repository's that has its last name.
   */
  function mayOffer(
    importer: string,
    from: ModuleName,
    name: string,
    declaring: string,
    depth = 0,
  ): boolean {
    if (from.level === 0 && isKnownLibrary(from.parts[0] ?? '')) return false;
    const root = modules.rootOf(importer, from, [name]);
    const located = root === undefined ? undefined : modules.fileOf(inside(root, from.parts));
    const files = located
      ? [located]
      : (indexFor(declaring).modules.get(from.parts.at(-1) ?? '') ?? []);
    return files.some((file) => {
      if (depth > RE_EXPORTS || workspace.real(file) === workspace.real(declaring)) return true;
      const body = machine.parse(file) ?? [];
      if (body.some((each) => declares(each, name))) return false;
      const source = body
        .filter((each) => each.kind === 'import')
        .find(({ names }) => names.some((each) => each.name === name && !each.alias));
      return !source?.from || mayOffer(file, source.from, name, declaring, depth + 1);
    });
  }

  /** Whether `models.Site` or `getattr(models, "Site")` may be the `Site` of `declaring`. */
  function mayBeMember({ span, expressions }: Setting, name: string, declaring: string): boolean {
    const { file, text } = span.source;
    const parent = expressions.at(-2);
    if (parent?.kind === 'call' && lastName(parent.callee) === 'getattr') return true;
    if (text[span.start - 1] !== '.') return false;
    // Anything may hold a method.
    if (!machine.parse(declaring)?.some((each) => declares(each, name))) return true;
    const parts = /[\w.]*(?=\.$)/
      .exec(text.slice(Math.max(0, span.start - 200), span.start))![0]
      .split('.');
    const imports = wordsIn(parts[0]!, span.source).flatMap(({ statements }) =>
      statements.filter((each) => each.kind === 'import'),
    );
    if (imports.length === 0) return /import_module|__import__/.test(text);
    return imports.some(({ from, names }) => {
      const head =
        names.find(({ alias }) => alias === parts[0])?.name.split('.') ?? parts.slice(0, 1);
      const module = {
        level: from?.level ?? 0,
        parts: [...(from?.parts ?? []), ...head, ...parts.slice(1)],
      };
      return mayOffer(file, module, name, declaring);
    });
  }

  function to(name: string, declaring: string, seen = new Set<string>()): Setting[] {
    if (seen.size === seen.add(`${name}:${declaring}`).size) return [];
    return [...new Set([declaring, ...(indexFor(declaring).words.get(name) ?? [])])].flatMap(
      (file) => {
        const source = sourceOf(file);
        const body = machine.parse(file);
        const offers = ({ from }: Import): boolean =>
          !!from && mayOffer(file, from, name, declaring);
        let isBound =
          file === declaring ||
          !body ||
          body.some(
            (each) => each.kind === 'import' && each.names[0]?.name === '*' && offers(each),
          );
        const renamed: Setting[] = [];
        const found = wordsIn(name, source).filter(({ span, statements }) => {
          const statement = statements.at(-1);
          if (statement?.kind !== 'import') return true;
          const imported = statement.names.find((each) => each.start === span.start);
          if (!imported || !offers(statement)) return false;
          if (imported.alias && imported.alias !== name)
            renamed.push(...to(imported.alias, file, seen));
          else isBound = true;
          return false;
        });
        return [
          ...found.filter(
            (each) => (isBound && !isShadowed(each, name)) || mayBeMember(each, name, declaring),
          ),
          ...renamed,
        ];
      },
    );
  }

  /** A notebook is not parsed, so its import of the name stands for whatever it does with it. */
  function inNotebooks(name: string, declaring: string): Setting[] {
    const imported = new RegExp(
      String.raw`from ([\w.]+) import (?:\([^)]*|[\w, ]*)\b${name}\b`,
      'g',
    );
    return indexFor(declaring).notebooks.flatMap((file) => {
      const source = { file, text: workspace.peek(file) };
      return [...source.text.matchAll(imported)]
        .filter(([, module]) =>
          mayOffer(file, { level: 0, parts: module!.split('.') }, name, declaring),
        )
        .map(({ 0: { length }, index }) => ({
          span: { source, start: index, end: index + length },
          statements: [],
          expressions: [],
        }));
    });
  }

  return {
    at,
    to: (name, file) => [...to(name, file), ...inNotebooks(name, file)],
    spanOf: ({ file, offset, end }) => ({ source: sourceOf(file), start: offset, end }),
    within: (name, { source, start, end }) => wordsIn(name, source, start, end),
  };
}

function declares(statement: Statement, name: string): boolean {
  const isNamed = statement.kind === 'class' || statement.kind === 'function';
  return (isNamed ? statement : bindingOf(statement))?.name === name;
}

function isShadowed({ span, statements }: Setting, name: string): boolean {
  return statements.some(
    (each) =>
      each.kind === 'function' &&
      span.start >= each.bodyStart &&
      each.parameters.some((parameter) => parameter.name === name),
  );
}

/** A word that gives something a name: after `def` or `class`, before `:` or `=`, or a keyword. */
function isLabel({ span, statements, expressions }: Setting): boolean {
  const [statement, inner] = [statements.at(-1), expressions.at(-1)];
  if (inner?.kind === 'call')
    return inner.items.some(({ keyword, start }) => keyword && start === span.start);
  if (statement?.kind === 'assign')
    return inner?.kind === 'name' && statement.targets.includes(inner);
  if (inner || !statement) return false;
  const before = span.source.text.slice(Math.max(0, span.start - 20), span.start);
  if (statement.kind === 'function' && statement.parameters.some((each) => isInside(span, each)))
    return true;
  return statement.kind === 'declare' || /\b(def|class|type)\s+$/.test(before);
}

/** Whether a word in a string can stand for a type: in an annotation, or in `list["Site"]`. */
function isQuotedName({ span, statements, expressions }: Setting): boolean {
  const [statement, parent] = [statements.at(-1), expressions.at(-2)];
  if (expressions.at(-1)?.kind !== 'constant') return false;
  if (parent?.kind === 'call')
    return /^(getattr|cast|TypeAdapter|ForwardRef)$/.test(lastName(parent.callee));
  if (parent?.kind === 'subscript') {
    const head = lastName(parent.object);
    return head === 'Annotated' ? isInside(span, parent.items[0]!) : head !== 'Literal';
  }
  if (parent) return false;
  const isIn = (type: Expression | undefined): boolean => type === expressions[0];
  if (statement?.kind === 'function')
    return isIn(statement.returns) || statement.parameters.some((each) => isIn(each.annotation));
  return (
    statement?.kind === 'declare' &&
    (isIn(statement.annotation) || lastName(statement.annotation) === 'TypeAlias')
  );
}
