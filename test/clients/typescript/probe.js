// The probe for the official TypeScript client. ../probes.ts describes its input and output.
import { json } from 'node:stream/consumers';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

async function probe(job) {
  // Left to itself, this client speaks an earlier revision, which has no headers.
  const versionNegotiation = { mode: { pin: '2026-07-28' } };
  const client = new Client({ name: 'probe', version: '0' }, { versionNegotiation });
  await client.connect(new StreamableHTTPClientTransport(new URL(job.url)));
  try {
    const list = await client.listTools().catch(() => undefined);
    if (!list) return 'rejected';
    if (list.tools.length === 0) return 'dropped';
    await client.callTool({ name: list.tools[0].name, arguments: job.arguments });
    return 'kept';
  } finally {
    await client.close();
  }
}

for (const job of await json(process.stdin)) console.log(await probe(job));
