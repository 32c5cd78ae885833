import { pointerKeys, valueAt } from '../../../analyze/pointer.js';
import { ANNOTATION, isObject, own, type Pointer, type Schema } from '../../../analyze/schema.js';
import { Position } from '../../../analyze/positions.js';
import { checkName } from '../../../analyze/rules/name.js';
import { findAttached } from '../builders/attachments.js';
import { propertyEdge, provenance } from '../builders/ingredients.js';
import {
  edgesOf,
  factsOf,
  hasAnnotation,
  kindOf,
  metaOf,
  shapeOf,
  variantsOf,
  type Edge,
  type Zod,
} from '../builders/model.js';
import { peersOf, schemasBelow } from '../builders/survey.js';
import { encloses, isParametric, type TS } from '../syntax.js';

const BRANCHES = new Set(['anyOf', 'oneOf', 'allOf']);
const ELEMENTS: Readonly<Record<string, readonly string[]>> = {
  items: ['element', 'type', 'rest', 'items'],
  prefixItems: ['items'],
  additionalProperties: ['valueType', 'catchall'],
  propertyNames: ['keyType'],
};

/** The syntax that a position of the emitted schema comes from, or the nearest above it. */
export function locateInZod(root: Zod, emitted: Schema, pointer: Pointer, start: TS.Node): TS.Node {
  const keys = pointerKeys(pointer);
  let [schema, node] = [root, start];
  const follow = (pick: (peer: Zod) => Edge | undefined): void => {
    for (const peer of peersOf(schema)) {
      const edge = pick(peer);
      if (!edge) continue;
      // A branch is written within its property, or is used from there.
      if (edge.kind !== 'branch') node = provenance(peer, edge).written?.node ?? node;
      schema = edge.child;
      return;
    }
  };

  for (let index = 0; index < keys.length; index++) {
    const [keyword, next = ''] = [keys[index]!, keys[index + 1]];
    if (keyword === 'properties') follow((peer) => propertyEdge(peer, next));
    else if (BRANCHES.has(keyword))
      follow((peer) => edgesOf(peer).filter(({ kind }) => kind === 'branch')[Number(next)]);
    else if (keyword === '$defs' || keyword === 'definitions') {
      schema = definitionNamed(root, next, own(emitted[keyword], next));
      node = factsOf(schema).made?.call.node ?? node;
    } else {
      const fields = (own(ELEMENTS, keyword) ?? []) as readonly string[];
      const position = /^\d+$/.test(next) ? next : undefined;
      follow((peer) =>
        edgesOf(peer).find(({ field, key }) => fields.includes(field) && key === position),
      );
      if (position === undefined) continue;
    }
    index++;
  }

  const carrier = [...peersOf(schema)].find(hasAnnotation);
  const written = carrier && findAttached(carrier, ANNOTATION)?.valueNode;
  if (!written || isParametric(written)) return node;
  const isSite = own(valueAt(emitted, pointer), ANNOTATION) !== undefined;
  if (!isSite && keys.at(-1) !== ANNOTATION) return node;
  // A shared annotation is at fault only for its name. Otherwise the fault is in this use of it.
  const isMisnamed = checkName(new Position(metaOf(carrier))) !== undefined;
  return isMisnamed || encloses(node, written) ? written.parent : node;
}

/** zod names a definition by its `id`, and numbers those that have none. */
function definitionNamed(root: Zod, name: string, definition: unknown): Zod {
  const schemas = [...schemasBelow(root)];
  const keys = (shape: unknown): string =>
    JSON.stringify(Object.keys(isObject(shape) ? shape : {}));
  const isAlike = (schema: Zod): boolean =>
    kindOf(schema) === 'object'
      ? keys(shapeOf(schema)) === keys(own(definition, 'properties'))
      : hasAnnotation(schema) && metaOf(schema)[ANNOTATION] === own(definition, ANNOTATION);
  return (
    schemas.flatMap(variantsOf).find((schema) => metaOf(schema).id === name) ??
    schemas.find(isAlike) ??
    root
  );
}
