import type { EditScope } from '../../language.js';
import type { Span } from '../python/ast.js';
import { isInstalled } from '../python/environment.js';
import type { Project } from './project.js';
import { isInside } from './syntax.js';
import type { Use } from './uses.js';

/** One attempt at a tool's fix. */
export interface Editing {
  readonly project: Project;
  readonly scope: EditScope;
  /** The tool's own source, where this attempt leaves all that others may share alone. */
  readonly within?: Span;
  /** It may still write a new alias beside one that it leaves alone. */
  readonly addsAliases?: boolean;
  readonly isFastMcp?: boolean;
}

/** What an edit changes: only an annotation, or also what a schema accepts. */
export type Effect = 'annotation' | 'schema';

/** The uses that an edit of each effect can harm. Neither changes how values are validated. */
const HARMED: Record<Effect, readonly Use['kind'][]> = {
  // An annotation means nothing in an output schema.
  annotation: ['other'],
  schema: ['other', 'result'],
};

export function mayWrite({ project, scope, within }: Editing, span: Span): boolean {
  const { file } = span.source;
  return (
    (!within || isInside(span, within)) &&
    !isInstalled(file) &&
    scope.forbids(file) === undefined &&
    !project.lacksPydantic(span.source)
  );
}

/** Whether the part of a type at `span` may change, since all that it ends up in is known. */
export function mayEdit(editing: Editing, span: Span, effect: Effect): boolean {
  if (!mayWrite(editing, span)) return false;
  const { byKind } = editing.project.usesOf(span);
  return !HARMED[effect].some((kind) => byKind.has(kind));
}
