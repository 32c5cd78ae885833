import type { Argv, Options } from 'yargs';
import { UsageError } from '../errors.js';
import { DEFAULT_TIMEOUT } from '../live/server.js';
import { FORMATS, type Format } from '../report/formats.js';

/** A repeatable option takes one value each time, so that paths may follow it. */
export const REPEATABLE = { type: 'string', array: true, nargs: 1, requiresArg: true } as const;

/** yargs would read `--dry-run=1` as false. */
export const FLAG = { type: 'boolean', nargs: 0 } as const;

/** An option that takes one value. */
export function single<T extends string = string>(
  name: string,
): {
  type: 'string';
  requiresArg: true;
  coerce(value: T | T[]): T;
} {
  return {
    type: 'string',
    requiresArg: true,
    coerce(value) {
      if (Array.isArray(value)) throw new UsageError(`Give --${name} once.`);
      return value;
    },
  };
}

export const SERVER_OPTIONS = {
  url: { ...single('url'), group: 'Server:', describe: 'Read the tools of a running HTTP server' },
  header: { ...REPEATABLE, group: 'Server:', describe: 'Send "Name: value" to --url (repeatable)' },
  stdio: {
    ...single('stdio'),
    group: 'Server:',
    describe: 'Start a stdio server with this command, and read its tools',
  },
  timeout: {
    type: 'number',
    requiresArg: true,
    group: 'Server:',
    describe: `Seconds to wait for a server's tools (default ${DEFAULT_TIMEOUT})`,
  },
} as const satisfies Record<string, Options>;

export const WALK_OPTIONS = {
  exclude: {
    ...REPEATABLE,
    describe: 'Leave this .gitignore-style pattern out of walks (repeatable)',
  },
} as const satisfies Record<string, Options>;

export const REPORT_OPTIONS = {
  format: {
    ...single<Format>('format'),
    choices: Object.keys(FORMATS) as Format[],
    default: 'text' as Format,
    describe: 'How to print the report',
  },
} as const satisfies Record<string, Options>;

export const FIX_OPTIONS = {
  exact: {
    ...FLAG,
    group: 'Fixes:',
    describe: 'Apply only steps that change no verdict on any call',
  },
  unsafe: {
    ...FLAG,
    group: 'Fixes:',
    describe: 'Also apply steps that change what callers may send, or send a secret',
  },
  keep: {
    ...REPEATABLE,
    group: 'Fixes:',
    describe: 'Choose the argument that keeps a header, as in Zone=to.zone (repeatable)',
  },
  'strip-unfixable': {
    ...FLAG,
    group: 'Fixes:',
    describe: 'Give up headers that cannot be fixed, to get the tool back',
  },
} as const satisfies Record<string, Options>;

/** The words after the command. They are not declared as positionals, since yargs drops "-". */
export function pathsOf({ _: words }: { _: (string | number)[] }): string[] {
  return words.slice(1).map(String);
}

export function withUsage(parser: Argv, usage: string, describe: string): Argv {
  return parser.usage(`$0 ${usage}\n\n${describe}`).strictCommands(false);
}
