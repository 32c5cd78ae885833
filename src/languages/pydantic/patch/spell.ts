import type { Schema } from '../../../analyze/schema.js';
import type { Fix } from '../../../rewrite/types.js';
import type { EditScope, Spelling } from '../../language.js';
import { placeOf } from '../python/ast.js';
import type { Described } from '../tools/describe.js';
import { spellDict } from './dict.js';
import { spellModel } from './model.js';
import { spellParameters } from './parameters.js';
import type { Project } from './project.js';
import { attempt, RefusalError } from './refusal.js';

export function spell(
  project: Project,
  { origin, schema: advertised }: Extract<Described, { kind: 'read' }>,
  schema: Schema,
  fix: Fix,
  scope: EditScope,
): Spelling {
  const editing = { project, scope, isFastMcp: origin.kind === 'parameters' && origin.isFastMcp };
  const spelled = attempt(() => {
    if (origin.kind === 'literal') return spellDict(editing, advertised, schema, fix);
    return origin.kind === 'model'
      ? spellModel(editing, origin, advertised, schema, fix)
      : spellParameters(editing, origin, advertised, schema, fix);
  });
  if (spelled instanceof RefusalError) {
    const { message: reason, remedy } = spelled;
    return { kind: 'declined', reason, remedy, place: placeOf(spelled.span) };
  }
  return {
    kind: 'edits',
    candidates: unique(spelled.map(unique)).filter(({ length }) => length > 0),
  };
}

function unique<Item>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
