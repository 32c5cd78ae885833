/**
 * yargs needs two packages only to lay out its help, and they load Unicode tables as they start.
 * This esbuild plugin has each one start when it is first called.
 */
export const lazyHelp = {
  name: 'lazy-help',
  setup(build) {
    build.onResolve({ filter: /^(cliui|string-width)$/ }, ({ path, importer, resolveDir }) =>
      importer.includes('platform-shims')
        ? { path, namespace: 'lazy-help', pluginData: resolveDir }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'lazy-help' }, ({ path, pluginData }) => ({
      contents: `export default (...args) => require(${JSON.stringify(path)}).default(...args);`,
      resolveDir: pluginData,
    }));
  },
};
