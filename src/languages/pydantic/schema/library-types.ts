type Keywords = Readonly<Record<string, string | bigint>>;

function table(groups: readonly (readonly [string, Keywords])[]): ReadonlyMap<string, Keywords> {
  return new Map(
    groups.flatMap(([names, keywords]) => names.split(/\s+/).map((name) => [name, keywords])),
  );
}

const text = (format: string): Keywords => ({ type: 'string', format });

/** What Pydantic emits for the types of Python and its own, by the last part of their names. */
export const SCALARS = table([
  ['str LiteralString StrictStr constr Base64Str ImportString', { type: 'string' }],
  ['int StrictInt conint', { type: 'integer' }],
  ['PositiveInt', { type: 'integer', exclusiveMinimum: 0n }],
  ['NegativeInt', { type: 'integer', exclusiveMaximum: 0n }],
  ['NonNegativeInt', { type: 'integer', minimum: 0n }],
  ['NonPositiveInt', { type: 'integer', maximum: 0n }],
  [
    `float StrictFloat FiniteFloat confloat PositiveFloat NegativeFloat NonNegativeFloat
     NonPositiveFloat`,
    { type: 'number' },
  ],
  ['bool StrictBool', { type: 'boolean' }],
  ['NoneType', { type: 'null' }],
  ['Any object JsonValue Hashable type Type', {}],
  ['bytes StrictBytes conbytes Base64Bytes', text('binary')],
  ['date PastDate FutureDate condate', text('date')],
  ['datetime AwareDatetime NaiveDatetime PastDatetime FutureDatetime', text('date-time')],
  ['time', text('time')],
  ['timedelta', text('duration')],
  ['UUID UUID1 UUID3 UUID4 UUID5 UUID6 UUID7 UUID8', text('uuid')],
  ['Path PurePath PosixPath PurePosixPath PathLike FilePath DirectoryPath NewPath', text('path')],
  ['AnyUrl AnyHttpUrl HttpUrl FileUrl FtpUrl AnyWebsocketUrl WebsocketUrl Url', text('uri')],
  ['EmailStr NameEmail', text('email')],
  ['SecretStr SecretBytes', text('password')],
  ['Pattern', text('regex')],
  ['ZoneInfo', text('zoneinfo')],
  ['IPv4Address', text('ipv4')],
  ['IPv6Address', text('ipv6')],
  [
    `IPvAnyAddress IPvAnyNetwork IPvAnyInterface IPv4Network IPv6Network IPv4Interface
     IPv6Interface`,
    { type: 'string' },
  ],
]);

export const SEQUENCE =
  /^(list|List|conlist|Sequence|MutableSequence|Iterable|deque|Deque|(con|frozen|Frozen|Abstract|Mutable)?[sS]et)$/;

export const MAPPING = /^(dict|Dict|(Mutable)?Mapping|OrderedDict|[dD]efault[dD]ict)$/;

/** Pydantic's names for constraints, and the keywords that they become. */
export const CONSTRAINTS: Readonly<Record<string, string>> = {
  ge: 'minimum',
  le: 'maximum',
  gt: 'exclusiveMinimum',
  lt: 'exclusiveMaximum',
  multiple_of: 'multipleOf',
  min_length: 'minLength',
  max_length: 'maxLength',
  pattern: 'pattern',
};

/** The classes of annotated-types that take one constraint by position. */
export const POSITIONAL_CONSTRAINTS: ReadonlyMap<string, string> = new Map([
  ['annotated_types.Ge', 'ge'],
  ['annotated_types.Le', 'le'],
  ['annotated_types.Gt', 'gt'],
  ['annotated_types.Lt', 'lt'],
  ['annotated_types.MultipleOf', 'multiple_of'],
  ['annotated_types.MinLen', 'min_length'],
  ['annotated_types.MaxLen', 'max_length'],
]);

/** Any other keyword of `Field` goes into the schema as it is. */
export const FIELD_KEYWORDS: ReadonlySet<string> = new Set([
  ...Object.keys(CONSTRAINTS),
  ...`default default_factory alias alias_priority validation_alias serialization_alias title
  field_title_generator description examples exclude exclude_if discriminator deprecated
  json_schema_extra frozen validate_default repr init init_var kw_only strict coerce_numbers_to_str
  allow_inf_nan max_digits decimal_places union_mode fail_fast min_items max_items`.split(/\s+/),
]);
