import { sep } from 'node:path';
import { formatPath } from '../../../analyze/routes.js';
import type { Path } from '../../../analyze/schema.js';
import type { StepKind } from '../../../rewrite/types.js';
import type { Edit } from '../../language.js';
import { is, itemsOf, valueIn, type Instance, type Slot, type Value } from '../evaluate/values.js';
import type { Span } from '../python/ast.js';
import { kindOf } from '../schema/classes.js';
import { definitionName, splitDefinitions, type FieldOrigin, type Node } from '../schema/node.js';
import { addMetadata, writtenType, type Written } from './declaration.js';
import { importer } from './imports.js';
import { plainDefault } from './null-default.js';
import type { Project } from './project.js';
import { replace } from './text.js';

/** A step that cannot be written in this source. */
export class Declined extends Error {
  readonly remedy: string;
  readonly span: Span;

  constructor(reason: string, remedy: string, span: Span) {
    super(reason);
    this.remedy = remedy;
    this.span = span;
  }
}

export function editable({ machine }: Project, slot: Slot): Written {
  if (slot.span.source.file.includes(`${sep}site-packages${sep}`)) {
    throw new Declined(
      `${slot.name} is declared in an installed package.`,
      'Change it in that package.',
      slot.span,
    );
  }
  const written = writtenType(machine, slot);
  if (written) return written;
  throw new Declined(
    `The type of ${slot.name} is not written in a form that can be edited.`,
    'Declare it as a plain annotation, outside quotes.',
    slot.span,
  );
}

/** Gives an existing call of the marker other arguments. */
export function remark({ written, span }: Instance, list: string): Edit {
  if (written?.kind !== 'call')
    throw new Declined('The marker is not a plain call.', `Give it (${list}).`, span);
  return replace({ ...written, start: written.callee.end }, `(${list})`);
}

/** The declarations of an argument: several if it is in the alternatives of a union. */
function fieldsAt(whole: Node, path: Path): FieldOrigin[] {
  const { root, definitions } = splitDefinitions(whole);
  let found: Value[] = [root];
  for (const name of path) {
    const arms = new Set<Value | undefined>(found);
    for (const arm of arms) {
      if (!is(arm, 'dict')) continue;
      arms.add(definitions.get(definitionName(arm) ?? ''));
      for (const each of itemsOf(valueIn(arm, 'anyOf') ?? valueIn(arm, 'oneOf'))) arms.add(each);
    }
    found = [...arms].flatMap((arm) => valueIn(valueIn(arm, 'properties'), name) ?? []);
  }
  return found.flatMap((each) => (is(each, 'dict') && (each as Node).field) || []);
}

/** In a model, a field is made optional by giving it a default. */
export function isDefaulted(kind: StepKind): boolean {
  return kind === 'default-null' || kind === 'make-optional';
}

/** Makes a required field of a model, or of a dataclass, default to None. */
export function defaultToNull(project: Project, whole: Node, path: Path): Edit[] {
  const { machine } = project;
  return fieldsAt(whole, path).flatMap(({ slot, owner, required, isVariable }) => {
    if (!owner || !required) return [];
    if (kindOf(owner) === 'typed-dict') {
      throw new Declined(
        `${formatPath(path)} is a required key of a TypedDict, which cannot have a default, so a caller could no longer say "none".`,
        'Make the key NotRequired, and read it with .get().',
        slot.span,
      );
    }
    if (isVariable) {
      throw new Declined(
        `${formatPath(path)} needs a null default, but its type is a type variable, which need not allow None.`,
        `Declare ${slot.name} again in a subclass, with its own type and the default None.`,
        slot.span,
      );
    }
    const written = editable(project, slot);
    const plain = plainDefault(machine, written, owner);
    if (plain) return plain;
    const { library } = importer(project, slot.span.source);
    const field = library('pydantic', 'Field');
    return [
      ...field.edits,
      ...addMetadata(machine, written, [`${field.name}(default=None)`], library),
    ];
  });
}
