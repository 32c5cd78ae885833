import type { Argv } from 'yargs';

const SUMMARY = 'Run the language server, for an editor';

export function addLsp(cli: Argv): Argv {
  return cli.command(
    'lsp',
    SUMMARY,
    (parser) =>
      parser
        .usage(`$0 lsp [--stdio]\n\n${SUMMARY}. It speaks on standard input and output.`)
        .options({
          stdio: { type: 'boolean', describe: 'Changes nothing. Many editors pass it' },
          // The protocol's library reads this one itself, and ends the server with that process.
          clientProcessId: { type: 'number', hidden: true },
        }),
    async () => {
      const { serve } = await import('../../lsp/server.js');
      serve();
      // The process exits once a command is over, and this one lasts until the editor ends it.
      await new Promise(() => {});
    },
  );
}
