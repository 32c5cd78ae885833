import { existsSync, readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Argv } from 'yargs';
import { UsageError } from '../../errors.js';
import { PAGE_MARK } from '../../languages/foreign/formats.js';
import { InputError } from '../../languages/language.js';
import { openDisk } from '../../project/disk.js';
import { replaceFiles } from '../../project/write.js';
import { pathsOf, withUsage } from '../options.js';

const SUMMARY = 'Write out a page that checks and fixes pasted JSON, offline';
const FILE_NAME = 'mcp-header-fix.html';

export function addPlayground(cli: Argv): Argv {
  return cli.command(
    'playground',
    SUMMARY,
    (parser) =>
      withUsage(
        parser,
        'playground [path]',
        `${SUMMARY}. The path is a file, a folder, or "-" for standard output. The default is ${FILE_NAME}.`,
      ).example('$0 playground', 'Write the page, and print its address'),
    (args) => {
      const [path = '.', ...others] = pathsOf(args);
      if (others.length > 0) throw new UsageError('Give one path for the page.');
      const page = readFileSync(new URL('playground.html', import.meta.url));
      process.stdout.write(path === '-' ? page : `${pathToFileURL(writePage(path, page)).href}\n`);
    },
  );
}

function writePage(path: string, page: Buffer): string {
  const isFolder = /[/\\]$/.test(path) || (existsSync(path) && statSync(path).isDirectory());
  const file = isFolder ? resolve(path, FILE_NAME) : resolve(path);
  const before = openDisk(process.cwd()).bytes(file);
  if (before && !before.includes(PAGE_MARK))
    throw new InputError('This file exists, and is not the page. Name another.', file);
  replaceFiles([{ file, before, after: page }]);
  return file;
}
