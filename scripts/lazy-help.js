/**
 * yargs needs two packages only to lay out its help, and they load Unicode tables as they start.
 * It needs `assert` only to report a bug of its own. This esbuild plugin has each one start when it
 * is first called.
 */
export const lazyHelp = {
  name: 'lazy-help',
  setup(build) {
    build.onResolve({ filter: /^(cliui|string-width)$/ }, ({ path, importer, resolveDir }) =>
      importer.includes('platform-shims')
        ? { path, namespace: 'lazy-help', pluginData: resolveDir }
        : undefined,
    );
    build.onResolve({ filter: /^assert$/ }, ({ path, importer }) =>
      importer.includes('platform-shims') ? { path, namespace: 'lazy-assert' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'lazy-assert' }, () => ({
      contents: `const assert = () => process.getBuiltinModule('node:assert');
        export const strictEqual = (a, b, why) => a === b || assert().strictEqual(a, b, why);
        export const notStrictEqual = (a, b, why) => a !== b || assert().notStrictEqual(a, b, why);`,
    }));
    build.onLoad({ filter: /./, namespace: 'lazy-help' }, ({ path, pluginData }) => ({
      contents: `export default (...args) => require(${JSON.stringify(path)}).default(...args);`,
      resolveDir: pluginData,
    }));
  },
};
