import { keyOfName } from '../analyze/rules/unique.js';
import type { HeaderType } from '../analyze/schema.js';
import { append } from '../collections.js';
import { listArguments, type ArgumentInfo } from '../explain/arguments.js';
import type { ToolResult } from '../run/results.js';
import type { Contract } from './contract.js';
import { routesOf } from './routes.js';

/** An argument that could carry a header in more tools than it does. */
export interface Candidate {
  /** Its dotted path. */
  readonly argument: string;
  readonly types: readonly HeaderType[];
  /** The tools in which it could. */
  readonly tools: readonly string[];
  /** The name that the contract or the tools already give it, or else one made from its own. */
  readonly header: string;
  /** The `add` command that gives it that header. */
  readonly command: string;
}

type Use = ArgumentInfo & { readonly tool: string };

/** The most widely shared first. One tool that takes it for a secret or for free text rules it out. */
export function findCandidates(
  results: readonly ToolResult[],
  contract: Contract = {},
): Candidate[] {
  const byPath = new Map<string, Use[]>();
  for (const { tool } of results) {
    if (tool.kind !== 'read') continue;
    for (const one of listArguments(tool.schema, tool.host))
      append(byPath, one.path.join('.'), { ...one, tool: tool.name });
  }
  const routes = routesOf(results, contract);
  const written = [...byPath.values()].flat().flatMap(({ header }) => header ?? []);
  const taken = new Set([...written, ...Object.keys(contract.headers ?? {})].map(keyOfName));

  return [...byPath]
    .filter(([, uses]) => !uses.some(({ secret, freeText }) => secret || freeText))
    .map(([argument, uses]) => ({ argument, uses: uses.filter(({ type }) => type !== undefined) }))
    .filter(({ uses }) => uses.some(({ header }) => header === undefined))
    .sort((a, b) => b.uses.length - a.uses.length)
    .map(({ argument, uses }) => {
      const header =
        routes.get(argument)?.name ??
        uses.find((use) => use.header !== undefined)?.header ??
        nameFor(argument, taken);
      taken.add(keyOfName(header));
      return {
        argument,
        types: [...new Set(uses.flatMap(({ type }) => type ?? []))],
        tools: uses.map(({ tool }) => tool),
        header,
        command: `mcp-header-fix add ${shellWord(`${header}=${argument}`)}`,
      };
    });
}

/** `project_id` gives Project, or Project-Id if that is taken. `site.zone` gives Zone or Site-Zone. */
function nameFor(argument: string, taken: ReadonlySet<string>): string {
  const leaf = titleOf(argument.slice(argument.lastIndexOf('.') + 1));
  const whole = titleOf(argument) || 'Header';
  const isFree = (name: string): boolean => name !== '' && !taken.has(keyOfName(name));
  let name = [leaf.replace(/-Id$/, ''), leaf, whole].find(isFree) ?? '';
  for (let number = 2; !isFree(name); number++) name = `${whole}-${number}`;
  return name;
}

function titleOf(name: string): string {
  const words = name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g) ?? [];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1).toLowerCase()).join('-');
}

function shellWord(word: string): string {
  return /^[\w.=-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
