import { ANNOTATION, isObject, own, type Schema } from '../../../analyze/schema.js';
import type { Literal, Member } from '../../literal/tree.js';
import { asUnknown, UNKNOWN_TEXT } from '../builders/arguments.js';
import { toData } from '../evaluate/containers.js';
import { holdsAnnotation, isNearAnnotation, mayAnnotate } from '../builders/contents.js';
import type { Machine } from '../evaluate/machine.js';
import { containerOf, force, type Members, type Unknown, type Value } from '../evaluate/values.js';
import { memoizeWeakly } from '../../../memo.js';
import { ts, type TS } from '../syntax.js';

const MAPS = new Set([
  'properties',
  '$defs',
  'definitions',
  'patternProperties',
  'dependentSchemas',
]);
const NUMERIC = /^(?:(?:exclusive)?m(?:in|ax)\w+)$/i;
const DATA =
  /^(?:title|description|examples?|deprecated|default|format|pattern|required|enum|readOnly|\$comment|x-(?!mcp-header$).*)$/;

/** The innermost keyword on a path, and the path of the schema that has it. */
function keywordOn(path: readonly string[]): {
  keyword: string | undefined;
  at: readonly string[];
} {
  for (let index = 0; index < path.length; index++) {
    const key = path[index]!;
    if (DATA.test(key) || NUMERIC.test(key) || index === path.length - 1)
      return { keyword: key, at: path.slice(0, index) };
    if (MAPS.has(key) || /^\d+$/.test(path[index + 1]!)) index++;
  }
  return { keyword: undefined, at: path };
}

/** A JSON Schema that is written in source, or the part of it that is unknown and matters. */
export function readLiteral(machine: Machine, root: Members): Schema | Unknown {
  const { node } = containerOf(root)!;
  const doubts: { cause: Unknown; keyword: string | undefined; at: readonly string[] }[] = [];
  const schema = toData(machine, root, node, (part, path) => {
    const { keyword, at } = keywordOn(path);
    if (keyword !== undefined && NUMERIC.test(keyword)) return undefined;
    const isWhole = path.length === at.length + 1;
    if (keyword === 'enum' || keyword === 'examples') return isWhole ? undefined : UNKNOWN_TEXT;
    if (keyword !== undefined && keyword !== 'required' && DATA.test(keyword)) return UNKNOWN_TEXT;
    doubts.push({ cause: asUnknown(part, node), keyword, at });
    return keyword === 'required' ? (isWhole ? [] : UNKNOWN_TEXT) : {};
  });
  const data = JSON.parse(
    JSON.stringify(schema, (_, part: unknown) => (typeof part === 'bigint' ? Number(part) : part)),
  ) as Schema;

  const isDecisive = ({ cause, keyword, at }: (typeof doubts)[number]): boolean => {
    const owner = at.reduce<unknown>(own, data);
    if (keyword === 'required') return false;
    if (keyword === ANNOTATION) return true;
    if (mayAnnotate(machine, cause))
      return isNearAnnotation(machine, cause) || holdsAnnotation(machine, root);
    // An unknown definition or branch can be what an annotated schema gets its type from.
    if (keyword === undefined && at.at(-2) !== 'properties') return holdsAnnotation(machine, root);
    return isObject(owner) && owner[ANNOTATION] !== undefined;
  };
  return doubts.find(isDecisive)?.cause ?? data;
}

/** The text that a record or a list is written as, for the editor that JSON files use. */
export function literalOf(value: Value): Literal | undefined {
  const container = containerOf(value);
  if (!container) return undefined;
  const { node, origins, sources } = container;
  const child = (expression: TS.Node, part: Value): Literal => {
    const inner = force(part);
    if (containerOf(inner)?.node === expression)
      return literalOf(inner) ?? { kind: 'value', ...spanOf(expression) };
    // The target is made on demand, since constants can refer to each other exponentially often.
    let target: Literal | undefined;
    return {
      kind: 'value',
      ...spanOf(expression),
      get target() {
        return (target ??= literalOf(inner));
      },
    };
  };

  if (ts.isArrayLiteralExpression(node) && !node.elements.some(ts.isSpreadElement)) {
    const items = node.elements.map((element, index) => child(element, (value as Value[])[index]));
    return { kind: 'array', ...spanOf(node), items };
  }
  if (!ts.isObjectLiteralExpression(node)) return undefined;
  const keys = new Map([...origins].map(([key, origin]) => [origin.node, key]));
  const spreads: readonly TS.Node[] = node.properties.filter(ts.isSpreadAssignment);
  const members = node.properties.map((property): Member => {
    const span = { start: property.getStart(), end: property.end };
    if (ts.isSpreadAssignment(property)) {
      const spread =
        sources.length === spreads.length ? sources[spreads.indexOf(property)] : undefined;
      return { key: undefined, ...span, value: child(property.expression, spread) };
    }
    const written = ts.isPropertyAssignment(property) ? property.initializer : property.name;
    const key =
      keys.get(written) ??
      (ts.isComputedPropertyName(property.name) ? undefined : property.name.text);
    return {
      key,
      ...span,
      value: child(written, keys.has(written) ? (value as Members)[key!] : undefined),
    };
  });
  return { kind: 'object', ...spanOf(node), members };
}

const sourceOf = memoizeWeakly((file: TS.SourceFile): Literal['source'] => ({
  file: file.fileName,
  text: file.text,
}));

function spanOf(node: TS.Node): Pick<Literal, 'source' | 'start' | 'end'> {
  return { source: sourceOf(node.getSourceFile()), start: node.getStart(), end: node.end };
}
