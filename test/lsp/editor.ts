import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { extname, join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import {
  createMessageConnection,
  type ClientCapabilities,
  type CodeAction,
  type Diagnostic,
  type Hover,
  type PublishDiagnosticsParams,
  type Range,
  type WorkspaceEdit,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { BIN } from '../support/paths.js';

/** What VS Code, Neovim and Helix all have. */
export const MODERN: ClientCapabilities = {
  workspace: {
    workspaceEdit: { documentChanges: true, resourceOperations: ['create'] },
    didChangeWatchedFiles: { dynamicRegistration: true },
    workspaceFolders: true,
  },
  textDocument: {
    codeAction: {
      dataSupport: true,
      disabledSupport: true,
      resolveSupport: { properties: ['edit'] },
    },
  },
};

const LANGUAGES = { '.json': 'json', '.ts': 'typescript', '.py': 'python' };

interface Options {
  capabilities?: ClientCapabilities;
  /** Relative to `dir`. */
  folders?: string[];
  /** For a benchmark, whose probe answers on the child's message channel. */
  nodeArguments?: string[];
}

/** Starts the built server, and speaks to it as an editor with `dir` open. Files go by relative names. */
export async function startEditor(dir: string, options: Options = {}) {
  const { capabilities = MODERN, folders = ['.'], nodeArguments = [] } = options;
  const child = spawn(process.execPath, [...nodeArguments, BIN, 'lsp', '--stdio'], {
    stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
  });
  const connection = createMessageConnection(child.stdout!, child.stdin!);
  const uriOf = (name: string) =>
    name.startsWith('untitled:') ? name : pathToFileURL(join(dir, name)).href;
  const nameOf = (uri: string) =>
    uri.startsWith('untitled:') ? uri : relative(dir, fileURLToPath(uri));
  const buffers = new Map<string, TextDocument>();
  const published = new Map<string, PublishDiagnosticsParams>();
  const log: string[] = [];
  const watchers: string[] = [];
  let onPublish = () => {};

  connection.onNotification('textDocument/publishDiagnostics', (params: any) => {
    published.set(nameOf(params.uri), params);
    onPublish();
  });
  connection.onNotification('window/logMessage', ({ message }: any) => void log.push(message));
  connection.onRequest('client/registerCapability', ({ registrations }: any) => {
    for (const { registerOptions } of registrations)
      watchers.push(...(registerOptions?.watchers ?? []).map((each) => each.globPattern));
  });
  connection.listen();
  const workspaceFolders = folders.map((name) => ({ name, uri: uriOf(name) }));
  await connection.sendRequest('initialize', { processId: null, capabilities, workspaceFolders });
  await connection.sendNotification('initialized', {});

  /** As editors do, it takes the byte-order mark off a file. */
  const textOf = (name: string) =>
    buffers.get(name)?.getText() ??
    (existsSync(join(dir, name))
      ? readFileSync(join(dir, name), 'utf8').replace(/^\uFEFF/, '')
      : '');
  const documentOf = (name: string) => TextDocument.create(uriOf(name), '', 0, textOf(name));
  const positionOf = (name: string, text: string) =>
    documentOf(name).positionAt(textOf(name).indexOf(text) + 1);

  /** Opens or changes a file, and waits for the diagnostics of that version. */
  async function type(name: string, text = textOf(name)): Promise<Diagnostic[]> {
    const [uri, version] = [uriOf(name), (buffers.get(name)?.version ?? 0) + 1];
    const languageId = LANGUAGES[extname(name)] ?? 'json';
    buffers.set(name, TextDocument.create(uri, languageId, version, text));
    const answered = new Promise<void>((resolve) => {
      onPublish = () => {
        if (published.get(name)?.version === version) resolve();
      };
    });
    await connection.sendNotification(`textDocument/${version === 1 ? 'didOpen' : 'didChange'}`, {
      textDocument: { uri, version, ...(version === 1 && { languageId, text }) },
      ...(version > 1 && { contentChanges: [{ text }] }),
    });
    await answered;
    return published.get(name)!.diagnostics;
  }

  async function applyEdit({ changes = {}, documentChanges = [] }: WorkspaceEdit) {
    const all = documentChanges.flatMap((each: any) =>
      each.edits ? [[each.textDocument.uri, each.edits]] : [],
    );
    const texts = [...all, ...Object.entries(changes)].map(([uri, edits]) => [
      nameOf(uri),
      TextDocument.applyEdits(documentOf(nameOf(uri)), edits),
    ]);
    for (const [name, text] of texts) await type(name, text);
    return Object.fromEntries(texts) as Record<string, string>;
  }

  return {
    child,
    connection,
    log,
    watchers,
    uriOf,
    type,
    /** For each diagnostic that is on show, its rule and the text that it underlines. */
    shown: (name: string) =>
      (published.get(name)?.diagnostics ?? []).map(
        ({ code = 'error', range }) => `${code} ${documentOf(name).getText(range)}`,
      ),
    /** The actions at the first diagnostic, or in `range`. */
    actions: (name: string, only?: string, range?: Range) =>
      connection.sendRequest<CodeAction[]>('textDocument/codeAction', {
        textDocument: { uri: uriOf(name) },
        range: range ?? published.get(name)!.diagnostics[0]!.range,
        context: { diagnostics: [], ...(only && { only: [only] }) },
      }),
    /** Gives the new text of each file that the action changes. */
    apply: async (action: CodeAction) => {
      const { edit } = action.edit
        ? action
        : await connection.sendRequest<CodeAction>('codeAction/resolve', action);
      return applyEdit(edit!);
    },
    hover: async (name: string, text: string) => {
      const hover = await connection.sendRequest<Hover | null>('textDocument/hover', {
        textDocument: { uri: uriOf(name) },
        position: positionOf(name, text),
      });
      return (hover?.contents as { value: string } | undefined)?.value;
    },
    close: (name: string) => {
      buffers.delete(name);
      const textDocument = { uri: uriOf(name) };
      return connection.sendNotification('textDocument/didClose', { textDocument });
    },
    changedOnDisk: (name: string) =>
      connection.sendNotification('workspace/didChangeWatchedFiles', {
        changes: [{ uri: uriOf(name), type: 2 }],
      }),
    /** Ends the server as the protocol says, and gives its exit code. */
    async stop() {
      const exited = new Promise((resolve) => child.once('exit', resolve));
      await connection.sendRequest('shutdown');
      await connection.sendNotification('exit');
      return exited;
    },
  };
}
