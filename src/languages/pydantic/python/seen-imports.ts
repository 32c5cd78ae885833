import { dirname } from 'node:path';
import type { ModuleName } from './ast.js';
import { isAlwaysThere } from './libraries.js';
import { inside, parseModuleName, type Modules } from './modules.js';

/** An import as a text search sees it. One in a string is taken too. */
export interface SeenImport {
  readonly level: number;
  /** The folder that the name starts from. */
  readonly root: string;
  readonly file: string;
}

export type ImportFinder = (file: string, text?: string) => SeenImport[];

interface Wanted {
  readonly name: ModuleName;
  /** The imported names that may be submodules. */
  readonly members: readonly string[];
}

interface Statement {
  readonly wanted: readonly Wanted[];
  /** What it means in the folder where it was last seen. A walk takes one folder at a time. */
  last?: { readonly folder: string; readonly seen: readonly SeenImport[] };
}

const LIST = /\([^)]{0,20000}\)|(?:\\\r?\n|[^\r\n#;]){0,2000}/y;
const STATEMENT = /(?:^|[:;\r\uFEFF])[ \t]*(?:from[ \t]+(\S+)[ \t]+)?import ([^]*)/;

/** Finds the files that a file imports, without parsing it. Most statements repeat. */
export function createImportFinder(modules: Modules): ImportFinder {
  const statements = new Map<string, Statement>();

  function resolve(file: string, { name, members }: Wanted): SeenImport[] {
    const root = modules.rootOf(file, name, members);
    if (root === undefined) return [];
    const module = inside(root, name.parts);
    const own = modules.fileOf(module);
    const submodules = !own || own.endsWith('__init__.py') ? members : [];
    return [own, ...submodules.map((member) => modules.fileOf(inside(module, [member])))]
      .filter((found) => found !== undefined)
      .map((found) => ({ level: name.level, root, file: found }));
  }

  return (file, text = modules.peek(file)) => {
    const folder = dirname(file);
    const seen: SeenImport[] = [];
    let end = 0;
    for (let at; (at = text.indexOf('import ', end)) >= 0;) {
      const start = end + text.slice(end, at).lastIndexOf('\n') + 1;
      LIST.lastIndex = at + 'import '.length;
      LIST.test(text);
      end = LIST.lastIndex;
      const written = text.slice(Math.max(start, at - 300), end);
      let statement = statements.get(written);
      if (!statement) {
        // A slice would keep its whole file in memory.
        const copy = Buffer.from(written).toString();
        statements.set(copy, (statement = { wanted: parse(copy) }));
      }
      if (statement.wanted.length === 0) continue;
      if (statement.last?.folder !== folder) {
        statement.last = { folder, seen: statement.wanted.flatMap((each) => resolve(file, each)) };
      }
      seen.push(...statement.last.seen);
    }
    return seen;
  };
}

function parse(written: string): Wanted[] {
  const [, from, list = ''] = STATEMENT.exec(written) ?? [];
  const names = list.replace(/#.*|\bas\s+\w+/g, '').match(/[^\s,()\\]+/g) ?? [];
  const members = names.filter((name) => !/[A-Z*]/.test(name));
  // `import a.b` binds `a`, through which all that the package has can be named.
  const packages = names.flatMap((name) => /^\w+(?=\.)/.exec(name) ?? []);
  return (from ? [from] : [...packages, ...names])
    .map((dotted) => ({ name: parseModuleName(dotted), members: from ? members : [] }))
    .filter(({ name }) => name.level > 0 || !isAlwaysThere(name.parts[0]!));
}
