import { append } from '../../../collections.js';
import { ANNOTATION, isObject, type Schema } from '../../../analyze/schema.js';
import type { Edit } from '../../language.js';
import { factsOf, metaOf, type Attachment, type Library } from '../builders/model.js';
import { encloses, isReference, keyOf, ts, type TS } from '../syntax.js';
import type { Writer } from './calls.js';
import type { Change } from './changes.js';
import { access, derive, SELF, wayToWrite } from './derive.js';
import { asMember, literalIn, movedSupplier, supplierOf, writtenName } from './metadata.js';
import type { Placement } from './options.js';
import {
  deleteCall,
  deleteItems,
  deleteStatement,
  dotAfter,
  insert,
  insertMembers,
  replace,
  replaceValue,
} from './ranges.js';
import { styleOf, zodNameIn } from './style.js';
import { needsCast } from './typing.js';
import { chainFrom, ownStops, topOf, type Stop, type Use } from './uses.js';

/** The edits that carry out placed changes, or undefined if one of them cannot be written. */
export function writeEdits(
  placements: readonly Placement[],
  writing = startWriting(placements),
): Edit[] | undefined {
  const groups = new Map<string, Placement[]>();
  for (const placement of placements.map(intoLiteral)) {
    const { node, attachment } = placement.stop;
    const key = `${attachment ? 'meta' : placement.stop.key === undefined ? '' : 'shape'}:${keyOf(node)}`;
    append(groups, key, placement);
  }

  const edits: Edit[] = [];
  for (const group of groups.values()) {
    const { stop } = group[0]!;
    const writer = writerAt(stop, writing);
    const written = stop.attachment
      ? editAttachment(writer, stop.attachment, group)
      : stop.key === undefined
        ? editExpression(writer, stop, group)
        : editShape(writer, stop.node, group);
    if (!written) return undefined;
    edits.push(...written);
  }
  const added = [...writing.imports.values()];
  return added.every((edit) => edit !== undefined) ? [...added, ...edits] : undefined;
}

/** Metadata joins a `.meta({…})` that the same chain already has for the same schema. */
function intoLiteral(placement: Placement): Placement {
  const { change, stop, use } = placement;
  if (!addsMeta(change) || stop.attachment || stop.key !== undefined || use !== stop.at)
    return placement;
  const found = chainFrom(topOf(use))
    .flatMap(ownStops)
    .find(
      ({ at, node, attachment }) =>
        attachment &&
        encloses(stop.node, node) &&
        (attachment.via !== 'meta' ||
          Object.keys(attachment.meta).every((key) => key in metaOf(at.schema))),
    );
  return found && literalIn(found.attachment!) ? { ...placement, stop: found } : placement;
}

/** What the edits of one candidate have in common. */
export interface Writing extends Pick<Writer, 'gaining'> {
  /** For each file whose new text needs zod's namespace and lacks it, the import, if one can be added. */
  readonly imports: Map<TS.SourceFile, Edit | undefined>;
}

export function startWriting(placements: readonly Placement[]): Writing {
  const additions = placements.filter(
    ({ change, stop, use }) => addsMeta(change) && use === stop.at,
  );
  return { imports: new Map(), gaining: new Set(additions.map(({ stop }) => stop.value)) };
}

function addsMeta(change: Change): boolean {
  return change.kind === 'restate'
    ? !change.isReference
    : ['declare', 'annotate'].includes(change.kind);
}

export function writerAt(
  { node, value }: Pick<Stop, 'node' | 'value'>,
  { imports, gaining }: Writing,
): Writer {
  const source = node.getSourceFile();
  const style = styleOf(source);
  const z = (): string => {
    const name = zodNameIn(source);
    if (name === undefined) imports.set(source, importZod(source, factsOf(value).library));
    return name ?? 'z';
  };
  const annotation = (from: Use | undefined, header: unknown): string => {
    const supplier = movedSupplier(from, header, node);
    return supplier ? asMember(supplier) : style.member(ANNOTATION, header);
  };
  const restated = (schema: Schema, sources: ReadonlyMap<Schema, Use>): string =>
    style.object(
      Object.entries(schema).map(([key, value]) => {
        if (isObject(value)) return `${style.key(key)}: ${restated(value, sources)}`;
        return key === ANNOTATION
          ? annotation(sources.get(schema), value)
          : style.member(key, value);
      }),
    );
  const membersOf = (change: Change): string[] => {
    switch (change.kind) {
      case 'declare':
        return Object.entries(change.keywords).map(([key, value]) => style.member(key, value));
      case 'restate':
        return [`properties: ${restated(change.properties, change.sources)}`];
      case 'annotate':
        return [annotation(change.from, change.header)];
      case 'rename':
        return [annotation(undefined, change.header)];
      case 'erase':
        return [style.member(ANNOTATION, undefined)];
      case 'absent':
      case 'detach':
        return [];
    }
  };
  return { style, z, membersOf, gaining, dot: dotAfter(node) };
}

function importZod(source: TS.SourceFile, library: Library): Edit | undefined {
  const last = source.statements.findLast(ts.isImportDeclaration);
  if (!last || /\bz\b/.test(source.text) || library.style === 'v3') return undefined;
  const style = styleOf(source);
  const specifier = style.scalar(library.style === 'mini' ? 'zod/mini' : 'zod/v4');
  return insert(
    source,
    last.getStart(),
    `import * as z from ${specifier}${style.semicolon}${style.eol}`,
  );
}

/** The same change reaches one expression once for each of its uses. */
export function distinct(group: readonly Placement[]): Placement[] {
  const { at } = group[0]!.stop;
  const own = group.filter(
    ({ stop }) => stop.at === at || stop.at.root !== at.root || topOf(stop.at) === topOf(at),
  );
  return own.toSorted(
    (a, b) => Number(b.change.kind === 'annotate') - Number(a.change.kind === 'annotate'),
  );
}

function editExpression(
  writer: Writer,
  stop: Stop,
  group: readonly Placement[],
): Edit[] | undefined {
  const { node, value, at } = stop;
  const from = (source: string, dot = writer.dot): string | undefined =>
    derive({ ...writer, dot }, source, value, at, distinct(group));
  const isCast = group.some(needsCast);
  const plain = from(isCast ? `(${SELF} as ${writer.z()}.ZodObject)` : SELF);
  const way = plain && wayToWrite(plain, stop);
  if (!way) return undefined;
  const derived =
    way === 'plain' ? plain : `${SELF}${writer.dot}apply((self) => ${from('self', '.')})`;
  const text = isCast ? `(${derived} as unknown as typeof ${SELF})` : derived;
  const [before = '', ...rest] = text.split(SELF);
  const [open, close] = ts.isLeftHandSideExpression(node) ? ['', ''] : ['(', ')'];
  const [head, tail] = [before + open, close + rest.join(node.getText())];
  if (ts.isIdentifier(node)) return [replaceValue(node, head + node.getText() + tail)];
  return [insert(node, node.getStart(), head), insert(node, node.end, tail)].filter(
    (edit) => edit.text,
  );
}

/** Overrides members of a shape that other schemas share, right after it is spread. */
function editShape(writer: Writer, node: TS.Node, group: readonly Placement[]): Edit[] | undefined {
  const { style } = writer;
  const members: string[] = [];
  for (const key of new Set(group.map(({ stop }) => stop.key!))) {
    const same = distinct(group.filter(({ stop }) => stop.key === key));
    const { value, at } = same[0]!.stop;
    const shape = same.some(needsCast)
      ? `(${node.getText()} as ${writer.z()}.ZodObject[${style.scalar('shape')}])`
      : node.getText();
    const text = derive(writer, access(style, shape, key), value, at, same);
    if (text === undefined) return undefined;
    members.push(`${style.key(key)}: ${text}`);
  }
  const { parent } = node;
  if (ts.isSpreadAssignment(parent)) return insertMembers(parent.parent, members, parent);
  return [replaceValue(node, style.object([`...${node.getText()}`, ...members]))];
}

function editAttachment(
  writer: Writer,
  attachment: Attachment,
  group: readonly Placement[],
): Edit[] | undefined {
  const changes = distinct(group).map(({ change }) => change);
  const renamed = changes.find((change) => change.kind === 'rename');
  if (renamed) {
    const rest = group.filter(({ change }) => change.kind !== 'rename');
    const edits = rest.length > 0 ? editAttachment(writer, attachment, rest) : [];
    const name = writtenName(group[0]!.stop, renamed.use)!;
    return edits && [replace(name, writer.style.scalar(renamed.header)), ...edits];
  }
  const keyOfDeleted = ({ kind }: Change): string[] =>
    kind === 'erase' ? [ANNOTATION] : kind === 'detach' ? ['id'] : [];
  const deleted = new Set(
    group.flatMap(({ change }) => keyOfDeleted(change)).map((key) => supplierOf(attachment, key)!),
  );
  const added = changes
    .filter((change) => keyOfDeleted(change).length === 0)
    .flatMap((change) => writer.membersOf(change));
  const literal = literalIn(attachment);
  if (!literal || (added.length === 0 && deleted.size === literal.properties.length)) {
    const removal = deleteAttachment(attachment.node as TS.CallExpression);
    if (removal || !literal) return removal;
  }
  return setMembers(literal, added, deleted);
}

/** Adds members to a literal or gives existing ones new values, and deletes others. */
export function setMembers(
  literal: TS.ObjectLiteralExpression,
  members: readonly string[],
  deleted: ReadonlySet<TS.Node> = new Set(),
): Edit[] {
  const style = styleOf(literal.getSourceFile());
  const existing = (member: string): TS.Node | undefined =>
    literal.properties.findLast(
      ({ name }) =>
        name && !ts.isComputedPropertyName(name) && member.startsWith(`${style.key(name.text)}:`),
    );
  const fresh = members.filter((member) => !existing(member));
  const edits = members.filter(existing).map((member) => replace(existing(member)!, member));
  const [reused, ...gone] = fresh.length > 0 ? deleted : [];
  if (!reused)
    return [
      ...edits,
      ...deleteItems(deleted, literal.properties),
      ...insertMembers(literal, fresh),
    ];
  return [
    ...edits,
    replace(reused, fresh.join(', ')),
    ...deleteItems(new Set(gone), literal.properties),
  ];
}

function deleteAttachment(call: TS.CallExpression): Edit[] | undefined {
  const { parent, expression } = call;
  const method = (node: TS.Node): string =>
    ts.isPropertyAccessExpression(node) ? node.name.text : '';
  const isCheck =
    ts.isCallExpression(parent) &&
    parent.expression !== call &&
    ['check', 'with'].includes(method(parent.expression));
  if (isCheck && parent.arguments.length > 1) return deleteItems(new Set([call]), parent.arguments);
  // `registry.add(Site, …)` and `Site.register(…)` can stand alone, and then leave nothing behind.
  if (ts.isExpressionStatement(parent) && isReference(expression))
    return 'statements' in parent.parent ? [deleteStatement(parent)] : undefined;
  const isMethod = ['meta', 'register', 'describe'].includes(method(expression));
  const edit = isCheck ? deleteCall(parent) : isMethod ? deleteCall(call) : undefined;
  return edit && [edit];
}
