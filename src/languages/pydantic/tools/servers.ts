import type { Stack } from '../../language.js';
import { outsideBases } from '../evaluate/classes.js';
import { is, isCompound, nameOf, type Unknown, type Value } from '../evaluate/values.js';
import type { Environment } from '../python/environment.js';
import { isAtLeast, isBelow } from '../python/versions.js';
import type { Observations, Registration } from './registration.js';

/** Whether references are inlined, or else the `**options` that decide it and could not be read. */
export type Inlining = boolean | Unknown;

export interface Server {
  readonly isFastMcp: boolean;
  readonly inlines: Inlining;
  readonly validates: boolean;
  /** It is `mcp.server.fastmcp.FastMCP`, which only mcp 1.x has. */
  readonly isOld: boolean;
}

/** A server that lists a tool to clients, and what the mounts on the way there do to the tool. */
export interface Listing {
  readonly top: Value | undefined;
  readonly tool: Registration;
  readonly inlines: Inlining;
}

const SERVER =
  /^(mcp|fastmcp)\b[\w.]*(MCP|Server)(\.(from_\w+|as_proxy))?$|^fastmcp\b[\w.]*\.create_proxy$/;

function libraryNames(server: Value | undefined): string[] {
  return (is(server, 'object') ? outsideBases(server.of) : [server]).map(nameOf);
}

export function isServer(value: Value | undefined): boolean {
  return !is(value, 'external') && libraryNames(value).some((name) => SERVER.test(name));
}

/** `assumeFastMcp` decides for a server whose type is not known. */
export function describeServer(server: Value | undefined, assumeFastMcp: boolean): Server {
  const made = is(server, 'object')
    ? server.inherited
    : is(server, 'instance')
      ? server
      : undefined;
  const library = libraryNames(server).find((name) => /^(mcp|fastmcp)\b/.test(name));
  const isFastMcp = library ? library.startsWith('fastmcp') : assumeFastMcp;
  const setting = (name: string): Value | undefined => made?.keywords.get(name)?.value;
  const inlines = setting('dereference_schemas');
  return {
    isFastMcp,
    // A setting that is only known at run time is taken in the way that asks more of a fix.
    inlines: isFastMcp && (inlines === undefined ? (made?.open ?? true) : inlines === true),
    validates: isFastMcp && (setting('strict_input_validation') ?? false) !== false,
    isOld: /^mcp\b.*FastMCP/.test(library ?? ''),
  };
}

/**
 * Follows a tool up through the transforms of its server, and through the servers that mount that.
 *
 * @example
 * // main.mount(jobs, "jobs")
 * listingsOf(start, jobs, seen) // [{ top: main, tool: { name: 'jobs_start', … }, inlines: true }]
 */
export function listingsOf(
  registered: Registration,
  server: Value | undefined,
  { mounts, transforms }: Pick<Observations, 'mounts' | 'transforms'>,
): Listing[] {
  let tool = registered;
  for (const each of transforms) if (each.server === server) tool = each.apply(tool);
  const others = { mounts: mounts.filter(({ child }) => child !== server), transforms };
  const above = mounts
    .filter(({ child }) => child === server)
    .flatMap(({ parent, rename }) =>
      listingsOf({ ...tool, name: rename(tool.name) }, parent, others).map((listing) => ({
        ...listing,
        inlines: inEither(
          listing.inlines,
          !isProvider(parent) && describeServer(parent, true).inlines,
        ),
      })),
    );
  return above.length > 0 ? above : [{ top: server, tool, inlines: false }];
}

/** Of two servers on a tool's way, one is enough to inline its references. */
export function inEither(a: Inlining, b: Inlining): Inlining {
  return b === true || a || b;
}

/** A provider holds tools, and leaves their references to the server that it is added to. */
export function isProvider(value: Value | undefined): boolean {
  return (
    !is(value, 'external') &&
    libraryNames(value).some((name) => /^fastmcp\b[\w.]*Provider$/.test(name))
  );
}

/** The same for all the tools of one server, if the server is known. */
export function listOf(server: Value | undefined): string | undefined {
  if (!isCompound(server) || !isServer(server)) return undefined;
  return `${server.span.source.file}:${server.span.start}`;
}

/** The first major versions that the tests have not held the reader against. */
const UNTESTED_FROM = { mcp: '3', fastmcp: '5', pydantic: '3' };

/** `server` is undefined for a tool whose schema is handed over whole. */
export function stackOf(environment: Environment, server: Server | undefined): Stack {
  const library = server?.isFastMcp ? 'fastmcp' : 'mcp';
  const versions = environment.versionOf(library);
  const title = library === 'mcp' ? 'mcp' : 'FastMCP';
  const first = library === 'mcp' ? '2' : '4';
  const isOld = isBelow(versions, first) || server?.isOld;
  const known = isOld && !isBelow({ exact: versions.exact }, first) ? undefined : versions.exact;
  const name = known ? `${title} ${known}` : isOld ? `${title} before ${first}` : title;
  const newer = ([library, 'pydantic'] as const).find((each) =>
    isAtLeast(environment.versionOf(each), UNTESTED_FROM[each]),
  );
  return {
    name,
    refusesInvalid:
      library === 'mcp' && server !== undefined && !isOld && isAtLeast(versions, '2.3'),
    ...(isOld && {
      sendsNoHeaders: `${name} stops at revision 2025-11-25, and clients send headers only from 2026-07-28 on. Upgrade to ${title} ${first} or later.`,
    }),
    ...(newer && {
      untested: `${newer} ${environment.versionOf(newer).lowest} is newer than any version whose schemas are known here.`,
    }),
  };
}
