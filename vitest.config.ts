import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/setup-python.ts'],
    // Many tests start real servers and compilers, on machines that may be busy.
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
