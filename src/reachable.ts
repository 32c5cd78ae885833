import type { Schema } from './analyze/schema.js';
import { fixFor, type FixOptions } from './library.js';
import type { Host, Refusal } from './rewrite/types.js';

/** The part of Standard Schema and Standard JSON Schema that `reachable` needs. */
export interface Advertising {
  readonly '~standard': {
    readonly version: 1;
    readonly vendor: string;
    readonly validate: (value: unknown) => unknown;
    readonly jsonSchema: Readonly<Record<'input' | 'output', (options: never) => Schema>>;
  };
}

const HOST: Host = { generated: false, validates: false, keepsRequired: true };

/** A schema has an annotation that no fix makes reachable under the given options. */
export class RefusalError extends Error {
  override readonly name = 'RefusalError';
  readonly refusals: readonly Refusal[];

  constructor(refusals: readonly Refusal[]) {
    const lines = refusals.map(({ pointer, reason, remedy }) => `#${pointer}: ${reason} ${remedy}`);
    super(`Clients would drop this tool.\n${lines.join('\n')}`);
    this.refusals = refusals;
  }
}

/**
 * The same schema, with the same validation and types, whose advertised JSON Schema has every
 * annotation where clients can reach it. Throws a `RefusalError` at once if there is no such fix.
 */
export function reachable<T extends Advertising>(
  schema: T,
  options: FixOptions = {},
): Pick<T, '~standard'> {
  const standard = (schema as Partial<Advertising> | undefined)?.['~standard'];
  if (typeof standard?.jsonSchema?.input !== 'function') {
    throw new TypeError(
      'reachable() needs a Standard Schema that gives its JSON Schema: zod 4.2 or later, arktype, or valibot through toStandardJsonSchema().',
    );
  }
  const { jsonSchema } = standard;
  const input = (target: unknown): Schema => {
    const inputSchema = jsonSchema.input(target as never);
    const [result] = fixFor(HOST, [{ inputSchema }], options);
    if (result?.status === 'refused') throw new RefusalError(result.refusals);
    return result?.tool.inputSchema ?? inputSchema;
  };
  // A server converts its schemas when a client lists them, which is too late to learn of this.
  input({ target: 'draft-2020-12' });

  const { version, vendor, validate } = standard;
  const output = (target: never): Schema => jsonSchema.output(target);
  const wrapped = {
    version,
    vendor,
    validate: validate.bind(standard),
    jsonSchema: { input, output },
  };
  return { '~standard': wrapped } as Pick<T, '~standard'>;
}
