import { ANNOTATION } from '../../../analyze/schema.js';
import { defOf, factsOf, metaOf, type Zod } from '../builders/model.js';
import type { Change } from './changes.js';
import type { Style } from './style.js';

/** What new text is written with. */
export interface Writer {
  readonly style: Style;
  /** The name of zod's namespace. Asking for it may add an import. */
  z(): string;
  /** The members that a change adds to a schema's metadata. */
  membersOf(change: Change): string[];
  /** The schemas that other edits of this fix give metadata, which a copy of them has to take over. */
  readonly gaining: ReadonlySet<Zod>;
  /** Starts a further call in a chain. */
  readonly dot: string;
}

/** Adds metadata to `text`. A copy also gets that of its `original`, apart from the id. */
export function withMeta(
  writer: Writer,
  text: string,
  value: Zod,
  members: readonly string[],
  original?: string,
): string {
  const { style, dot } = writer;
  const { library } = factsOf(value);
  if (library.style === 'v3')
    return members.length > 0 ? withDescription(writer, text, value, members) : text;
  if (original === undefined) {
    if (members.length === 0) return text;
    const meta = style.object(members);
    return library.style === 'mini'
      ? `${text}${dot}check(${writer.z()}.meta(${meta}))`
      : `${text}${dot}meta(${meta})`;
  }
  const isNamed = metaOf(value).id !== undefined;
  if (library.style === 'classic') {
    // A clone inherits all but the id. Up to zod 4.2, a second `id: undefined` throws as a duplicate.
    const inherited = `...${original}${isNamed ? '.clone()' : ''}.meta()`;
    return `${text}${dot}meta(${style.object([inherited, ...members])})`;
  }
  const registry = `${writer.z()}.globalRegistry`;
  const all = [
    `...${registry}.get(${original})`,
    ...(isNamed ? [style.member('id', undefined)] : []),
    ...members,
  ];
  return `${text}${dot}register(${registry}, ${style.object(all)})`;
}

/** In zod 3 the metadata is one description, which has to be written again as a whole. */
function withDescription(
  { style, dot }: Writer,
  text: string,
  value: Zod,
  members: readonly string[],
): string {
  const { description } = defOf(value);
  const meta = metaOf(value);
  const before =
    Object.keys(meta).length === 0 && typeof description === 'string' ? { description } : meta;
  const isReplaced = (key: string): boolean =>
    members.some(
      (member) =>
        member.startsWith(`${style.key(key)}:`) || (key === ANNOTATION && /^[.[]/.test(member)),
    );
  const kept = Object.entries(before)
    .filter(([key]) => !isReplaced(key))
    .map(([key, one]) => style.member(key, one));
  const all = [...kept, ...members.filter((member) => !member.endsWith(': undefined'))];
  return `${text}${dot}describe(${all.length > 0 ? `JSON.stringify(${style.object(all)})` : style.scalar('')})`;
}

export function allowAbsence(writer: Writer, text: string, value: Zod, method: string): string {
  const { style } = factsOf(value).library;
  const args = method === 'optional' ? [] : ['null'];
  if (style === 'mini')
    return `${writer.z()}.${method === 'default' ? '_default' : method}(${[text, ...args].join(', ')})`;
  // zod 3 has only one kind of default, and it goes through the schema.
  return `${text}${writer.dot}${style === 'v3' && method === 'prefault' ? 'default' : method}(${args.join()})`;
}
