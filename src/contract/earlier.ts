import { resolve } from 'node:path';
import { parse, type ParseError } from 'jsonc-parser';
import { isObject, listOf, own, type Header, type Schema } from '../analyze/schema.js';
import { InputError, type Workspace } from '../languages/language.js';
import { runLanguage } from '../run/run.js';
import type { EarlierTool } from './drift.js';

/**
 * The tools of a saved `list --format json`, or of any JSON with tools. Throws an `InputError` if
 * it has neither, since a comparison with nothing would always pass.
 */
export async function readEarlier(file: string, workspace: Workspace): Promise<EarlierTool[]> {
  const text = workspace.read(file);
  if (text === undefined) throw new InputError('There is no such file.', file);
  const saved = parseSaved(text);
  if (saved) {
    if (saved.tools.length === 0) throw new InputError('This list has no tool in it.', file);
    const unlisted = listOf(saved.rows).filter((row) => own(row, 'status') === 'not listed');
    const wasListed = (name: string): boolean =>
      saved.server !== undefined && !unlisted.some((row) => own(row, 'tool') === name);
    let from = 0;
    return saved.tools
      .filter(({ verdict }) => verdict !== 'unknown')
      .map(({ name, headers, file: label }) => {
        const written = JSON.stringify(name);
        from = Math.max(text.indexOf(written, from), 0);
        const place = { file, offset: from, end: from + written.length };
        const origin = wasListed(name) ? undefined : resolve(workspace.root, String(label));
        return { name, headers, place, origin };
      });
  }

  const { json } = await import('../languages/json/index.js');
  const options = { every: true, choose: () => undefined };
  const { tools, errors } = await runLanguage(json, [{ file, named: true }], workspace, options);
  if (errors[0]) throw errors[0];
  return tools.map(({ tool: { name, place }, headers }) => ({ name, headers, place }));
}

type SavedTool = Pick<EarlierTool, 'name' | 'headers'> & {
  readonly verdict: string;
  readonly file?: unknown;
};

function parseSaved(text: string): (Schema & { tools: SavedTool[] }) | undefined {
  if (!text.includes('"verdict"')) return undefined;
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text.trim(), errors, { allowTrailingComma: true });
  } catch {
    // It is nested too deeply, as the JSON reader will say.
    return undefined;
  }
  if (errors.length > 0 || !isObject(value)) return undefined;
  const { tools } = value;
  return Array.isArray(tools) && tools.every(isSavedTool) ? { ...value, tools } : undefined;
}

function isSavedTool(tool: unknown): tool is SavedTool {
  if (!isObject(tool) || typeof tool.name !== 'string' || typeof tool.verdict !== 'string')
    return false;
  return Array.isArray(tool.headers) && tool.headers.every(isHeader);
}

function isHeader(header: unknown): header is Header {
  return isObject(header) && typeof header.name === 'string' && Array.isArray(header.path);
}
