import type { Stack } from '../../language.js';
import type { Library } from '../builders/model.js';
import type { Project } from './project.js';
import { isBefore, versionOf, ZOD_RELEASES } from './versions.js';

const PACKAGES = {
  sdk1: '@modelcontextprotocol/sdk',
  sdk2: '@modelcontextprotocol/server',
  fastmcp: 'fastmcp',
} as const;

/** The first major version of npm's fastmcp that is not known to be built on the 1.x SDK. */
const UNKNOWN_FASTMCP = '5.0.0-0';
const OLD_REVISION =
  'stops at protocol revision 2025-11-25, and clients send headers only from 2026-07-28 on.';
const UPGRADE = 'Move to @modelcontextprotocol/server 2.x.';

/** What serves the tools that `file` registers, whose schemas `library` builds. */
export function stackOf(
  { workspace }: Project,
  file: string,
  dialect: keyof typeof PACKAGES,
  library?: Library,
): Stack {
  const version = versionOf(PACKAGES[dialect], file, workspace);
  const name = version === undefined ? PACKAGES[dialect] : `${PACKAGES[dialect]} ${version}`;
  const isOld =
    dialect === 'sdk1' || (dialect === 'fastmcp' && isBefore(version ?? '0.0.0', UNKNOWN_FASTMCP));
  const sendsNoHeaders = isOld
    ? `${name} ${OLD_REVISION} ${UPGRADE}`
    : dialect === 'sdk2' && library
      ? faultUnderSdk2(library)
      : undefined;
  const untested = library && untestedZod(library);
  return { name, ...(sendsNoHeaders && { sendsNoHeaders }), ...(untested && { untested }) };
}

function faultUnderSdk2({ style, version }: Library): string | undefined {
  if (style === 'v3')
    return 'McpServer 2.x cannot list a schema of zod 3, which has no .meta() either. Upgrade zod to 4.2 or later.';
  return isBefore(version, '4.1.13')
    ? `McpServer 2.x cannot see the metadata of zod ${version}. Upgrade zod to 4.2 or later.`
    : undefined;
}

/** What zod emits changes with its minor versions. */
function untestedZod({ version }: Library): string | undefined {
  const newest = ZOD_RELEASES.at(-1)!;
  const minorOf = (one: string): string => one.replace(/^(\d+\.\d+).*/, '$1.0');
  if (!isBefore(minorOf(newest), minorOf(version))) return undefined;
  return `zod ${version} is newer than any that this release knows, so its schemas were read as zod ${newest} builds them. Upgrade mcp-header-fix, or check the running server with --stdio or --url.`;
}
