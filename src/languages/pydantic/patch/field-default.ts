import { formatPath } from '../../../analyze/routes.js';
import type { Path } from '../../../analyze/schema.js';
import { slotsOf } from '../evaluate/classes.js';
import { nameOf, type Class, type Slot } from '../evaluate/values.js';
import type { FunctionDefinition, Span } from '../python/ast.js';
import { kindOf } from '../schema/classes.js';
import type { Node } from '../schema/node.js';
import { writtenType } from './declaration.js';
import { fieldsAt } from './fields.js';
import { FIELD, writeDefault } from './null-default.js';
import { parseAt, readsKey } from './parses.js';
import { mayWrite, type Editing } from './permission.js';
import type { Project } from './project.js';
import { cite, RefusalError } from './refusal.js';
import { bindingOf } from './syntax.js';
import { hintOf, isPlain } from './types.js';
import { wrappersOf, type Use, type Uses } from './uses.js';
import { amended, type Way } from './way.js';

/** Makes a required field default to None, where nothing can tell that from a null that was sent. */
export function defaultField(editing: Editing, whole: Node, path: Path): Way[] {
  const { project } = editing;
  const { machine, workspace } = project;
  const where = formatPath(path);
  return fieldsAt(whole, path).flatMap(({ field: { slot, owner, required, isVariable } }) => {
    if (!owner || !required) return [];
    if (kindOf(owner) === 'typed-dict') {
      throw new RefusalError(
        `${where} is a required key of a TypedDict, which cannot have a default, so a caller could no longer say "none".`,
        'Make the key NotRequired, and read it with .get().',
        slot.span,
      );
    }
    if (isVariable) {
      throw new RefusalError(
        `${where} needs a null default, but its type is a type variable, which need not allow None.`,
        `Declare ${slot.name} again in a subclass, with its own type and the default None.`,
        slot.span,
      );
    }
    if (!mayWrite(editing, slot.span)) {
      throw new RefusalError(
        `${where} needs a null default in ${owner.name}, which is declared in a file that may not be edited.`,
        `Give ${slot.name} the default None there.`,
        slot.span,
      );
    }
    const written = writtenType(machine, slot);
    const uses = project.usesOf(written.declaration!.annotation!);
    const obstacle = obstacleToDefault(project, uses);
    if (obstacle) {
      throw new RefusalError(
        `${where} needs a null default in ${owner.name}, and ${cite(workspace, obstacle.span)} ${obstacle.why}.`,
        `Give ${slot.name} the default None yourself, if that is right there too.`,
        slot.span,
      );
    }
    const { edits, keywords } = writeDefault(
      machine,
      written,
      mayPrecedeRequired(owner, slot, uses),
    );
    return [amended(slot, { keywords }, edits)];
  });
}

interface Obstacle {
  readonly span: Span;
  readonly why: string;
}

const obstacles = new WeakMap<Uses, Obstacle | undefined>();

function obstacleToDefault(project: Project, uses: Uses): Obstacle | undefined {
  if (obstacles.has(uses)) return obstacles.get(uses);
  let found: Obstacle | undefined;
  for (const use of uses.all) found ??= obstacleAt(project, use, uses);
  const schema = uses.byKind.get('schema')?.[0];
  if (schema?.expressions.length && !uses.byKind.has('instance'))
    found ??= {
      span: schema.span,
      why: 'advertises it, while no call is seen to be parsed with it',
    };
  obstacles.set(uses, found);
  return found;
}

function obstacleAt(project: Project, use: Use, uses: Uses): Obstacle | undefined {
  const { machine } = project;
  const { span } = use;
  const validated = {
    span,
    why: 'has a validator, a method or a union that could tell a default from a null',
  };
  const along = new Set([...uses.fields, ...uses.declared]);
  if (use.kind === 'hint') return undefined;
  if (use.kind === 'parameter') {
    const slot = project.handlerAt(use.handler).slots.find(({ name }) => name === use.name)!;
    if (!isPlain(machine, hintOf(machine, slot), along)) return validated;
    if (wrappersOf(project.references, use.handler).length > 1) return { span, why: HANDS_ON };
    return escapeOf(project, use.name, use.handler, uses);
  }
  if (use.kind === 'schema') {
    const scope = machine.load(span.source.file)!;
    const [model] = use.statements.filter((each) => each.kind === 'class');
    const written = use.expressions.at(-1);
    const value = written ? machine.evaluate(written, scope) : model!.name;
    return isPlain(machine, { value, span, scope, variables: new Map() }, along)
      ? undefined
      : validated;
  }

  const parse = uses.byKind.has('schema') ? parseAt(use) : undefined;
  if (!parse) return { span, why: 'uses it for something other than the input of a tool' };
  const { handler, call } = parse;
  if ([...uses.declared].some((name) => readsKey(parse, name)))
    return { span, why: 'is in a handler that also reads the key itself' };
  const binding = bindingOf(use.statements.at(-1));
  if (binding?.value === call) return escapeOf(project, binding.name, handler, uses);
  return onlyReads(call, uses) ? undefined : { span, why: HANDS_ON };
}

const HANDS_ON = 'hands it to code that could tell a default from a null';

/** A model remembers which fields were sent, and `exclude_unset` shows that. */
function escapeOf(
  { references }: Project,
  variable: string,
  handler: FunctionDefinition,
  uses: Uses,
): Obstacle | undefined {
  const found = references
    .within(variable, { ...handler, start: handler.bodyStart })
    .find(({ span }) => span.source.text[span.start - 1] !== '.' && !onlyReads(span, uses));
  return found && { span: found.span, why: HANDS_ON };
}

/** Whether the model at `span` is only printed, tested for None, dumped whole or asked for a field. */
function onlyReads({ source: { text }, start, end }: Span, { fields }: Uses): boolean {
  let after = text.slice(end, end + 300);
  for (let member; (member = /^\.(\w+)/.exec(after)); after = after.slice(member[0].length)) {
    if (fields.has(member[1]!)) continue;
    if (!/^(model_|_|dict$|json$|copy$)/.test(member[1]!)) return true;
    return /^\.model_dump(_json)?\((\s*(mode|by_alias|exclude_none|indent)=[^,()]*,?)*\s*\)/.test(
      after,
    );
  }
  const before = text.slice(Math.max(0, start - 20), start);
  return (
    (/\b(repr|str|print)\($/.test(before) && after.startsWith(')')) ||
    (/f["'].*\{$/.test(text.slice(text.lastIndexOf('\n', start), start)) && /^[!}]/.test(after)) ||
    /^ is (not )?None\b/.test(after) ||
    (/\b(if|not) $/.test(before) && /^(:| else\b)/.test(after))
  );
}

/** In a dataclass, as in a signature, no required field may follow one with a default. */
function mayPrecedeRequired(owner: Class, own: Slot, { isInherited }: Uses): boolean {
  if (kindOf(owner) !== 'dataclass') return false;
  const isRequired = (slot: Slot): boolean => {
    const assigned = slot.value?.();
    if (!FIELD.test(nameOf(assigned))) return assigned === undefined;
    const { keywords } = assigned as { keywords: ReadonlyMap<string, unknown> };
    return !keywords.has('default') && !keywords.has('default_factory');
  };
  const slots = [...slotsOf(owner).values()].map(({ slot }) => slot);
  return isInherited || slots.slice(slots.indexOf(own) + 1).some(isRequired);
}
