import { append } from '../../../collections.js';
import type { Place, Workspace } from '../../language.js';
import type { Source } from '../../literal/tree.js';
import type { Interpreter } from '../evaluate/interpreter.js';
import type { Expression, Import, Span, Statement } from '../python/ast.js';
import { isKnownLibrary } from '../python/libraries.js';
import { inside, type Modules } from '../python/modules.js';
import { bindingOf, expressionsAround, isInside, lastName, statementsAround } from './syntax.js';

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

interface Word {
  readonly offset: number;
  readonly isQuoted: boolean;
}

const TOKEN =
  /#[^\r\n]*|([A-Za-z]{0,2})(("""|''')(?:[^\\]|\\[^])*?\3|"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*')|[\p{L}\p{N}_]+/gu;
const WORD = /[\p{L}\p{N}_]+/gu;

export function createReferences(
  machine: Interpreter,
  workspace: Workspace,
  modules: Modules,
): References {
  const indexes = new Map<string | undefined, Map<string, string[]>>();
  const sources = new Map<string, Source>();

  /** For each word, the Python files of the repository that have it. */
  function indexFor(file: string): Map<string, string[]> {
    const files = workspace.projectFiles(file);
    let index = indexes.get(files[0]);
    if (index) return index;
    indexes.set(files[0], (index = new Map()));
    for (const each of files.filter((name) => name.endsWith('.py'))) {
      for (const word of new Set(workspace.peek(each).match(WORD))) append(index, word, each);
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

  /** Whether the import is seen to bring in something else of that name. */
  function importsOther({ source, from }: Import, name: string, declaring: string): boolean {
    if (!from) return true;
    const root = modules.rootOf(source.file, from, [name]);
    if (root === undefined) return isKnownLibrary(from.parts[0] ?? '');
    const file = modules.fileOf(inside(root, from.parts));
    if (file === undefined || workspace.real(file) === workspace.real(declaring)) return false;
    return machine.parse(file)?.some((each) => declares(each, name)) ?? false;
  }

  function to(name: string, declaring: string, seen = new Set<string>()): Setting[] {
    if (seen.size === seen.add(`${name}:${declaring}`).size) return [];
    return [...new Set([declaring, ...(indexFor(declaring).get(name) ?? [])])].flatMap((file) => {
      const source = sourceOf(file);
      let isBound = file === declaring || !machine.parse(file) || /import\s+\*/.test(source.text);
      const renamed: Setting[] = [];
      const found = wordsIn(name, source).filter(({ span, statements }) => {
        const statement = statements.at(-1);
        if (statement?.kind !== 'import') return true;
        const imported = statement.names.find((each) => each.start === span.start);
        if (!imported || importsOther(statement, name, declaring)) return false;
        if (imported.alias && imported.alias !== name)
          renamed.push(...to(imported.alias, file, seen));
        else isBound = true;
        return false;
      });
      return [...found.filter((each) => isBound || isMember(each)), ...renamed];
    });
  }

  return {
    at,
    to,
    spanOf: ({ file, offset, end }) => ({ source: sourceOf(file), start: offset, end }),
    within: (name, { source, start, end }) => wordsIn(name, source, start, end),
  };
}

/** Words in comments and docstrings are left out. Those in an f-string count as code. */
export function indexWords(text: string): Map<string, Word[]> {
  const words = new Map<string, Word[]>();
  for (const { 0: token, 1: prefix, 2: string, 3: triple, index } of text.matchAll(TOKEN)) {
    if (string === undefined) {
      if (token[0] !== '#') append(words, token, { offset: index, isQuoted: false });
      continue;
    }
    const isCode = /[ft]/i.test(prefix!);
    if (triple && !isCode) continue;
    for (const part of string.matchAll(isCode ? /\{[^}]*/g : /[^]+/g)) {
      for (const word of part[0].matchAll(WORD)) {
        const offset = index + prefix!.length + part.index + word.index;
        append(words, word[0], { offset, isQuoted: !isCode });
      }
    }
  }
  return words;
}

function declares(statement: Statement, name: string): boolean {
  const isNamed = statement.kind === 'class' || statement.kind === 'function';
  return (isNamed ? statement : bindingOf(statement))?.name === name;
}

/** As in `models.Site` or `getattr(models, "Site")`, which need no import of the name. */
function isMember({ span: { source, start }, expressions }: Setting): boolean {
  const parent = expressions.at(-2);
  return (
    source.text[start - 1] === '.' ||
    (parent?.kind === 'call' && lastName(parent.callee) === 'getattr')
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
  if (
    statement.kind === 'function' &&
    statement.parameters.some(({ start }) => start === span.start)
  )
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
