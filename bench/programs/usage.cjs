// Answers each message with the processor time so far, and the memory that is still in use.
process.on('message', () => {
  const { user, system } = process.cpuUsage();
  // What only a weak map holds goes in the second collection.
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  process.send({ cpuMs: (user + system) / 1000, kept: heapUsed + external, rss });
});
