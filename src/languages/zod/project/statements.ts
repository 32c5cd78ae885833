import { mayHoldAnnotation } from '../../mention.js';
import { aliasesIn } from './imports.js';

/** A top-level statement, as far as it shows without a parser. */
export interface Statement {
  /** Where it ends in the file. */
  readonly end: number;
  /** The words that it does more with than look up or compare. */
  readonly uses: ReadonlySet<string>;
  /** The names that it gives a value. Undefined for a statement that may do anything. */
  readonly gives: readonly string[] | undefined;
  /** The names whose values it changes in place when its module is loaded. */
  readonly changes: readonly string[];
  /** Whether it may write the key, rather than read it or speak of it. */
  readonly mayWrite: boolean;
}

const TOKEN = new RegExp(
  [
    // A `/*` in JSX or in a nested template must not hide the lines below it.
    /(?<comment>(?<![^\s;{(,])(?:\/\/.*|\/\*.*?\*\/|\/\*(?<=(?:^|\n)\s*\/\*)[^]*?\*\/))/,
    /'[^'\\\n]*(?:\\.[^'\\\n]*)*'|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|`[^`\\]*(?:\\[^][^`\\]*)*`/,
    // A regular expression, where no division can stand.
    /\/(?<=(?:[=(,:!&|?[]|=>|return)\s*\/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\//,
    /[{}()[\];]|\n(?=[ \t]*(?!extends\b|implements\b)[\w$@(])/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
const NEXT_DECLARATION = /\s*(?:export|import|const|let|var|function|async|class)\b/y;
const UNFINISHED = /(?:[=,?:&|<.]|=>|\s\+|(?<![\w$.])(?:export|default))$/;

const WORD = /[\p{ID_Continue}$]+/gu;
const NO_CODE =
  /^(?:$|['"]use \w+['"]|import\b(?!\s*[('".])|export\s*(?:\*\s*|\{[^{}]*\}\s*)from\b|(?:export\s+)?(?:type|interface|declare)\s+[\w${])/;
const DECLARATION =
  /^(?:export\s+(default\s+)?)?(?:(?:abstract|async|const)\s+)?(?:function\b\s*\*?|class\s|enum\s|(const|let|var)\s)\s*([\p{ID_Continue}$]+)/u;
/** `a = …`, `a.b[c] = …`, `a.push(…)`, `registry.add(a, …)` */
const CHANGE =
  /(?<![\w$.])([\w$]+)(?:\.[\w$]+|\[[^[\]]*\])*(?:\s*(?:\?\?|\|\|)?=(?![=>])|(?=\.(?:push|unshift|splice|add\w*|set\w*|register\w*)\())|\.(?:add|assign|set|defineProperty)\(\s*([\w$]+)/g;

const KEY = String.raw`(?:[\w$.]+|'[\w-]+'|"[\w-]+")`;
/** The forms in which a key is only read: `a[key]`, `key in a`, `a === key`, `Object.hasOwn(a, key)`. */
const READ = new RegExp(
  [
    String.raw`\[(?<=(?:[\w$)\]!]|\?\.)\[)(?<!\b(?:return|of|yield|default)\[)${KEY}\](?!\s*(?:\?\?|\|\|)?=(?!=))`,
    String.raw`(?<![\w$.])${KEY}\s+in\b`,
    String.raw`[=!]==?\s*${KEY}(?![\w$.(])`,
    String.raw`\.hasOwn\([\w$.]+,\s*${KEY}\)`,
  ].join('|'),
  'g',
);
/** The key in a sentence or an address: "x-mcp-header must be…", "an `x-mcp-header` annotation". */
const PROSE =
  /(?<=[ >#/])x-mcp-header(?![\w-]|['"]?:)|x-mcp-header(?= [\w'$])|(?<=\w(?<!return|default|yield) \\?[`'"])x-mcp-header(?=\\?[`'"] \w)/g;
const HEADER_WORD = /(?<![\w-])[\w-]*header[\w-]*/gi;
/** Any other word, such as `isMcpHeader`, is a name of its own, and counts for what it is declared as. */
const KEY_WORD =
  /^_*(?:x|with)?[-_]?mcp(?:[-_]?header|-headers)(?:[-_]?(?:key|name|keyword|annotation))?$/i;

/** A text whose brackets do not pair off, as JSX can cause, is one statement that may do anything. */
export function statementsIn(text: string): Statement[] {
  const found = split(text);
  if (!found) return [anything(text, text.length)];
  const names = new Set(found.flatMap(([code]) => DECLARATION.exec(code)?.[3] ?? []));
  return found.flatMap(([code, end]) => describe(code, end, names));
}

/** Whether a statement, and not a comment or a template, has text that matches. */
export function hasStatement(text: string, pattern: RegExp): boolean {
  return split(text)?.some(([code]) => pattern.test(code)) ?? false;
}

/** The code of each statement without its comments, and where it ends. */
function split(text: string): [code: string, end: number][] | undefined {
  const found: [string, number][] = [];
  let parts: string[] = [];
  let [depth, start] = [0, 0];
  const take = (end: number): void => {
    const part = text.slice(start, end);
    if (part.trim()) parts.push(part);
    start = end;
  };
  for (const { 0: token, index, groups } of text.matchAll(TOKEN)) {
    const end = index + token.length;
    if (groups!.comment) {
      take(index);
      start = end;
    } else if ('{(['.includes(token)) depth++;
    else if ('})]'.includes(token) && --depth < 0) return undefined;
    if (depth > 0 || !'};\n'.includes(token)) continue;

    take(end);
    NEXT_DECLARATION.lastIndex = end;
    if (token === '}' && !NEXT_DECLARATION.test(text)) continue;
    if (token === '\n' && UNFINISHED.test(parts.at(-1)?.trimEnd().slice(-10) ?? '')) continue;
    found.push([parts.join('').trim(), end]);
    parts = [];
  }
  take(text.length);
  return depth === 0 ? [...found, [parts.join('').trim(), text.length]] : undefined;
}

function describe(code: string, end: number, topLevel: ReadonlySet<string>): Statement[] {
  if (NO_CODE.test(code)) {
    // A package that is not read may export the key: `import { X_MCP_HEADER as KEY }`.
    const renamed = aliasesIn(/^import\s*\{(.*)\}/s.exec(code)?.[1] ?? '');
    const gives = renamed.flatMap(([name, local]) =>
      name !== local && mayWrite(name) ? local : [],
    );
    return [{ end, uses: new Set(), gives, changes: [], mayWrite: gives.length > 0 }];
  }
  const list = /^export\s*\{([^{}]*)\};?$/.exec(code)?.[1];
  if (list !== undefined) {
    return aliasesIn(list).map(([name, exported]) => ({
      end,
      uses: new Set([name]),
      gives: [exported],
      changes: [],
      mayWrite: false,
    }));
  }
  const declared = declaredBy(code);
  // In `const all: Tool[] = …`, nothing is assigned to `Tool`.
  const body = code.replace(/^(?:export\s+)?(?:const|let|var)\s[^=]*=/, '');
  const gives = declared && [...declared, ...changedBy(body).filter((name) => topLevel.has(name))];
  const [outsideFunctions = ''] = body.split(/=>|\b(?:function|class)\b/, 1);
  return [{ ...anything(code, end), gives, changes: changedBy(outsideFunctions) }];
}

function changedBy(code: string): string[] {
  return [...code.matchAll(CHANGE)].map(([, target, argument]) => (target ?? argument)!);
}

function declaredBy(code: string): string[] | undefined {
  const [, isDefault, isVariable, name] = DECLARATION.exec(code) ?? [];
  if (name === undefined) {
    const exported = /^(?:module\.)?exports\.([\w$]+)\s*=(?!\s*exports)/.exec(code)?.[1];
    return exported === undefined ? undefined : [exported, 'default'];
  }
  if (isDefault) return [name, 'default'];
  const further = isVariable
    ? code.matchAll(
        /,\s*(?:([\w$]+)\s*(?::[^=,;]{0,200})?=(?![=>])|[{[][^=;]{0,200}[}\]]\s*=(?![=>]))/g,
      )
    : [];
  return [name, ...[...further].flatMap(([match]) => wordsIn(match))];
}

function anything(code: string, end: number): Statement {
  const active = code.replace(READ, ' ');
  return {
    end,
    uses: new Set(wordsIn(active)),
    gives: undefined,
    changes: [],
    mayWrite: mayWrite(active),
  };
}

/** Whether code or data mentions the key as more than a word in a sentence or in a longer name. */
export function mayWrite(text: string): boolean {
  if (!mayHoldAnnotation(text)) return false;
  const mentions = text.split('\n').filter(mayHoldAnnotation).join('\n');
  return mayHoldAnnotation(
    mentions
      .replace(PROSE, '')
      .replace(HEADER_WORD, (word) => (word === 'header' || KEY_WORD.test(word) ? word : '')),
  );
}

export function wordsIn(text: string): string[] {
  return text.match(WORD) ?? [];
}
