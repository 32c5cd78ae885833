/** Something that people paste in place of JSON. */
export interface NotJson {
  /** Follows "This is". */
  readonly what: string;
  readonly advice: string;
  readonly command: string;
}

const FROM_SERVER = 'mcp-header-fix check --stdio "COMMAND THAT STARTS YOUR SERVER"';

/** The first that matches counts. Printed data comes first, since its strings may quote code. */
const KINDS: readonly (readonly [RegExp, NotJson])[] = [
  [
    /^\s*(?:\[\s*)?(?:(?:Function|ListTools)?(?:Tool|Result)\(|meta=|tools=\[|name=')/,
    {
      what: 'a printed Python object',
      advice: 'Print it as JSON, and paste that:',
      command: 'print(tool.model_dump_json(by_alias=True, exclude_none=True, indent=2))',
    },
  ],
  [
    /^[\s[]*\{\s*(?:'[^'\n]*'\s*:|"[^]*"\s*:\s*(?:True|False|None)\s*[,}])/,
    {
      what: 'a printed Python dict',
      advice: 'Print it as JSON, and paste that:',
      command: 'import json; print(json.dumps(schema, indent=2))',
    },
  ],
  [
    /^\s*(?:package [\w.]+;?$|using [\w.]+;|use \w+::|#\[\w|\[Mcp\w+|(?:pub )?(?:async )?(?:fn|func) )/m,
    {
      what: 'source in a language that is not read',
      advice: 'Check the running server instead:',
      command: FROM_SERVER,
    },
  ],
  [
    /^[ \t]*(?:from [\w.]+ import |import [\w.]+$|(?:async )?def \w+\(|class \w+(?:\(.*\))?:)|\bAnnotated\[|\bjson_schema_extra\b/m,
    {
      what: 'Python source',
      advice: 'This page reads JSON. To see the fix for Pydantic source, run this in your project:',
      command: 'mcp-header-fix fix --dry-run server.py',
    },
  ],
  [
    /\bz\s*\.\w+\(|\.(?:registerTool|addTool|tool)\(|^[ \t]*(?:import .*['"{]|export |const \w+)/m,
    {
      what: 'TypeScript or JavaScript source',
      advice: 'This page reads JSON. To see the fix for zod source, run this in your project:',
      command: 'mcp-header-fix fix --dry-run server.ts',
    },
  ],
  [
    /^[\s[]*\{\s*[\w$]+\s*:/,
    {
      what: 'a printed JavaScript object',
      advice: 'Print it as JSON, and paste that:',
      command: 'console.log(JSON.stringify(tools, null, 2))',
    },
  ],
  [
    /^[ \t-]*(?:inputSchema|properties|x-mcp-header):(?:\s|$)/m,
    {
      what: 'YAML',
      advice: 'Convert it to JSON and paste that, or check the running server:',
      command: FROM_SERVER,
    },
  ],
];

/** Source and printed data show what they are in their first lines. */
const HEAD = 20_000;

/** What a text is that did not parse as JSON, unless it is only broken JSON. */
export function recognize(text: string): NotJson | undefined {
  const head = text.slice(0, HEAD);
  // The descriptions in broken JSON may quote any code.
  const bare = head.replace(/"(?:[^"\\\n]|\\.)*"/g, '""');
  return KINDS.find(([pattern]) => pattern.test(bare))?.[1];
}
