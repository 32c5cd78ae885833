import { languageByName } from '../languages/names.js';
import type { Workspace } from '../languages/language.js';
import type { RunResult, ToolResult } from '../run/results.js';
import { annotationsOf } from './annotations.js';
import { findCounterparts } from './counterparts.js';
import { lostFrom, lostWrites, writesInDoubt } from './lost.js';
import { relocate } from './relocate.js';
import { indexWrites, type WriteIndex } from './writes.js';

/**
 * One result from a server's list and its source. Verdicts are the server's and places the
 * source's. A tool that the server does not list keeps what the source says of it.
 */
export function join(listed: RunResult, source: RunResult, workspace: Workspace): RunResult {
  const writes = indexWrites(source.writes, workspace);
  const inUnreadFiles = source.writes.filter(({ place }) => !languageByName(place.file));
  const unreadWrites = indexWrites(inUnreadFiles, workspace);
  const counterparts = findCounterparts(listed.tools, source.tools);
  const tools = listed.tools.map((result) => {
    const [counterpart] = counterparts.get(result) ?? [];
    const isCopy = counterpart && isSnapshot(counterpart, unreadWrites);
    const moved = isCopy
      ? relocate(result, undefined, unreadWrites)
      : relocate(result, counterpart, writes);
    const lost = counterpart ? lostFrom(counterpart, result, source.writes) : [];
    return { ...moved, findings: [...moved.findings, ...lost] };
  });

  const paired = new Set([...counterparts.values()].flat());
  const hasStrangers = listed.tools.some((result) => !counterparts.has(result));
  const unlisted = source.tools
    .filter((result) => !paired.has(result))
    .filter((result) => !(hasStrangers && isNameless(result, workspace)));

  const unread = listed.tools.filter((one) => counterparts.get(one)?.[0]?.tool.kind !== 'read');
  const inDoubt = writesInDoubt(source, unlisted);
  return {
    ...source,
    tools: [...tools, ...unlisted.map(asUnlisted)],
    findings: [
      ...listed.findings,
      // The server has answered these. With no tool it has answered nothing.
      ...source.findings.filter(
        ({ rule }) => tools.length === 0 || (rule !== 'unaccounted' && rule !== 'old-revision'),
      ),
      ...(tools.length === 0 ? [] : lostWrites(inDoubt, listed.tools, unread, writes)),
    ],
    errors: [...listed.errors, ...source.errors],
    patches: [],
    passedOver: [],
  };
}

/** JSON beside a Go or Rust server that writes the same annotation is a saved copy, which no fix mends. */
function isSnapshot({ tool }: ToolResult, unreadWrites: WriteIndex): boolean {
  if ((languageByName(tool.place.file) ?? 'json') !== 'json') return false;
  return annotationsOf(tool).some((one) => unreadWrites.origin(tool.name, one));
}

/** An unknown tool whose name the source computes goes by a stand-in, which no server lists. */
function isNameless({ tool }: ToolResult, workspace: Workspace): boolean {
  if (tool.kind !== 'unknown') return false;
  const text = workspace.peek(tool.place.file);
  const spellings = [`"${tool.name}"`, `'${tool.name}'`, `\`${tool.name}\``, `def ${tool.name}(`];
  return !/^[\w.:/-]+$/.test(tool.name) || !spellings.some((one) => text.includes(one));
}

function asUnlisted(result: ToolResult): ToolResult {
  const findings = result.findings.map((one) =>
    one.rule === 'unreadable-source'
      ? { ...one, message: `${one.message} The server that was checked does not list this tool.` }
      : one,
  );
  return { ...result, findings };
}
