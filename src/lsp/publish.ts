import { setTimeout as pause } from 'node:timers/promises';
import type { Connection, Diagnostic, TextDocuments } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { diagnosticsByUri, listProblems, SOURCE, type Problem } from './problems.js';
import type { Projects } from './projects.js';

/** Long enough for the changes that one keystroke or one edit of several files sends to arrive. */
const PAUSE_MS = 10;

/** Returns the function that asks for the diagnostics to be brought up to date. */
export function createPublisher(
  connection: Connection,
  documents: TextDocuments<TextDocument>,
  projects: Projects,
): () => void {
  /** What each file was last sent. */
  let sent = new Map<string, string>();
  let timer: NodeJS.Timeout | undefined;
  let requests = 0;

  async function publish(): Promise<void> {
    const request = requests;
    const found: Problem[][] = [];
    for (const project of projects.all()) {
      // A failure leaves no diagnostics, since the earlier ones are of other text.
      found.push(await project.diagnose().then(listProblems).catch(reportFailure));
    }
    // What was typed during the run is still waiting to be read, and would make it stale.
    await pause(2);
    if (request !== requests) return;

    const byUri = diagnosticsByUri(found.flat());
    const next = new Map<string, string>();
    for (const uri of new Set([...byUri.keys(), ...documents.keys(), ...sent.keys()])) {
      const diagnostics: Diagnostic[] = byUri.get(uri) ?? [];
      const params = { uri, version: documents.get(uri)?.version, diagnostics };
      const text = JSON.stringify(params);
      if (text !== sent.get(uri)) void connection.sendDiagnostics(params);
      if (diagnostics.length > 0 || params.version !== undefined) next.set(uri, text);
    }
    sent = next;
  }

  function reportFailure(error: unknown): Problem[] {
    const cause = error instanceof Error ? error.stack : String(error);
    connection.console.error(`${SOURCE} has a bug. Please report it, with this:\n${cause}`);
    return [];
  }

  return () => {
    requests++;
    clearTimeout(timer);
    timer = setTimeout(() => void publish(), PAUSE_MS);
  };
}
