import { InputError, type Reading, type Tool } from '../language.js';
import { literalText, locateLiteral } from '../literal/locate.js';
import type { Literal } from '../literal/tree.js';
import { holdsAnnotation } from './builders/contents.js';
import { keptBy } from './evaluate/modules.js';
import { Closure, Unknown, type Value } from './evaluate/values.js';
import { memoize } from '../../memo.js';
import { wholeProjectOf } from './patch/roots.js';
import { spell } from './patch/spell.js';
import { openProject, type Project } from './project/project.js';
import { excerpt, parseFile, placeOf } from './syntax.js';
import { findTools, type Found, type Program } from './tools/find.js';
import { servingOf } from './tools/serving.js';
import { ONLY_EXPORTED } from './tools/ledger.js';
import { literalOf } from './tools/literal.js';
import { locateInZod } from './tools/locate.js';
import { findLost } from './tools/lost.js';

export function readProject(project: Project): Reading {
  const program = withHolders(withImporters(findTools(project)));
  const toolOf = memoize((found: Found) => toTool(program, found));
  return {
    tools: program.tools.map(toolOf),
    ledger: program.ledger.map((entry) =>
      entry.kind === 'escape' ? { ...entry, tools: entry.tools.map(toolOf) } : entry,
    ),
    errors: [...program.errors, ...errorsInOthers(project)],
  };
}

/** A module of shared fields that is named alone, as by a pre-commit hook, is judged with its users. */
function withImporters(program: Program): Program {
  const { project } = program.machine;
  const { named, entries } = project;
  const exporting = program.ledger
    .filter((entry) => entry.kind === 'write' && entry.reason === ONLY_EXPORTED)
    .map(({ place }) => place.file)
    .filter((file) => named.has(file));
  if (exporting.length === 0) return program;
  const wide = wholeProjectOf(project);
  const importers = exporting
    .flatMap((file) => [...wide.dependentsOf(file)])
    .filter((file) => wide.entries.has(file));
  if (importers.every((file) => entries.has(file))) return program;
  return findTools({ ...wide, entries: new Set([...entries, ...importers]) });
}

/**
 * After `addField('zone', Zone)`, the module of `addField` has an annotation that its text does not
 * show, and so have those that take fields from it.
 */
function withHolders(program: Program, known: readonly string[] = []): Program {
  const { project } = program.machine;
  const { inputs, workspace, every, entries } = project;
  const holders = holdersIn(program);
  if (holders.length === 0) return program;
  const all = [...known, ...holders];
  const wider = openProject(inputs, workspace, { every }, all);
  const reached = holders
    .flatMap((file) => [...project.dependentsOf(file)])
    .filter((file) => wider.isRelevant(file) && !project.isRelevant(file));
  if (reached.every((file) => entries.has(file) || holders.includes(file))) return program;
  const added = reached.filter((file) => wider.entries.has(file));
  return withHolders(findTools({ ...wider, entries: new Set([...entries, ...added]) }), all);
}

function holdersIn({ machine }: Program): string[] {
  const { project, modules } = machine;
  const isAnnotated = (value: Value): boolean =>
    !(value instanceof Closure) && holdsAnnotation(machine, value);
  return [...modules.values()]
    .flatMap((module) => (module instanceof InputError ? [] : module))
    .filter(({ file }) => !project.isRelevant(file) && !project.isInstalled(file))
    .filter((module) => keptBy(machine, module).some(isAnnotated))
    .map(({ file }) => file);
}

/** A named file with no tool in it is still parsed, so that a broken one is not taken for a clean one. */
function errorsInOthers({ named, entries, workspace }: Project): InputError[] {
  return [...named]
    .filter((file) => !entries.has(file))
    .flatMap((file) => {
      const source = parseFile(file, workspace);
      return source instanceof InputError ? source : [];
    });
}

function toTool(program: Program, found: Found): Tool {
  const { name, registration, input, output } = found;
  const place = placeOf(registration.node);
  const base = { name, place, ...servingOf(program, found) };
  if (input instanceof Unknown) {
    const {
      node,
      reason,
      remedy = 'Check the running server with --stdio or --url.',
    } = input.cause;
    return {
      kind: 'unknown',
      ...base,
      reason: `${excerpt(node)} ${reason}. ${remedy}`,
      cause: placeOf(node),
    };
  }
  const { schema, host, root } = input;
  const literal = memoize(literalOf);
  const written = (): Literal | undefined => (input.isWrapped ? undefined : literal(input.literal));
  const start = registration.inputNodes.at(-1) ?? registration.node;
  return {
    kind: 'read',
    ...base,
    schema,
    host,
    outputSchema: output instanceof Unknown ? undefined : output?.schema,
    lost: findLost(input),
    locate(pointer) {
      if (root) return placeOf(locateInZod(root, schema, pointer, start));
      const tree = written();
      return tree ? locateLiteral(tree, pointer) : place;
    },
    literal(pointer) {
      const tree = written();
      const text = tree && literalText(tree, pointer);
      return text && /^-?[\d.e+]+$/i.test(text) ? text : undefined;
    },
    spell: (fix, scope) => spell(program, found, input, fix, scope),
  };
}
