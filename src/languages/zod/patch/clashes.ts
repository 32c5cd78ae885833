import { append, closure } from '../../../collections.js';
import { memoize, memoizeWeakly } from '../../../memo.js';
import { InputError } from '../../language.js';
import type { Project } from '../project/project.js';
import { fileOf, keyOf, parseFile, ts, type TS } from '../syntax.js';
import type { Constant } from './constants.js';
import { identifiersNamed } from './names.js';
import { referencesTo } from './references.js';

type Files = ReadonlySet<string>;

const STAR_EXPORT = /(?:\bexport\s*\*\s*from|\.\.\.require\()\s*['"]([^'"\n]+)['"]/g;

/**
 * `wanted`, with a number if something else has that name wherever a variant of the constant can get.
 * In JavaScript no compiler would tell of a clash, and the module would throw when it is imported.
 */
export function claimName(
  project: Project,
  wanted: string,
  { statement, names }: Constant,
  isExported: boolean,
): string {
  const { claims, filesAround, isWritten } = namesIn(project);
  const files = filesAround(fileOf(statement))(isExported);
  const owner = `${keyOf(statement)} ${names.join('.')}`;
  for (let count = 1; ; count++) {
    const name = count === 1 ? wanted : `${wanted}${count}`;
    const earlier = claims.get(name) ?? [];
    if (earlier.some((claim) => claim.owner === owner && claim.files === files)) return name;
    const isClaimed = earlier.some(
      (claim) => claim.owner !== owner && [...claim.files].some((file) => files.has(file)),
    );
    if (isClaimed || [...files].some((file) => isWritten(file, name))) continue;
    append(claims, name, { owner, files });
    return name;
  }
}

const MOCK = /\.(?:mock|doMock|unstable_mockModule)\(\s*['"]([^'"\n]+)['"]\s*,/g;
const PARTIAL_MOCK = /importOriginal|importActual|requireActual/;

/**
 * Whether a module can get one more export unnoticed. Code may take all that it has, as
 * `z.object(params)` does, and a test may put a mock in its place that has only the old ones.
 */
export function takesExport(project: Project, source: TS.SourceFile): boolean {
  return openModules(project)(source);
}

const openModules = memoizeWeakly((project: Project) =>
  memoize((source: TS.SourceFile): boolean => {
    const { workspace } = project;
    const dependents = project.dependentsOf(source.fileName);
    const passesOn = (file: string): boolean =>
      closure([file], (one) => starredBy(project, one)).has(source.fileName);
    const mocks = (file: string): boolean =>
      [...workspace.peek(file).matchAll(MOCK)].some(({ 1: specifier, input }) => {
        const target = project.resolve(specifier!, file);
        return target.kind === 'source' && passesOn(target.file) && !PARTIAL_MOCK.test(input);
      });
    // Only code that takes all the exports gets one that does not exist.
    const { nodes } = referencesTo(project, { declaration: source, members: ['\0'] });
    return nodes.every(isInType) && ![...dependents].some(mocks);
  }),
);

/** The modules whose exports a barrel passes on without naming them. */
function starredBy(project: Project, barrel: string): string[] {
  return [...project.workspace.peek(barrel).matchAll(STAR_EXPORT)].flatMap(([, specifier]) => {
    const target = project.resolve(specifier!, barrel);
    return target.kind === 'source' ? target.file : [];
  });
}

function isInType(node: TS.Node): boolean {
  return ts.findAncestor(node, ts.isTypeNode) !== undefined;
}

const namesIn = memoizeWeakly((project: Project) => {
  const { workspace } = project;
  return {
    /** The fixes of all tools are spelled against one text, so none sees the names that the others add. */
    claims: new Map<string, { readonly owner: string; readonly files: Files }[]>(),
    filesAround: memoize((file: string) =>
      memoize((isExported: boolean): Files =>
        isExported
          ? closure(project.dependentsOf(file), (one) => starredBy(project, one))
          : new Set([file]),
      ),
    ),
    isWritten: (file: string, name: string): boolean => {
      if (!workspace.peek(file).includes(name)) return false;
      const source = parseFile(file, workspace);
      return source instanceof InputError || identifiersNamed(source, name).length > 0;
    },
  };
});
