import { closure } from '../../collections.js';
import type { Reading, Workspace } from '../language.js';
import { createInterpreter } from './evaluate/interpreter.js';
import { isCompound, type Unknown, type Value } from './evaluate/values.js';
import { createProject } from './patch/project.js';
import { placeOf, type Span } from './python/ast.js';
import { isData } from './python/data-files.js';
import { isInstalled } from './python/environment.js';
import type { Modules } from './python/modules.js';
import { openSources } from './python/parse.js';
import { toLedger, toTool, unreadEntry } from './report.js';
import { toJson } from './schema/json.js';
import type { Survey } from './survey.js';
import { settleAccounts } from './tools/accounts.js';
import { createDescriber, type Described } from './tools/describe.js';
import { runFiles } from './tools/discover.js';
import { distinct, registrationsOf, type Converted } from './tools/distinct.js';
import { holdingsOf, writesIn } from './tools/holdings.js';
import { createObserver } from './tools/observer.js';
import { findReach } from './tools/reach.js';
import { noObservations, type Observations } from './tools/registration.js';
import { filesToRun, wantedFiles, type Request } from './tools/selection.js';
import { standIns } from './tools/stand-ins.js';
import { createTally } from './tools/tally.js';

export interface PythonReading extends Reading {
  /** Whether a named file writes an annotation that is in none of the tools. */
  readonly lacksContext: boolean;
}

/** Which files a reading answers for. */
interface Bounds {
  readonly request: Request;
  readonly survey: Survey;
  readonly modules: Modules;
  readonly inputs: ReadonlySet<string>;
  readonly named: ReadonlySet<string>;
  /** The files that write the annotation, and those that import them. */
  readonly reached: ReadonlySet<string>;
  /** The same for the files that only pass the key on, as a proxy that strips it does too. */
  readonly handed: ReadonlySet<string>;
}

/** Finds what an annotation can reach, runs that, makes the schemas, and accounts for the rest. */
export async function readFiles(
  request: Request,
  workspace: Workspace,
  modules: Modules,
  survey: Survey,
): Promise<PythonReading> {
  const inputs = new Set(request.inputs.map(({ file }) => file));
  const named = new Set(request.inputs.filter((input) => input.named).map(({ file }) => file));
  const own = new Set([...inputs, ...request.context]);
  const sources = await openSources(workspace);
  const wanted = wantedFiles(request, survey, modules);
  const reach = findReach(survey, modules, sources, wanted);
  const files = filesToRun(own, wanted, reach, survey, modules);

  const seen = noObservations();
  const loading = { isEager: (file: string) => files.has(file), isAside: survey.isAside };
  const machine = createInterpreter(modules, sources, loading, (self) =>
    createObserver(self, seen, reach),
  );
  const orphans = runFiles(machine, seen, reach, files, own);

  const holds = (value: Value): boolean => holdingsOf(machine, seen, reach, value).length > 0;
  const describe = createDescriber(machine, seen, survey, files, holds);
  const registered = describe(registrationsOf(seen));
  const books = {
    machine,
    seen,
    reach,
    survey,
    orphans,
    own,
    tally: createTally(registered, seen.outputs, reach),
  };
  const { open, unused } = settleAccounts(books);
  const passedOver = [...own].filter((file) => !machine.loaded.has(file) && survey.hasTools(file));
  const offered = standIns(books, unused, inputs, registered.length + passedOver.length > 0);

  const writes = [...reach.writes.map(({ span }) => span), ...seen.writes];
  // What a walk finds is judged as data too, so it need not be seen to be loaded.
  const unwalked = [...survey.loading].flatMap(([file, data]) =>
    inputs.has(file) && !named.has(file) ? [] : data,
  );
  const reached = closure([...writes.map(({ source }) => source.file), ...unwalked], (file) =>
    survey.importersOf(file),
  );
  const handed = closure(reach.handing, (file) => survey.importersOf(file));
  const bounds = { request, survey, modules, inputs, named, reached, handed };
  const convert = (tool: Described): Converted => ({
    described: tool,
    json:
      tool.kind === 'read'
        ? toJson(machine, tool.schema, {
            matters: (cause, depth) => matters(bounds, tool, cause, depth),
            mayHold: ({ span }) => reach.carries(span),
          })
        : undefined,
  });
  const converted = distinct(
    [...registered, ...describe(offered)]
      .filter((tool) => isAsked(bounds, seen, tool))
      .map(convert),
  );
  const related = new Set([...files, ...reached].filter((file) => own.has(file)));
  const project = createProject(
    machine,
    workspace,
    modules,
    related,
    converted.map((each) => each.described),
  );
  const tools = new Map(converted.map((each) => [each.described, toTool(each, project)]));

  const isOurs = ({ span: { source } }: { span: Span }): boolean =>
    inputs.has(source.file) || (!own.has(source.file) && !survey.isAside(source.file));
  const errors = [...new Set([...reach.unreadable, ...files])].flatMap(
    (file) => sources.errorIn(file) ?? [],
  );
  const unread = errors.filter(({ file }) => !own.has(file) && survey.mentioning.includes(file));
  const given = reach.writes.filter(({ span }) => inputs.has(span.source.file));
  const loaded = [...books.tally.placed]
    .filter(({ source }) => isData(source.file))
    .map((span) => ({ kind: 'settled', place: placeOf(span) }) as const);
  return {
    tools: [...tools.values()],
    errors: errors.filter(({ file }) => inputs.has(file)),
    ledger: [...toLedger(given, open.filter(isOurs), tools), ...loaded, ...unread.map(unreadEntry)],
    passedOver: passedOver.filter((file) => inputs.has(file)),
    lacksContext: writes.some(
      (span) => named.has(span.source.file) && !books.tally.placed.has(span),
    ),
  };
}

/**
 * Where no annotation can reach, what is not known cannot be one. It still matters when every tool
 * is asked for, if it hides which arguments there are.
 */
function matters(
  { request, survey, reached, handed }: Bounds,
  { span, registration }: Described,
  cause: Unknown,
  depth: number,
): boolean {
  if (request.every && depth === 0) return true;
  const { file } = cause.span.source;
  const isReached = [span.source.file, registration.registeredIn, file].some(
    (each) => reached.has(each) || (registration.kind === 'function' && handed.has(each)),
  );
  return isReached && (depth === 0 || !survey.isAside(file));
}

/** Whether a tool that came up on the way belongs to the files that were given. */
function isAsked(bounds: Bounds, seen: Observations, tool: Described): boolean {
  const { request, survey, inputs, named } = bounds;
  const { span, registration, top } = tool;
  const cause = tool.kind === 'unknown' ? tool.cause : tool.schema.open;
  if (cause && !matters(bounds, tool, cause, 0)) return false;
  const writes = (): Span[] =>
    tool.kind === 'read' ? [...writesIn(tool.schema), ...tool.lost.map((each) => each.span)] : [];
  if (!cause && survey.isTest(registration.registeredIn) && writes().length === 0) return false;

  const server = isCompound(top) ? top.span.source.file : '';
  if ([span.source.file, registration.registeredIn, server].some((file) => inputs.has(file)))
    return true;
  if (isInstalled(span.source.file)) {
    const users = [...(seen.users.get(top ?? null) ?? []), ...launchersOf(bounds, top)];
    return users.some((file) => inputs.has(file));
  }
  return request.context.length > 0 && writes().some(({ source }) => named.has(source.file));
}

/** The files that import a package's server by its name, as one does that only starts it. */
function launchersOf({ survey, modules }: Bounds, server: Value | undefined): string[] {
  if (!isCompound(server)) return [];
  const { source, start } = server.span;
  const line = source.text.slice(source.text.lastIndexOf('\n', start) + 1, start);
  const name = /^\w+/.exec(line)?.[0];
  if (!name) return [];
  const imports = new RegExp(`^from \\S+ import (?:\\([^)]*|.*)\\b${name}\\b`, 'm');
  const near = closure(survey.importersOf(source.file), (file) =>
    file.endsWith('__init__.py') ? survey.importersOf(file) : [],
  );
  return [...near].filter((file) => imports.test(modules.peek(file)));
}
