import { ANNOTATION, isObject, type Schema } from '../../../analyze/schema.js';
import type { Probe } from '../evaluate/machine.js';
import type { Call, Members, Unknown, Origin, Value } from '../evaluate/values.js';
import { memoizeWeakly } from '../../../memo.js';
import type { TS } from '../syntax.js';

/** A schema or a check of any version of zod. */
export interface Zod {
  readonly _zod?: { readonly def: Def; readonly parent?: Zod; readonly innerType?: Zod };
  readonly _def?: Def;
}

export type Def = Readonly<Record<string, unknown>>;

export interface Registry {
  get(schema: Zod): Schema | undefined;
  add(schema: Zod, meta: unknown): unknown;
  readonly _idmap: Map<string, Zod>;
}

/** One entry point of one copy of zod. */
export interface Library {
  readonly style: 'classic' | 'mini' | 'v3';
  readonly version: string;
  readonly api: Readonly<Record<string, unknown>>;
  /** zod 3 has none. */
  readonly registry: Registry | undefined;
}

/** A schema that went into a call, and where it is written. */
export interface Ingredient extends Partial<Origin> {
  readonly schema: Zod;
  /** Its key, if it is a member of a shape. */
  readonly key?: string;
}

/** The call that made a schema. */
export interface Made {
  readonly name: string;
  readonly call: Call;
  readonly probe: Probe | undefined;
  /** The schema that this one is a variant of or wraps: a method's receiver, `z.extend`'s first argument. */
  readonly subject: Ingredient | undefined;
  /** Getters and `z.lazy` add to these when zod asks for them. */
  readonly ingredients: Ingredient[];
  readonly shapes: Members[];
  /** How many calls in a row led to it. */
  readonly depth: number;
  /** At most how many members it has, known without making zod call its getters. */
  width: number;
}

/** Metadata that a call gave to a schema. */
export interface Attachment {
  readonly node: TS.Node;
  readonly meta: Members;
  readonly via: 'meta' | 'describe' | 'registry' | 'other-registry';
}

/** Something that went into a schema and could not be read. */
export interface Doubt {
  readonly cause: Unknown;
  /** If not, it only matters on a schema that has an annotation from elsewhere. */
  mayAnnotate(): boolean;
  /** Whether an annotation was seen to go into it. */
  holdsAnnotation(): boolean;
  /** Whether it only stands for further properties, which leave the known ones as they are. */
  readonly isBeside?: boolean;
}

export interface Facts {
  readonly library: Library;
  made?: Made;
  /** The unknown value that this schema stands in for. */
  standsFor?: Unknown;
  readonly attachments: Attachment[];
  readonly doubts: Doubt[];
}

const facts = new WeakMap<object, Facts>();

/** Whether the evaluator got this value from zod. Nothing is judged by its looks. */
export function isZod(value: Value): value is Zod {
  return facts.has(value as object);
}

export function factsOf(schema: Zod): Facts {
  return facts.get(schema)!;
}

export function looksLikeZod(value: unknown): value is Zod {
  return (
    typeof value === 'object' &&
    value !== null &&
    ('_zod' in value || ('_def' in value && 'safeParse' in value))
  );
}

export function admit(schema: Zod, library: Library): Zod {
  if (!facts.has(schema)) facts.set(schema, { library, attachments: [], doubts: [] });
  return schema;
}

export function defOf(schema: Zod): Def {
  return schema._zod?.def ?? schema._def!;
}

/** zod 4's name for the kind of a schema: `object`, `nullable`, `pipe`. */
export function kindOf(schema: Zod): string {
  const { type, typeName } = defOf(schema);
  if (schema._zod) return typeof type === 'string' ? type : 'check';
  const name = String(typeName).slice('Zod'.length).toLowerCase();
  return { effects: 'pipe', pipeline: 'pipe', discriminatedunion: 'union' }[name] ?? name;
}

export function shapeOf(schema: Zod): Readonly<Record<string, unknown>> {
  const { shape } = defOf(schema);
  return (typeof shape === 'function' ? (shape as () => Def)() : (shape as Def | undefined)) ?? {};
}

/** What a schema adds to its JSON Schema. In zod 3 that is a description that holds JSON. */
export function metaOf(schema: Zod): Schema {
  const { registry } = factsOf(schema).library;
  const meta = registry ? registry.get(schema) : describedJson(defOf(schema).description);
  return isObject(meta) ? meta : {};
}

export function describedJson(description: unknown): Schema | undefined {
  if (typeof description !== 'string' || !description.trimStart().startsWith('{')) return undefined;
  try {
    return JSON.parse(description) as Schema;
  } catch {
    return undefined;
  }
}

export function hasAnnotation(schema: Zod): boolean {
  return metaOf(schema)[ANNOTATION] !== undefined;
}

export interface Edge {
  readonly child: Zod;
  /** The member of the definition that holds the child. */
  readonly field: string;
  /** The child's key or index in that member. */
  readonly key?: string;
  /**
   * `same`: the two are emitted as one schema. `branch`: the child describes the same value, inside
   * a composition. `hidden`: the side of a pipe that is not the input.
   */
  readonly kind: 'same' | 'branch' | 'property' | 'element' | 'hidden';
}

const WRAPPERS = new Set(
  'optional nonoptional default prefault catch readonly promise lazy pipe branded'.split(' '),
);
const COMPOSITIONS = new Set(['nullable', 'union', 'intersection']);
const FIELDS =
  'innerType in out schema type element left right options items rest keyType valueType catchall'.split(
    ' ',
  );

export const edgesOf = memoizeWeakly((schema: Zod): readonly Edge[] => {
  const found = findEdges(schema).filter((edge): edge is Edge => looksLikeZod(edge.child));
  for (const { child } of found) admit(child, factsOf(schema).library);
  return found;
});

function findEdges(schema: Zod): (Omit<Edge, 'child'> & { child: unknown })[] {
  const def = defOf(schema);
  const type = kindOf(schema);
  if (type === 'lazy') {
    const child = schema._zod ? schema._zod.innerType : (def.getter as () => unknown)();
    return [{ child, field: 'getter', kind: 'same' }];
  }
  const kind = WRAPPERS.has(type) ? 'same' : COMPOSITIONS.has(type) ? 'branch' : 'element';
  const isPreprocess = looksLikeZod(def.in) && kindOf(def.in) === 'transform';
  return [
    ...Object.entries(type === 'object' ? shapeOf(schema) : {}).map(
      ([key, child]) => ({ child, field: 'shape', key, kind: 'property' }) as const,
    ),
    ...FIELDS.flatMap((field) => {
      const value = def[field];
      if (Array.isArray(value)) {
        return value.map(
          (child: unknown, index) => ({ child, field, key: String(index), kind }) as const,
        );
      }
      return [
        {
          child: value,
          field,
          kind: field === (isPreprocess ? 'in' : 'out') ? 'hidden' : kind,
        } as const,
      ];
    }),
  ];
}

/** The schema, then the variants that it was made from: `a.min(1).meta(m)`, `a.min(1)`, `a`. */
export function variantsOf(schema: Zod): Zod[] {
  const variants = [schema];
  for (let base = baseOf(schema); base; base = baseOf(base)) variants.push(base);
  return variants;
}

function baseOf(schema: Zod): Zod | undefined {
  const { made } = factsOf(schema);
  const base = made?.subject?.schema;
  if (!base || kindOf(base) !== kindOf(schema)) return undefined;
  const { innerType, element, type, left, options, in: input, schema: inner } = defOf(schema);
  const isWrapped =
    [innerType, element, type, left, input, inner].includes(base) ||
    (Array.isArray(options) && options.includes(base));
  return isWrapped ? undefined : base;
}
