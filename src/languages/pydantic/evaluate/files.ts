import { basename, extname, isAbsolute, join } from 'node:path';
import { mayHoldAnnotation } from '../../mention.js';
import { LIMITS } from '../limits.js';
import { textOf, type Expression, type Span } from '../python/ast.js';
import { parseModuleName } from '../python/modules.js';
import { copy, setItem, tooLarge } from './containers.js';
import { newDict, newList, type Machine } from './machine.js';
import {
  argument,
  external,
  given,
  is,
  nameOf,
  opened,
  unknown,
  type Arguments,
  type External,
  type Value,
} from './values.js';

const PATH_LIBRARY = /^(pathlib|importlib[._]resources)\b/;
/** What gives a path back, or the file at it, which a path stands for here. */
const SAME_PATH = /^(resolve|absolute|abspath|realpath|normpath|open|read(_text|_bytes)?)$/;

export function newPath(span: Span, ...parts: Value[]): Value {
  return { ...given(span, ...parts), kind: 'instance', callee: external('pathlib.Path', span) };
}

export function isPath(value: Value): boolean {
  return PATH_LIBRARY.test(nameOf(value));
}

/**
 * The path that a value names. Paths stay opaque values, and are only worked out on demand.
 *
 * @example
 * (Path(__file__).parent / "tools.json").read_text() // '/project/tools.json'
 */
export function pathOf(machine: Machine, value: Value | undefined, depth = 0): string | undefined {
  if (typeof value === 'string') return value;
  const name = nameOf(value);
  if (
    depth > LIMITS.nesting ||
    !machine.afford(1) ||
    !(PATH_LIBRARY.test(name) || /^(os\.path\.|builtins\.(open|__file__))/.test(name))
  )
    return undefined;
  const inner = (part: Value | undefined): string | undefined => pathOf(machine, part, depth + 1);
  const above = (part: Value | undefined, levels: number): string | undefined => {
    const path = inner(part);
    return path && join(path, '../'.repeat(Math.min(levels, LIMITS.nesting)), '.');
  };
  const joined = (parts: readonly (string | undefined)[]): string | undefined =>
    parts.every((part) => part !== undefined)
      ? parts.reduce((path, part) => (isAbsolute(part) ? part : join(path, part)), '.')
      : undefined;

  const last = name.slice(name.lastIndexOf('.') + 1);
  if (is(value, 'external')) {
    if (last === '__file__') return value.span.source.file;
    return last === 'parent' ? above(value.owner, 1) : undefined;
  }
  if (is(value, 'generic')) {
    const [index] = value.parameters;
    const isParents = last === 'parents' && typeof index === 'bigint' && index >= 0n;
    return isParents && is(value.origin, 'external')
      ? above(value.origin.owner, Number(index) + 1)
      : undefined;
  }
  if (!is(value, 'instance')) return undefined;
  const { positional, callee, span } = value;
  const subject = name.includes('()') ? callee.owner : positional[0];
  if (SAME_PATH.test(last)) return inner(subject);
  if (last === 'dirname') return above(subject, 1);
  if (last === 'Path' || last === 'join') return joined(positional.map(inner));
  if (last === 'joinpath') return joined([subject, ...positional].map(inner));
  if (last === 'with_name') return joined([above(subject, 1), inner(positional[0])]);
  if (last !== 'files') return undefined;
  const module =
    typeof subject === 'string'
      ? opened(machine.import(parseModuleName(subject), [], span))
      : subject;
  return is(module, 'module') ? machine.modules.folderOf(module.path) : undefined;
}

/** `path.name`, `path.stem` and `path.suffix`. */
export function partOfPath(machine: Machine, object: Value, part: string): string | undefined {
  const path = /^(name|stem|suffix)$/.test(part) && isPath(object) && pathOf(machine, object);
  if (!path) return undefined;
  return part === 'suffix' ? extname(path) : basename(path, part === 'stem' ? extname(path) : '');
}

/** The calls with which a server lists its plugins and loads its schemas. Undefined for any other. */
export function callFiles(
  machine: Machine,
  { name, owner }: External,
  call: Arguments,
): Value | undefined {
  const {
    span,
    positional: [first],
  } = call;
  if (/^json\.loads?$/.test(name)) return loadJson(machine, first, span) ?? unknown(span, 'file');
  if (/^(yaml\.(safe_|full_)?|tomllib\.)loads?$/.test(name)) return unknown(span, 'file');
  if (name === 'os.listdir') {
    const names = namesIn(machine, first, span);
    return names && newList(machine, span, [...names]);
  }
  if (!PATH_LIBRARY.test(name) || !/\.(glob|iterdir)$/.test(name)) return undefined;
  const pattern = argument(call, 0, 'pattern') ?? '*';
  const names = namesIn(machine, owner, span);
  if (!names || typeof pattern !== 'string' || !/^[\w.-]*\*[\w.-]*$/.test(pattern))
    return undefined;
  const [start = '', end = ''] = pattern.split('*');
  const matching = names.filter((each) => each.startsWith(start) && each.endsWith(end));
  return newList(
    machine,
    span,
    matching.map((each) => newPath(span, owner!, each)),
  );
}

/** Only a folder of the project is listed. What is elsewhere differs from machine to machine. */
function namesIn(
  machine: Machine,
  folder: Value | undefined,
  span: Span,
): readonly string[] | undefined {
  const path = pathOf(machine, folder);
  const found = path && machine.modules.locate(path, span.source.file);
  const names = found ? machine.modules.list(found) : [];
  return names.some((name) => /\.(py|json)$/.test(name)) && machine.afford(names.length)
    ? names
    : undefined;
}

function loadJson(machine: Machine, source: Value | undefined, span: Span): Value | undefined {
  if (is(source, 'instance') && nameOf(source) === 'json.dumps') {
    const [data] = source.positional;
    return is(data, 'dict') ? copy(machine, data, LIMITS.nesting) : undefined;
  }
  if (typeof source === 'string')
    return isJson(source) ? fromData(machine, JSON.parse(source), span, 0) : undefined;
  const path = pathOf(machine, source);
  const file = path?.endsWith('.json') && machine.modules.locate(path, span.source.file);
  const text = file ? machine.modules.peek(file) : '';
  // Settings are another matter: where the server runs, they may well be different.
  const isSchema =
    text.length <= LIMITS.jsonSize && (text.includes('"properties"') || mayHoldAnnotation(text));
  // JSON is a Python expression too, so the parser gives each part its place.
  const [only] = (file && isSchema && isJson(text) && machine.parse(file)) || [];
  return only?.kind === 'expression' ? fromSyntax(machine, only.value) : undefined;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function fromSyntax(machine: Machine, expression: Expression): Value {
  if (expression.kind === 'list') {
    const parts = expression.items.map(({ value }) => fromSyntax(machine, value));
    return { ...newList(machine, expression, [...parts]), written: { expression, parts } };
  }
  if (expression.kind !== 'dict')
    return fromData(machine, JSON.parse(textOf(expression)), expression, 0);
  const { pairs } = expression;
  const keys = pairs.map(({ key }) => fromSyntax(machine, key!));
  const parts = pairs.map(({ value }) => fromSyntax(machine, value));
  const dict = { ...newDict(machine, expression), written: { expression, parts, keys } };
  for (const [at, pair] of pairs.entries()) setItem(machine, dict, keys[at]!, parts[at]!, pair);
  return dict;
}

function fromData(machine: Machine, data: unknown, span: Span, depth: number): Value {
  if (typeof data === 'number') return Number.isInteger(data) ? BigInt(data) : data;
  if (typeof data === 'string' || typeof data === 'boolean') return data;
  if (typeof data !== 'object' || data === null) return null;
  if (depth > LIMITS.nesting || !machine.afford(8)) return tooLarge(span);
  const inner = (member: unknown): Value => fromData(machine, member, span, depth + 1);
  if (Array.isArray(data)) return newList(machine, span, data.map(inner));
  const dict = newDict(machine, span);
  for (const [key, member] of Object.entries(data))
    setItem(machine, dict, key, inner(member), span);
  return dict;
}
