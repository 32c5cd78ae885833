import { closure } from '../../../collections.js';
import { textOf, type Span } from '../python/ast.js';
import { LOADS_DATA } from '../python/data-files.js';
import { isInstalled } from '../python/environment.js';
import { REGISTERS } from '../python/libraries.js';
import type { Modules } from '../python/modules.js';
import type { Sources } from '../python/parse.js';
import { contains, isNode, pathTo, type SyntaxNode } from '../python/path.js';
import type { Survey } from '../survey.js';
import { keyUseAt, spellsKey, type Write } from './keys.js';

/**
 * The code that an annotation can reach, found by following names from file to file. It errs on the
 * side of too much, and all the rest is never run for its own sake.
 */
export interface Reach {
  /** The files with code that bears on a tool. */
  readonly files: ReadonlySet<string>;
  /** The files that had to be parsed and cannot be. */
  readonly unreadable: ReadonlySet<string>;
  readonly writes: readonly Write[];
  /** The files that pass the key on, to code that may write it. */
  readonly handing: ReadonlySet<string>;
  /** Whether the source at `span` writes an annotation, registers a tool or names what does. */
  bears(span: Span): boolean;
  /** Whether it does so for an annotation's sake. */
  carries(span: Span): boolean;
  /** The names that are called, or used to parse data, anywhere. */
  readonly called: ReadonlySet<string>;
  /** The names that are used in any other way. */
  readonly used: ReadonlySet<string>;
}

/**
 * What a name stands for. Calling a `shape`, which is a model or a handler, leads nowhere. Any use
 * of a `source` or a `registrar` may. A `setup` takes no arguments, so it is run without its callers.
 */
type Role = 'key' | 'source' | 'shape' | 'registrar' | 'setup';

const STRENGTH: readonly Role[] = ['setup', 'shape', 'registrar', 'source', 'key'];

interface FileState {
  /** The names that have been searched for. */
  readonly searched: Map<string, Role>;
  /** The names that it binds itself. */
  readonly own: Map<string, Role>;
  /** Whether an annotation is behind each offset that bears on a tool. */
  readonly offsets: Map<number, boolean>;
}

/** The SDK's own name for the key. */
const SDK_KEY = 'X_MCP_HEADER_KEY';
const KEY_TEXT = /mcp(?:[-_]?(?:param)?|['"], *['"])header|x-mcp-?['"{%]|\\[ux]/gi;
const REGISTRATIONS = new RegExp(REGISTERS, 'g');
/** Code that may change a tool after it has been listed. */
const LISTINGS = /\.(?:parameters|input_?[sS]chema)(?=\[|\.get\()/g;
/** Code that runs what its text does not show. */
const PLUGINS = /entry_points\(|(?<![\w.])exec\(/g;
/** Where a middleware or a server's subclass lists tools anew, so may any code that gets a schema whole. */
const RELISTS = /\bdef (?:on_)?list_tools\(\s*self\b/;
const SCHEMAS = /\.(?:parameters|input_?[sS]chema)\b/g;
const PARSES = /^(model_(validate\w*|construct)|parse_\w+|from_\w+)$/;

/** `wanted` are the files whose tools are to be read, whether or not an annotation reaches them. */
export function findReach(
  survey: Survey,
  modules: Modules,
  sources: Sources,
  wanted: readonly string[],
): Reach {
  const states = new Map<string, FileState>();
  const unreadable = new Set<string>();
  const writes: Write[] = [];
  const handing = new Set<string>();
  const [called, used] = [new Set<string>(), new Set<string>()];

  function stateOf(file: string): FileState {
    let state = states.get(file);
    if (!state)
      states.set(file, (state = { searched: new Map(), own: new Map(), offsets: new Map() }));
    return state;
  }

  /** The path to each match of a pattern. A file without one is not parsed. */
  function search(file: string, pattern: RegExp): [SyntaxNode[], number, string][] {
    const matches = [...modules.peek(file).matchAll(pattern)];
    const body = matches.length > 0 ? sources.statements(file) : [];
    if (!body) unreadable.add(file);
    return matches.map(({ 0: text, index }) => {
      const offset = index + Math.max(0, text.search(/\w+\W*$/));
      return [pathTo(body ?? [], offset), offset, text];
    });
  }

  /** Notes that the code at `offset` bears on a tool, and so do the names that it defines. */
  function mark(file: string, path: readonly SyntaxNode[], offset: number, role: Role): void {
    const { offsets, own } = stateOf(file);
    const carries = role !== 'registrar' && role !== 'setup';
    offsets.set(offset, carries || (offsets.get(offset) ?? false));
    for (const [name, itsRole] of holdersOf(path, offset, carries)) raise(own, name, itsRole);
  }

  function markKey(file: string, path: readonly SyntaxNode[], offset: number): void {
    const use = keyUseAt(path);
    if (use === 'named') {
      for (const name of boundBy(path.at(-2)!)) raise(stateOf(file).own, name, 'key');
    } else if (use !== 'read') mark(file, path, offset, 'source');
    if (typeof use === 'object') writes.push(use);
    if (use === 'handed') handing.add(file);
  }

  function markName(
    file: string,
    path: readonly SyntaxNode[],
    offset: number,
    name: string,
    role: Role,
  ): void {
    const [node, parent] = path.toReversed();
    if (isNode(parent, 'import') && node && 'alias' in node) {
      if (node.name === name) raise(stateOf(file).own, node.alias ?? name, role);
    } else if (!isReference(path, name)) return;
    else if (role === 'key') markKey(file, path, offset);
    else if (isHarmless(path, offset, role)) called.add(name);
    else {
      used.add(name);
      mark(file, path, offset, role);
    }
  }

  /** Follows the names that a file can see. Gives whether it now binds more of them. */
  function follow(file: string): boolean {
    const { searched, own } = stateOf(file);
    const visible = new Map<string, Role>([[SDK_KEY, 'key']]);
    for (const other of survey.importsOf(file)) {
      for (const [name, role] of states.get(other)?.own ?? []) raise(visible, name, role);
    }
    const before = JSON.stringify([...own]);
    // A package and a wildcard pass on names that they do not spell.
    if (file.endsWith('__init__.py') || /\bimport \*/.test(modules.peek(file))) {
      for (const [name, role] of visible) if (name !== SDK_KEY) raise(own, name, role);
    }
    for (;;) {
      for (const [name, role] of own) raise(visible, name, role);
      const fresh = [...visible].filter(([name, role]) => searched.get(name) !== role);
      if (fresh.length === 0) return JSON.stringify([...own]) !== before;
      for (const [name, role] of fresh) searched.set(name, role);
      const names = fresh.map(([name]) => name).join('|');
      const pattern = new RegExp(`(?<![\\w\\x80-\\uffff])(?:${names})(?![\\w\\x80-\\uffff])`, 'g');
      for (const [path, offset, name] of search(file, pattern)) {
        markName(file, path, offset, name, visible.get(name)!);
      }
    }
  }

  function spread(start: Iterable<string>, within?: ReadonlySet<string>): void {
    const pending = new Set(start);
    const first = new Set(pending);
    for (const file of pending) {
      pending.delete(file);
      const grew = follow(file) || (first.has(file) && stateOf(file).own.size > 0);
      first.delete(file);
      for (const importer of grew ? survey.importersOf(file) : []) {
        // A test that makes no tool and writes no annotation only uses what the server has.
        const isIdle =
          survey.isTest(importer) && !survey.registers(importer) && !states.has(importer);
        if (!isIdle && (!within || within.has(importer))) pending.add(importer);
      }
    }
  }

  for (const file of survey.mentioning) {
    const strings = new Set<SyntaxNode | undefined>();
    for (const [path, offset] of search(file, KEY_TEXT)) {
      if (!strings.has(path.at(-1)) && spellsKey(path)) markKey(file, path, offset);
      strings.add(path.at(-1));
    }
  }
  for (const file of survey.loading.keys()) {
    for (const [path, offset] of search(file, LOADS_DATA))
      if (isCode(path)) mark(file, path, offset, 'source');
  }
  spread([...survey.mentioning, ...survey.loading.keys()]);

  const bearing = (): string[] =>
    [...states].flatMap(([file, { offsets }]) => (offsets.size > 0 ? file : []));
  const carrying = new Set(bearing());
  const related = [...closure([...carrying, ...wanted], (file) => survey.importersOf(file))].filter(
    (file) => carrying.has(file) || !survey.isTest(file),
  );
  const candidates = new Set([...related, ...helpersOf(related, survey, modules)]);
  for (const file of candidates) {
    const found = [
      ...(survey.registers(file) ? search(file, REGISTRATIONS) : []),
      ...search(file, RELISTS.test(modules.peek(file)) ? SCHEMAS : LISTINGS),
      ...search(file, PLUGINS),
    ];
    for (const [path, offset] of found) if (isCode(path)) mark(file, path, offset, 'registrar');
  }
  spread(candidates, candidates);

  const sorted = new Map(
    [...states].map(([file, { offsets }]) => [file, [...offsets].sort(([a], [b]) => a - b)]),
  );
  const within = ({ source, start, end }: Span): (readonly [number, boolean])[] => {
    const offsets = sorted.get(source.file) ?? [];
    return offsets.slice(firstFrom(offsets, start), firstFrom(offsets, end));
  };
  return {
    files: new Set(bearing()),
    unreadable,
    writes,
    handing,
    bears: (span) => within(span).length > 0,
    carries: (span) => within(span).some(([, carries]) => carries),
    called,
    used,
  };
}

function firstFrom(offsets: readonly (readonly [number, boolean])[], offset: number): number {
  let [low, high] = [0, offsets.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (offsets[middle]![0] < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

function raise(roles: Map<string, Role>, name: string, role: Role): void {
  const known = roles.get(name);
  if (!known || STRENGTH.indexOf(known) < STRENGTH.indexOf(role)) roles.set(name, role);
}

/** The files that these import, and that register or change whichever tools they are given. */
function helpersOf(files: readonly string[], survey: Survey, modules: Modules): string[] {
  const imported = closure(
    files.flatMap((file) => survey.importsOf(file)),
    (file) => (file.endsWith('__init__.py') ? survey.importsOf(file) : []),
  );
  return [...imported].filter((file) => {
    if (survey.isAside(file)) return false;
    const text = modules.peek(file);
    return (
      file.endsWith('__init__.py') ||
      REGISTERS.test(text.replace(/^[ \t]*@.*/gm, '')) ||
      text.search(LISTINGS) >= 0 ||
      RELISTS.test(text)
    );
  });
}

/** Not a comment, and not a docstring. */
function isCode(path: readonly SyntaxNode[]): boolean {
  const [node, parent] = path.toReversed();
  if (isNode(node, 'constant'))
    return (
      typeof node.value === 'string' && /^\w+$/.test(node.value) && !isNode(parent, 'expression')
    );
  return (
    isNode(node, 'name') || isNode(node, 'attribute') || (node !== undefined && !('kind' in node))
  );
}

function isReference(path: readonly SyntaxNode[], name: string): boolean {
  const [node, parent, outer] = path.toReversed();
  if (isNode(parent, 'assign') && parent.targets.some((target) => target === node)) return false;
  if (isNode(node, 'name') || isNode(node, 'attribute')) return node.name === name;
  // A type in quotes, or an attribute that is asked for by its name.
  const isType =
    (parent && 'annotation' in parent && parent.annotation === node) || isNode(outer, 'subscript');
  return (
    isNode(node, 'constant') &&
    (isType || (isNode(outer, 'call') && textOf(outer.callee) === 'getattr'))
  );
}

/** `Site(…)`, `Site.model_validate(…)`, `isinstance(x, Site)`, `-> Site` and a local's type. */
function isHarmless(path: readonly SyntaxNode[], offset: number, role: Role): boolean {
  const [node, parent, outer] = path.toReversed();
  const enclosing = path.findLast((each) => isNode(each, 'function') || isNode(each, 'class'));
  if (isNode(enclosing, 'function')) {
    const local = path.slice(path.indexOf(enclosing)).find((each) => isNode(each, 'declare'));
    const types = [enclosing.returns, local?.annotation];
    if (types.some((type) => type && contains(type, offset))) return true;
  }
  if (isNode(outer, 'call') && textOf(outer.callee) === 'isinstance') return true;
  if (isNode(parent, 'call') && parent.callee === node) return role === 'shape' || role === 'setup';
  return role === 'shape' && isNode(parent, 'attribute') && PARSES.test(parent.name);
}

/** The names through which other code can get at what is at `offset`, each with its role. */
function holdersOf(
  path: readonly SyntaxNode[],
  offset: number,
  carries: boolean,
): [string, Role][] {
  const inBody = path.find((each) => isNode(each, 'function') && offset >= each.bodyStart);
  const holders: [string, Role][] = [];
  for (const node of path) {
    if (isNode(node, 'function') || isNode(node, 'class')) {
      const decorator = node.decorators.find((each) => REGISTERS.test(`@${textOf(each)}`));
      if (decorator && isNode(node, 'function')) {
        // Who else uses a registered handler does not matter. Who uses a package's server does.
        const server = /^\w+(?=\.)/.exec(textOf(decorator))?.[0];
        if (server && carries && isInstalled(node.source.file)) holders.push([server, 'source']);
        break;
      }
      const isSetup =
        isNode(node, 'function') && node.parameters.length === 0 && !isInstalled(node.source.file);
      const role = carries ? (inBody ? 'source' : 'shape') : isSetup ? 'setup' : 'registrar';
      if (!/^__\w+__$/.test(node.name)) holders.push([node.name, role]);
      if (isNode(node, 'function')) break;
    } else if (!isNode(node, 'if') && !isNode(node, 'for') && !isNode(node, 'try')) {
      // A field is only reached through its class.
      const names = holders.length > 0 ? [] : boundBy(node);
      for (const name of names) holders.push([name, carries ? 'source' : 'registrar']);
      break;
    }
  }
  return holders;
}

/** The names that a statement binds, or adds to: `TOOLS` in `TOOLS["a"] = x` and `TOOLS.append(x)`. */
function boundBy(node: SyntaxNode): string[] {
  if (isNode(node, 'name') || isNode(node, 'declare') || isNode(node, 'alias')) return [node.name];
  if (isNode(node, 'assign')) return node.targets.flatMap(boundBy);
  if (isNode(node, 'augment')) return boundBy(node.target);
  if (isNode(node, 'list')) return node.items.flatMap(({ value }) => boundBy(value));
  if (isNode(node, 'attribute') || isNode(node, 'subscript')) return boundBy(node.object);
  const callee =
    isNode(node, 'expression') && isNode(node.value, 'call') ? node.value.callee : undefined;
  return isNode(callee, 'attribute') && /^(append|extend|update|add|setdefault)$/.test(callee.name)
    ? boundBy(callee)
    : [];
}
