import type { Schema } from '../../../analyze/schema.js';
import type { Fix } from '../../../rewrite/types.js';
import type { Spelling } from '../../language.js';
import { placeOf } from '../python/ast.js';
import type { Described } from '../tools/describe.js';
import { spellDict } from './dict.js';
import { Declined } from './fields.js';
import { spellModel } from './model.js';
import { spellParameters } from './parameters.js';
import type { Project } from './project.js';

export function spell(
  project: Project,
  { origin, schema: advertised }: Extract<Described, { kind: 'read' }>,
  schema: Schema,
  fix: Fix,
): Spelling {
  if (origin.kind === 'literal') return spellDict(advertised, schema, fix);
  try {
    const candidates =
      origin.kind === 'model'
        ? spellModel(project, origin, advertised, schema, fix)
        : spellParameters(project, origin, advertised, schema, fix);
    return { kind: 'edits', candidates };
  } catch (error) {
    if (!(error instanceof Declined)) throw error;
    const { message: reason, remedy, span } = error;
    return { kind: 'declined', reason, remedy, place: placeOf(span) };
  }
}
