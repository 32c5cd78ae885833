import { finding, quote, type Finding, type Severity } from '../analyze/finding.js';
import { own } from '../analyze/schema.js';
import { isAnnotated } from '../run/diagnose.js';
import type { LooseFinding, RunResult } from '../run/results.js';
import type { Listing } from './list.js';
import { HEADER_REVISION, sendsHeaders } from './revision.js';
import { SERVER } from './listed.js';
import { serverLabel, type Server } from './server.js';

/** Adds what only a running server shows: its revision, and why a client would take no tool from it. */
export function withListing(result: RunResult, listing: Listing, server: Server): RunResult {
  const annotated = result.tools.find(isAnnotated)?.tool;
  const place = { file: SERVER, offset: 0, end: 0 };
  const findings: LooseFinding[] = result.findings.filter(({ rule }) => rule !== 'old-revision');
  if (annotated && !sendsHeaders(listing.revision)) {
    const inSource = annotated.place.file !== SERVER;
    findings.push({ ...oldRevision(listing, server), place: inSource ? annotated.place : place });
  }

  const tools = [...result.tools];
  const severity: Severity = annotated ? 'error' : 'warning';
  for (const { message, tool: index } of listing.objections) {
    const fault = { ...finding('list-rejected', message, ''), severity };
    const name = index === undefined ? undefined : own(listing.tools[index], 'name');
    const at = tools.findIndex(({ tool }) => tool.name === name);
    const blamed = tools[at];
    // The rules word a fault of the input schema's root better than the client does.
    if (blamed?.findings.some(({ rule }) => rule === 'list-rejected')) continue;
    // On a fixed tool, it would be taken for one of the faults that the fix mends.
    if (blamed && blamed.outcome?.kind !== 'fixed') {
      const placed = { ...fault, place: blamed.tool.place };
      tools[at] = { ...blamed, findings: [...blamed.findings, placed] };
    } else if (index === undefined) findings.push({ ...fault, place });
    else {
      const which = typeof name === 'string' ? quote(name) : `number ${index + 1}`;
      findings.push({ ...fault, message: `Tool ${which}: ${message}`, place });
    }
  }
  return {
    ...result,
    tools,
    findings,
    server: { label: serverLabel(server), revision: listing.revision },
  };
}

function oldRevision({ revision, refusedOpening }: Listing, { kind }: Server): Finding {
  const parts = [
    `The server negotiated ${revision}, and clients send Mcp-Param-* headers only from ${HEADER_REVISION} on.`,
    refusedOpening &&
      `The opening request of ${HEADER_REVISION} failed: ${refusedOpening.replace(/\.?$/, '.')}`,
    `These speak it: ${SDKS}.`,
    kind === 'stdio' && 'Stdio has no headers, so this matters once the server is behind HTTP.',
  ];
  const message = parts.filter(Boolean).join(' ');
  return {
    ...finding('old-revision', message, ''),
    severity: kind === 'http' ? 'error' : 'warning',
  };
}

const SDKS =
  '@modelcontextprotocol/server 2 with createMcpHandler or serveStdio, mcp 2, FastMCP 4, rmcp 3, or the Go SDK with Stateless set';
