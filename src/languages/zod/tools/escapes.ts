import { closure } from '../../../collections.js';
import { memoize } from '../../../memo.js';
import { carriesAnnotation, holdsAnnotation } from '../builders/contents.js';
import { isZod } from '../builders/model.js';
import { isCurrent, probesAround } from '../evaluate/machine.js';
import { searchFor } from '../evaluate/reach.js';
import { choicesOf, Closure, isRecord, Unknown, type Value } from '../evaluate/values.js';
import { excerpt, placeOf, ts, type TS } from '../syntax.js';
import type { Exit } from './exposure.js';
import type { Evaluation, Found } from './find.js';
import type { Catalog, Entry } from './ledger.js';
import { sureContentsOf } from './observer.js';
import { collectParts, isJsonSchema, isRawShape } from './parts.js';
import { hasMark } from './syntax.js';

/** An entry that casts doubt, with the annotated values that it accounts for. */
export interface Escape {
  readonly entry: Entry;
  readonly values: readonly Value[];
}

/** What is called or assigned to. */
function targetOf(node: TS.Node): TS.Node {
  if (ts.isBinaryExpression(node)) return node.left;
  return ts.isCallExpression(node) || ts.isNewExpression(node) ? node.expression : node;
}

function escape(
  node: TS.Node,
  reason: string,
  tools: readonly Found[],
  values: readonly Value[] = [],
): Escape {
  const place = placeOf(targetOf(node));
  return { entry: { kind: 'escape', place, reason, tools }, values };
}

/**
 * The places where an annotated value reaches code that was not followed.
 *
 * @example
 * loosen(shape); // may change the tools that are built of `shape`
 * kit.expose(Zone.nullish()); // may register a tool that is not seen
 */
export function findEscapes(
  evaluation: Evaluation,
  { forms, all, tools }: Catalog,
  inTools: ReadonlySet<Value>,
  elsewhere: ReadonlySet<Value>,
): Escape[] {
  const { machine, seen, exposed } = evaluation;
  const registrations = all.map(({ registration }) => registration);
  const handles = new Set(registrations.flatMap(({ handle }) => handle ?? []));
  const descriptions = new Set<Value>(
    [...forms, ...registrations].flatMap(({ record }) => record ?? []),
  );
  const partsOf = memoize(({ registration }: Found) => collectParts(registration.input, new Set()));
  const holdersOf = (value: Value): Found[] =>
    tools.filter(
      (tool) =>
        partsOf(tool).has(value) ||
        (tool.registration.kind === 'registered' &&
          tool.registration.earlier?.some(({ record }) => record === value)),
    );
  const isSchema = (value: Value): boolean =>
    isZod(value) ||
    isRawShape(value) ||
    isJsonSchema(value) ||
    (isRecord(value) && carriesAnnotation(value));
  const isAnnotated = (value: Value): boolean => holdsAnnotation(machine, value);

  /** A schema that is taken for a tool because it is handed on is read as it is then. */
  const isHandedOver = ({ registration }: Found, given: readonly Value[]): boolean =>
    registration.kind === 'inferred' && given.includes(registration.input);

  /** What certainly leaves with a value, down to whole schemas and tools. */
  function leavingWith(value: Value): readonly Value[] {
    if (isSchema(value) || descriptions.has(value) || !exposed.of(value)?.isSure) return [];
    return value instanceof Unknown && !seen.calls.has(value)
      ? sureContentsOf(value)
      : exposed.partsOf(value);
  }

  function judge({ kind, node, values, call }: Exit): Escape | undefined {
    if (call && (handles.has(call.result) || inTools.has(call.result))) return undefined;
    const subject = kind === 'store' ? 'is stored in' : 'is passed to';
    const reason = (risk: string): string =>
      `An annotated schema ${subject} ${excerpt(targetOf(node))}, which was not followed and may ${risk} it.`;

    const given = values.flatMap(choicesOf).filter(isAnnotated);
    const changeable = given.filter(
      (value) => !isZod(value) && (isSchema(value) || descriptions.has(value)),
    );
    const changed =
      kind === 'call'
        ? changeable.flatMap(holdersOf).filter((tool) => !isHandedOver(tool, given))
        : [];
    if (changed.length > 0) return escape(node, reason('change'), changed);

    const stray = [...closure(values, leavingWith)].filter(
      (value) =>
        isSchema(value) &&
        !descriptions.has(value) &&
        (!(inTools.has(value) || elsewhere.has(value)) ||
          (kind === 'call' && isZod(value) && given.includes(value))) &&
        isAnnotated(value),
    );
    return stray.length > 0 ? escape(node, reason('register'), [], stray) : undefined;
  }

  return [
    ...exposed.exits
      .filter(({ kind, probe }) => kind !== 'export' && !exposed.isDead(probe))
      .flatMap((exit) => judge(exit) ?? []),
    ...reassignments(evaluation, tools),
    ...abandonments(evaluation, holdersOf),
  ];
}

/** `handle.inputSchema = …` on what `registerTool` returned, or the same through the server. */
function reassignments({ machine, seen, exposed }: Evaluation, tools: readonly Found[]): Escape[] {
  return seen.stores.flatMap(({ at, owner, probe }) => {
    const target = targetOf(at);
    if (!/\binputSchema\b/.test(target.getText()) || !isCurrent(probe) || exposed.isDead(probe))
      return [];
    const owners = closure([owner], (one) =>
      one instanceof Unknown ? [one.owner ?? one, ...one.holds.slice(0, 1)] : [],
    );
    const annotated = tools.filter(({ registration }) =>
      holdsAnnotation(machine, registration.input),
    );
    const byHandle = annotated.filter(({ registration }) => owners.has(registration.handle));
    const changed =
      byHandle.length > 0
        ? byHandle
        : annotated.filter(({ registration: { server } }) => server && owners.has(server));
    const reason = `${excerpt(target)} is assigned after the tool is registered.`;
    return changed.length > 0 ? escape(target, reason, changed) : [];
  });
}

/** A schema of zod's cannot be changed, so code that ran too long only matters for what else it had. */
function abandonments(
  { machine, seen, exposed }: Evaluation,
  holdersOf: (value: Value) => Found[],
): Escape[] {
  const inReach = (test: (value: Value) => boolean, ...kinds: Parameters<typeof hasMark>[1][]) => {
    const search = searchFor(machine, (value) =>
      value instanceof Closure ? hasMark(value.node, ...kinds) : test(value),
    );
    return (node: TS.Node, values: readonly Value[]) => hasMark(node, ...kinds) || search(values);
  };
  const mayRegister = inReach(() => false, 'registrations');
  const mayAnnotate = inReach(carriesAnnotation, 'writes');
  return seen.abandoned.flatMap(({ at, values, probe }): Escape | [] => {
    if (!isCurrent(probe) || exposed.isDead(probe) || !mayAnnotate(at, values)) return [];
    const reason = `${excerpt(at)} takes too many steps to evaluate.`;
    if (mayRegister(at, values))
      return { entry: { kind: 'registration', place: placeOf(at), reason }, values };
    const changed = values
      .filter((value) => isRecord(value) && holdsAnnotation(machine, value))
      .flatMap(holdersOf);
    return changed.length > 0 ? escape(at, reason, changed) : [];
  });
}

/** The registrations that add an annotation to whatever a caller out of sight gives them. */
export function findUnevaluated(
  { machine, exposed }: Evaluation,
  { forms, unfollowed, all }: Catalog,
): Escape[] {
  const named = new Set(forms.filter(({ name }) => name !== undefined).map(({ node }) => node));
  const generic = all.filter(
    ({ registration, input }) =>
      registration.name === undefined &&
      input instanceof Unknown &&
      input.cause.kind === 'parameter',
  );
  return [...unfollowed, ...generic.map(({ registration }) => registration)].flatMap(
    ({ kind, node, input, probe }) => {
      if (kind !== 'registered' || exposed.isDead(probe)) return [];
      const isHandedOver = probesAround(probe).some(({ closure: probed }) => {
        const exposure = exposed.of(probed);
        return exposure?.isSure && exposure.exit.kind === 'call' && isArgumentOf(probed!, input);
      });
      if (!holdsAnnotation(machine, input) || (named.has(node) && !isHandedOver)) return [];
      const reason = 'This registers an annotated schema for callers that are out of sight.';
      return {
        entry: { kind: 'registration', place: placeOf(node), reason },
        values: [input],
      } as const;
    },
  );
}

/** Whether an input is unknown for want of this function's arguments. */
function isArgumentOf({ node }: Closure, input: Value): boolean {
  return [...collectParts(input, new Set())].some(
    (part) =>
      part instanceof Unknown &&
      part.cause.kind === 'parameter' &&
      part.cause.node.parent.parent === node,
  );
}
