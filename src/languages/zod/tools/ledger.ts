import { append, closure } from '../../../collections.js';
import { InputError, type LedgerEntry } from '../../language.js';
import { holdsAnnotation } from '../builders/contents.js';
import { traceOf } from '../builders/trace.js';
import { isAside, isCurrent, probesAround } from '../evaluate/machine.js';
import { keptBy } from '../evaluate/modules.js';
import { isPrimitive, type Value } from '../evaluate/values.js';
import { fileOf, placeOf, ts, type TS } from '../syntax.js';
import { findEscapes, findUnevaluated, type Escape } from './escapes.js';
import type { Evaluation, Found } from './find.js';
import { otherPurposes } from './inferred.js';
import type { SeenWrite } from './observer.js';
import { collectParts } from './parts.js';
import type { Registration } from './registration.js';
import { marksIn } from './syntax.js';

/** An entry of the ledger, with the tools as the reader has them. */
export type Entry =
  | Exclude<LedgerEntry, { kind: 'escape' }>
  | (Omit<Extract<LedgerEntry, { kind: 'escape' }>, 'tools'> & {
      readonly tools: readonly Found[];
    });

export const ONLY_EXPORTED = 'This annotation is exported, and no tool in this run uses it.';
const DROPPED = 'This annotation was not seen to reach a tool.';

/** What was made of the registrations. */
export interface Catalog {
  /** Every form of every tool. */
  readonly forms: readonly Registration[];
  /** Those of which neither the name nor the input is known. */
  readonly unfollowed: readonly Registration[];
  /** The others, repeats included. */
  readonly all: readonly Found[];
  /** Those of them that are worth a report. */
  readonly reported: readonly Found[];
  /** The same without repeats. */
  readonly tools: readonly Found[];
}

/** Accounts for every annotation that is written, and for all that may have happened to it unseen. */
export function account(evaluation: Evaluation, catalog: Catalog): Entry[] {
  const { machine, seen } = evaluation;
  const inTools = partsOfAll(catalog.reported.map(({ registration }) => registration.input));
  const elsewhere = partsOfAll([
    ...otherPurposes(seen),
    ...catalog.forms.map(({ output }) => output),
  ]);
  const doubts: Escape[] = [
    ...findEscapes(evaluation, catalog, inTools, elsewhere),
    ...findUnevaluated(evaluation, catalog),
  ];
  const onlyRead = [...seen.calls.values()].filter(({ effect }) => effect === 'reads');
  const accounted = partsOfAll([
    ...inTools,
    ...elsewhere,
    ...doubts.flatMap(({ values }) => values),
  ]);
  const looked = partsOfAll([
    ...traceOf(machine).parsed.keys(),
    ...seen.examined,
    ...onlyRead.flatMap(({ args }) => args).filter((arg) => holdsAnnotation(machine, arg)),
  ]);
  return [
    ...writeEntries(evaluation, catalog, accounted, looked),
    ...doubts.map(({ entry }) => entry),
  ];
}

function partsOfAll(values: Iterable<Value>): Set<Value> {
  const parts = new Set<Value>();
  for (const value of values) collectParts(value, parts);
  return parts;
}

function writeEntries(
  evaluation: Evaluation,
  { tools }: Catalog,
  accounted: ReadonlySet<Value>,
  looked: ReadonlySet<Value>,
): Entry[] {
  const { machine, seen, files, exposed } = evaluation;
  const registering = new Set(tools.map(({ registration }) => fileOf(registration.node)));
  const annotated = exposed.values.filter((value) => holdsAnnotation(machine, value));
  const leavingBy = (isExport: boolean): Set<Value> =>
    partsOfAll(
      annotated.filter((value) => {
        const { kind, node, probe } = exposed.of(value)!.exit;
        // A server's own module may export a constant for the next tool to use.
        return kind === 'export'
          ? isExport && !registering.has(fileOf(node))
          : !isExport && !exposed.isDead(probe);
      }),
    );
  const [handedOver, exported] = [leavingBy(false), leavingBy(true)];
  const unused = unusedParts(evaluation);

  /** Why a write is open, if it is. */
  function faultOf({ holder, probe }: SeenWrite): string | undefined {
    const values = [
      holder,
      ...(typeof holder === 'string' ? (machine.parsed.get(holder) ?? []) : []),
    ];
    const isIn = (set: ReadonlySet<Value>): boolean => values.some((value) => set.has(value));
    if (isIn(accounted) || exposed.isDead(probe)) return undefined;
    if (isIn(handedOver)) return 'This annotation goes into code that was not followed.';
    if (isIn(looked)) return undefined;
    if (isIn(exported)) return ONLY_EXPORTED;
    if (probesAround(probe).some(isAside))
      return 'This annotation is in code that was not seen to run.';
    return isIn(unused) ? undefined : DROPPED;
  }

  // A helper writes many annotations at one place, and each name must arrive at least once.
  const byNode = new Map<TS.Node, Map<string | undefined, SeenWrite[]>>();
  for (const file of files) {
    const module = machine.modules.get(file)!;
    if (module instanceof InputError) continue;
    for (const node of marksIn(module.source).writes) byNode.set(node, new Map());
  }
  const evaluated = new Set(seen.writes.map(({ node }) => node));
  for (const write of seen.writes.filter(({ probe }) => isCurrent(probe))) {
    if (!byNode.has(write.node)) byNode.set(write.node, new Map());
    append(byNode.get(write.node)!, write.header, write);
  }

  return [...byNode].flatMap(([node, byHeader]): Entry[] => {
    const place = placeOf(node);
    const faults = [...byHeader].map(([header, writes]) => {
      const reasons = writes.map(faultOf);
      if (!reasons.includes(undefined)) return { header, reason: reasons[0] };
      // So must what each call of the helper writes: `routed(zone);` throws its result away.
      const kept = new Set(
        writes.filter((_, at) => reasons[at] !== DROPPED).map(({ caller }) => caller),
      );
      const isDropped = writes.some(
        ({ caller }) => caller && ts.isCallExpression(caller) && !kept.has(caller),
      );
      return { header, reason: isDropped ? DROPPED : undefined };
    });
    const { header, reason } = faults.find((one) => one.reason) ?? faults[0] ?? {};
    // What looked like a write may have been evaluated, and have turned out to be none.
    const isMember = ts.isPropertyAssignment(node) || ts.isBinaryExpression(node);
    const isUnseen = !evaluated.has(node) && !(isMember && machine.visited.has(node.parent));
    const isOpen = reason !== undefined || isUnseen;
    // A package has many annotations that this project does not take.
    const isTaken = [...byHeader.values()].flat().some(({ holder }) => handedOver.has(holder));
    if (isOpen && !files.has(fileOf(node)) && !isTaken) return [];
    const write = { kind: 'write', place, header, reason } as const;
    return isOpen ? [write] : [write, { kind: 'settled', place }];
  });
}

/** What modules keep and nothing reads: a spare constant, or a member of a bag of fields. */
function unusedParts({ machine, seen, exposed }: Evaluation): Set<Value> {
  const kept = [...machine.modules.values()].flatMap((module) =>
    module instanceof InputError ? [] : keptBy(machine, module),
  );
  const isUnused = (value: Value): boolean =>
    !isPrimitive(value) && !seen.used.has(value as object);
  const reached = closure(kept, (value) => exposed.partsOf(value));
  return partsOfAll(closure([...reached].filter(isUnused), (value) => exposed.partsOf(value)));
}
