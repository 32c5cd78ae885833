import { review } from '../src/contract/review.js';
import { json } from '../src/languages/json/index.js';
import type { Language, Tool } from '../src/languages/language.js';
import { createSources, type Sources } from '../src/report/sources.js';
import type { FixOptions } from '../src/rewrite/types.js';
import type { FileChange, RunResult, ToolResult } from '../src/run/results.js';
import { runLanguage } from '../src/run/run.js';
import { inMemory } from '../src/run/workspace.js';
import type { Comparison } from './diff.js';

const FILE = 'tools.json';
const INPUTS = [{ file: FILE, named: true }];

/** What the command line would make of the text in the editor. */
export interface Model extends RunResult {
  readonly text: string;
  /** For each tool, what stands for it while the text around it is edited. */
  readonly keys: readonly string[];
  readonly sources: Sources;
  /** Undefined if no tool was fixed. */
  readonly change: FileChange | undefined;
  /** The fixed text, checked afresh. Its tools are in the same order. */
  readonly after: RunResult | undefined;
}

export async function examineText(
  text: string,
  optionsFor: (key: string) => FixOptions,
): Promise<Model> {
  const workspace = inMemory(new Map([[FILE, text]]));
  let keys = new Map<Tool, string>();
  const choose = ({ tool }: ToolResult): FixOptions => optionsFor(keys.get(tool) ?? '');
  const language: Language = {
    async read(...args) {
      const reading = await json.read(...args);
      keys = keysOf(reading.tools);
      return reading;
    },
  };
  const result = review(await runLanguage(language, INPUTS, workspace, { fix: true, choose }));
  const change = result.patches[0]?.changes[0];
  const fixed = change && inMemory(new Map([[FILE, change.after]]));
  return {
    ...result,
    text,
    keys: result.tools.map(({ tool }) => keys.get(tool) ?? ''),
    sources: createSources(() => text, String),
    change,
    after: fixed && (await runLanguage(json, INPUTS, fixed, { choose: () => undefined })),
  };
}

/** The name, and the order among namesakes. */
function keysOf(tools: readonly Tool[]): Map<Tool, string> {
  const counts = new Map<string, number>();
  return new Map(
    tools.map((tool) => {
      const count = (counts.get(tool.name) ?? 0) + 1;
      counts.set(tool.name, count);
      return [tool, `${count} ${tool.name}`];
    }),
  );
}

/** The text of one tool before and after, if it was fixed. */
export function compareTool(model: Model, index: number): Comparison | undefined {
  const { text, tools, change, after } = model;
  const [result, again] = [tools[index], after?.tools[index]];
  if (result?.outcome?.kind !== 'fixed' || !change || !again) return undefined;
  const [from, to] = [result.tool.place, again.tool.place];
  return {
    before: text.slice(from.offset, from.end),
    after: change.after.slice(to.offset, to.end),
    line: createSources(() => change.after, String).locate(to).line,
  };
}
