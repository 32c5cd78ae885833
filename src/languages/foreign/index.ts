import type { Input, Language, LedgerEntry, Workspace } from '../language.js';
import { append } from '../../collections.js';
import { mayHoldAnnotation } from '../mention.js';
import { formatOf, type Format } from './formats.js';
import { aliasesIn } from './spellings.js';
import { writesIn } from './writes.js';

/** Files that no reader understands. They give no tool, only the places that write the annotation. */
export const foreign: Language = {
  async read(inputs, workspace) {
    const byFormat = new Map<Format, Input[]>();
    for (const input of inputs) append(byFormat, formatOf(input.file), input);
    const ledger = [...byFormat].flatMap(([format, ofFormat]) =>
      entriesOf(
        ofFormat.map(({ file }) => file),
        format,
        workspace,
      ),
    );
    return { tools: [], errors: [], ledger };
  },
  remedy: (file, rule) => formatOf(file).remedies?.[rule],
};

function entriesOf(files: readonly string[], format: Format, workspace: Workspace): LedgerEntry[] {
  const shared = format.sharesConstants ? sharedConstants(files, format, workspace) : [];
  const reason = `${format.name} is not read.`;
  return files.flatMap((file) => {
    const text = workspace.peek(file);
    const used = shared.filter((name) => text.includes(name));
    // A compiled server holds the key too, and nobody can edit it there.
    if ((used.length === 0 && !mayHoldAnnotation(text)) || text.includes('\0')) return [];
    const code = codeOf(text, format);
    const aliases = aliasesIn(code);
    const imported = used.filter((name) => !new RegExp(`\\b${name} *:?= `).test(code));
    const constants = [...aliases.constants, ...imported];
    return writesIn(code, format, { ...aliases, constants }).map(
      ({ offset, end, ...header }): LedgerEntry => ({
        kind: 'write',
        place: { file, offset, end },
        ...header,
        reason,
      }),
    );
  });
}

/** The names that hold the key anywhere in the project, since the run may be of a part of it. */
function sharedConstants(files: readonly string[], format: Format, workspace: Workspace): string[] {
  const near = files.find((file) => /mcp|schema/i.test(workspace.peek(file)));
  if (near === undefined) return [];
  const others = workspace.projectFiles(near).filter((file) => formatOf(file) === format);
  const names = [...new Set([...files, ...others])].flatMap((file) => {
    const text = workspace.peek(file);
    return mayHoldAnnotation(text) ? aliasesIn(codeOf(text, format)).shared : [];
  });
  return [...new Set(names)];
}

/** A byte-order mark or a lone CR starts a line too. */
function codeOf(text: string, format: Format): string {
  return format.code(text.replace(/^\uFEFF|\r(?!\n)/g, '\n'));
}
