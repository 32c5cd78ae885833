/** What an argument of a builder is for, which decides what stands in for it if it is unknown. */
export type Role =
  | 'schema'
  | 'schemas'
  /** A shape, or in `extend` and `merge` an object schema. */
  | 'shape'
  | 'lazy'
  | 'meta'
  | 'description'
  | 'registry'
  | 'checks'
  /** A default value, or a function that gives one. */
  | 'default'
  /** The members of an enum. */
  | 'values'
  /** Data without which nothing is known of the result. */
  | 'data'
  /** A bound or a pattern, which an annotation never depends on. */
  | 'constraint'
  /** Error messages, options and callbacks. Every argument past the listed ones is one. */
  | 'other';

type Signatures = ReadonlyMap<string, readonly Role[]>;

function signatures(groups: readonly [roles: readonly Role[], names: string][]): Signatures {
  return new Map(
    groups.flatMap(([roles, names]) => names.split(/\s+/).map((name) => [name, roles] as const)),
  );
}

const FORMATS = `email guid uuid uuidv4 uuidv6 uuidv7 url httpUrl emoji nanoid cuid cuid2 ulid xid ksuid ip
  ipv4 ipv6 mac cidr cidrv4 cidrv6 base64 base64url e164 creditCard iban jwt hostname hex currencyCode
  date time datetime duration`;
const PLAIN_CHECKS = `int positive negative nonpositive nonnegative lowercase uppercase trim normalize
  toLowerCase toUpperCase slugify refine superRefine overwrite transform`;
const CONSTRAINTS = 'lt lte gt gte multipleOf size length regex includes startsWith endsWith mime';

/** All that evaluated code can call on a schema. Nothing here parses, compiles or configures. */
export const METHODS = signatures([
  [
    [],
    `${FORMATS} ${PLAIN_CHECKS} optional exactOptional nullable nullish nonoptional array readonly brand
    nonempty safe finite keyof passthrough loose strict strip nonstrict deepPartial unwrap removeDefault
    innerType sourceType isOptional isNullable`,
  ],
  [['constraint'], `${CONSTRAINTS} min max step`],
  [['schema'], 'or and pipe catchall rest'],
  [['shape'], 'extend safeExtend augment merge'],
  [['data'], 'pick omit partial exactPartial required extract exclude'],
  [['data', 'data'], 'clone'],
  [['default'], 'default prefault catch'],
  [['meta'], 'meta'],
  [['description'], 'describe'],
  [['checks'], 'check with'],
  [['registry', 'meta'], 'register'],
]);

/** The builders of zod/mini that take the schema which is a method's receiver elsewhere. */
export const SUBJECT_FIRST = new Set(
  `optional exactOptional nullable nullish nonoptional readonly array keyof deepPartial extend safeExtend
  merge pick omit partial exactPartial required catchall _default prefault catch clone pipe`.split(
    /\s+/,
  ),
);

/** All that evaluated code can call on `z`, `z.coerce` and `z.iso`. */
export const FUNCTIONS = signatures([
  [
    [],
    `${FORMATS} ${PLAIN_CHECKS} string number boolean bigint symbol undefined null any unknown never void
    nan float32 float64 int32 uint32 int64 uint64 file json stringbool custom check instanceof ostring
    onumber oboolean`,
  ],
  [['constraint'], `${CONSTRAINTS} minimum maximum minLength maxLength minSize maxSize`],
  [
    ['schema'],
    'optional exactOptional nullable nullish nonoptional readonly array keyof set promise success deepPartial',
  ],
  [['schema', 'schema'], 'intersection pipe codec catchall record partialRecord looseRecord map'],
  [['other', 'schema'], 'preprocess'],
  [['schemas'], 'union xor tuple'],
  [['data', 'schemas'], 'discriminatedUnion'],
  [['shape'], 'object strictObject looseObject'],
  [['schema', 'shape'], 'extend safeExtend merge'],
  [['schema', 'data'], 'pick omit partial exactPartial required clone'],
  [['schema', 'default'], '_default prefault catch'],
  [['values'], 'enum'],
  [['data'], 'literal nativeEnum templateLiteral hash stringFormat'],
  [['lazy'], 'lazy'],
  [['meta'], 'meta'],
  [['description'], 'describe'],
]);

export const PARSERS =
  /^(?:(?:safeP|p)arse|(?:safeD|d)ecode|(?:safeE|e)ncode|validate)(?:Async)?$|^spa$/;
