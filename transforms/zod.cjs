// npx jscodeshift -t node_modules/mcp-header-fix/transforms/zod.cjs src

// jscodeshift has Babel compile all that a transform requires, and that fails on ts-morph.
const hook = Object.keys(require.cache).find((file) => /@babel.register.lib.index\.js$/.test(file));
require.cache[hook]?.exports.revert();

// The fixer edits text, so jscodeshift's parser and printer are not used and no other byte changes.
module.exports = async function zod(file, api, options) {
  const { transform } = await import('../dist/transform.js');
  return transform(file, api, options);
};
