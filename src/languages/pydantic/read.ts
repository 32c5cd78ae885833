import { closure } from '../../collections.js';
import type { InputError, LedgerEntry, Reading, Tool, Workspace } from '../language.js';
import { createInterpreter } from './evaluate/interpreter.js';
import { is, isCompound, type Unknown } from './evaluate/values.js';
import { createProject, type Project } from './patch/project.js';
import { spell } from './patch/spell.js';
import { placeOf, textOf, type Span } from './python/ast.js';
import { isInstalled } from './python/environment.js';
import type { Modules } from './python/modules.js';
import { openSources } from './python/parse.js';
import { follow, toJson, type Json } from './schema/json.js';
import type { Survey } from './survey.js';
import { settleAccounts, type Open } from './tools/accounts.js';
import { createDescriber, type Described } from './tools/describe.js';
import { runFiles } from './tools/discover.js';
import { distinct, registrationsOf } from './tools/distinct.js';
import { holdingsOf, writesIn } from './tools/holdings.js';
import { createObserver } from './tools/observer.js';
import { findReach } from './tools/reach.js';
import { noObservations } from './tools/registration.js';
import { filesToRun, wantedFiles, type Request } from './tools/selection.js';
import { listOf } from './tools/servers.js';
import { standIns } from './tools/stand-ins.js';

export interface PythonReading extends Reading {
  /** Whether a named file writes an annotation that is in none of the tools. */
  readonly lacksContext: boolean;
}

interface Converted {
  readonly described: Described;
  readonly json: Json | undefined;
}

export async function readFiles(
  request: Request,
  workspace: Workspace,
  modules: Modules,
  survey: Survey,
): Promise<PythonReading> {
  const inputs = new Set(request.inputs.map(({ file }) => file));
  const named = new Set(
    request.inputs.flatMap(({ file, named: isNamed }) => (isNamed ? file : [])),
  );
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

  const describe = createDescriber(
    machine,
    seen,
    survey,
    files,
    (value) => holdingsOf(machine, seen, reach, value).length > 0,
  );
  const registered = describe(registrationsOf(seen));
  const accounts = settleAccounts(machine, seen, reach, registered, orphans, own);
  const hasTools =
    registered.length > 0 || [...own].some((file) => !files.has(file) && survey.hasTools(file));
  const described = [...registered, ...describe(standIns(machine, accounts, inputs, hasTools))];

  // Where no annotation can reach, what is not known cannot be one.
  const writes = [...reach.writes.map(({ span }) => span), ...seen.writes];
  const reached = closure(
    writes.map(({ source }) => source.file),
    (file) => survey.importersOf(file),
  );
  const isReached = ({ span, registration }: Described, cause: Unknown): boolean =>
    [span.source.file, registration.registeredIn, cause.span.source.file].some((file) =>
      reached.has(file),
    );

  function isAsked(tool: Described): boolean {
    const { span, registration, top } = tool;
    const cause = tool.kind === 'unknown' ? tool.cause : tool.schema.open;
    if (cause && !request.every && !isReached(tool, cause)) return false;
    const isPlain =
      tool.kind === 'read' && tool.lost.length === 0 && writesIn(tool.schema).length === 0;
    if (isPlain && survey.isTest(registration.registeredIn)) return false;
    const home = isCompound(top) ? top.span.source.file : '';
    if ([span.source.file, registration.registeredIn, home].some((file) => inputs.has(file)))
      return true;
    if (isInstalled(span.source.file))
      return [...(seen.users.get(top ?? null) ?? [])].some((file) => inputs.has(file));
    return (
      tool.kind === 'read' &&
      request.context.length > 0 &&
      writesIn(tool.schema).some(({ source }) => named.has(source.file))
    );
  }

  function convert(tool: Described): Converted {
    const matters = (cause: Unknown, depth: number): boolean =>
      (request.every && depth === 0) ||
      (isReached(tool, cause) && !survey.isAside(cause.span.source.file));
    return {
      described: tool,
      json: tool.kind === 'read' ? toJson(machine, tool.schema, matters) : undefined,
    };
  }

  const converted = distinct(described.filter(isAsked).map(convert));
  const related = new Set([...files, ...reached].filter((file) => own.has(file)));
  const project = createProject(
    machine,
    workspace,
    modules,
    related,
    converted.map((each) => each.described),
  );
  const tools = new Map(converted.map((each) => [each.described, toTool(each, project)]));

  const causes = [...tools.values()].flatMap((tool) => (tool.kind === 'unknown' ? tool.cause : []));
  const isNews = ({ span: { source, start, end } }: Open): boolean =>
    (inputs.has(source.file) || !own.has(source.file)) &&
    !survey.isAside(source.file) &&
    !causes.some(({ file, offset }) => file === source.file && start <= offset && offset < end);
  const open = accounts.open.filter(isNews);
  const openWrites = new Set(open.flatMap(({ kind, span }) => (kind === 'write' ? span : [])));
  const ledger: LedgerEntry[] = [
    ...reach.writes.flatMap(({ span, header }): LedgerEntry[] => {
      const place = placeOf(span);
      const isSettled = inputs.has(place.file) && !openWrites.has(span);
      return isSettled
        ? [
            { kind: 'write', place, header },
            { kind: 'settled', place },
          ]
        : [];
    }),
    ...open.flatMap((each) => toEntry(each, tools, reach.writes)),
  ];

  const errors: InputError[] = [];
  for (const file of new Set([...reach.unreadable, ...files])) {
    const error = sources.errorIn(file);
    if (error && inputs.has(file)) errors.push(error);
    else if (error && !own.has(file) && survey.mentioning.includes(file)) {
      const offset = error.offset ?? 0;
      const reason = `This file may hold the annotation, and cannot be read. ${error.message}`;
      ledger.push({ kind: 'write', place: { file, offset, end: offset }, reason });
    }
  }
  return {
    tools: [...tools.values()],
    errors,
    ledger,
    passedOver: [...inputs].filter((file) => !machine.loaded.has(file) && survey.hasTools(file)),
    lacksContext: writes.some((span) => named.has(span.source.file) && !accounts.placed.has(span)),
  };
}

function toEntry(
  { kind, span, why, tools: doubted }: Open,
  tools: ReadonlyMap<Described, Tool>,
  writes: readonly { span: Span; header: string | undefined }[],
): LedgerEntry | [] {
  const common = { place: placeOf(span), reason: `${quote(span)} ${why}.` };
  if (kind === 'write')
    return { ...common, kind, header: writes.find((write) => write.span === span)?.header };
  if (kind === 'registration') return { ...common, kind };
  const reported = (doubted ?? []).flatMap((tool) => tools.get(tool) ?? []);
  return doubted && reported.length === 0 ? [] : { ...common, kind, tools: reported };
}

function toTool({ described: tool, json }: Converted, project: Project): Tool {
  const { name, span, top, stack } = tool;
  const common = { name, place: placeOf(span), list: listOf(top), stack };
  const unreadable = ({ span: at, why = 'is only known at run time' }: Unknown): Tool => ({
    ...common,
    kind: 'unknown',
    reason: `${quote(at)} ${why}, and could affect an annotation. Check the running server with --stdio or --url.`,
    cause: placeOf(at),
  });
  if (tool.kind === 'unknown') return unreadable(tool.cause);

  const { schema, doubt, lost } = json!;
  if (doubt) return unreadable(doubt);
  const { output, origin, validates, unlistable } = tool;
  return {
    ...common,
    kind: 'read',
    schema,
    outputSchema: is(output, 'dict') ? toJson(project.machine, output).schema : undefined,
    host: { generated: origin.kind !== 'literal', validates },
    lost: [...tool.lost, ...lost].map(({ message, span: at }) => ({ message, place: placeOf(at) })),
    unlistable: unlistable && { message: unlistable.message, place: placeOf(unlistable.span) },
    locate: (pointer) => placeOf(follow(tool.schema, span, pointer).span),
    literal(pointer) {
      const { value } = follow(tool.schema, span, pointer);
      return typeof value === 'bigint' ? String(value) : undefined;
    },
    spell: (fix, scope) => spell(project, tool, schema, fix, scope),
  };
}

function quote(span: Span): string {
  const line = textOf(span).slice(0, 400).replace(/\s+/g, ' ');
  return `\`${line.length > 60 ? `${line.slice(0, 59)}…` : line}\``;
}
