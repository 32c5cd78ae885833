import { dirname, join } from 'node:path';
import picomatch from 'picomatch';
import type { Options } from 'prettier';
import { foldersFrom, labelOf } from '../../../project/top.js';
import type { Workspace } from '../../language.js';

/** What prettier takes from the .editorconfig files above a file. */
export function editorconfigOptions(file: string, workspace: Workspace): Options {
  const settings = settingsFor(file, workspace);
  const count = (name: string): number | undefined => Number(settings.get(name)) || undefined;
  const style = settings.get('indent_style');
  const [size, width] = [count('indent_size'), count('tab_width')];
  const length = settings.get('max_line_length') === 'off' ? Infinity : count('max_line_length');
  const options = {
    useTabs: style === 'tab' || (style !== 'space' && settings.get('indent_size') === 'tab'),
    tabWidth: style === 'space' ? (size ?? width) : (width ?? size),
    printWidth: length,
    singleQuote: settings.get('quote_type') === 'single',
    endOfLine: ['lf', 'crlf', 'cr'].find((end) => end === settings.get('end_of_line')),
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

function settingsFor(file: string, workspace: Workspace): Map<string, string> {
  const settings: [string, string][] = [];
  for (const folder of foldersFrom(dirname(file))) {
    const [preamble = '', ...sections] = workspace
      .peek(join(folder, '.editorconfig'))
      .split(/^\s*(?=\[)/m)
      .flatMap((part, index) => (index === 0 && part.startsWith('[') ? ['', part] : part));
    const path = labelOf(folder, file);
    settings.unshift(...sections.filter((section) => covers(section, path)).flatMap(pairsIn));
    const isRoot = new Map(pairsIn(preamble)).get('root') === 'true';
    if (isRoot || workspace.kind(join(folder, '.git'))) break;
  }
  return new Map(settings);
}

function covers(section: string, path: string): boolean {
  const pattern = /^\[(.+)\]/.exec(section)?.[1];
  if (pattern === undefined) return false;
  // Here `**` crosses folders even where it is joined to a name, as in `src/**.ts`.
  const glob = pattern.replace(/\*\*(?=[^/])/g, '**/*');
  const anchored = pattern.includes('/') ? glob.replace(/^\/(?=.)/, '') : `**/${glob}`;
  return picomatch.isMatch(path, anchored, { dot: true });
}

function pairsIn(text: string): [string, string][] {
  const pairs = text.toLowerCase().matchAll(/^\s*(\w+)\s*=\s*(\w+)/gm);
  return Array.from(pairs, ([, name, value]) => [name!, value!]);
}
