// npx jscodeshift -t node_modules/mcp-header-fix/transforms/zod.cjs src

// jscodeshift has Babel compile all that a transform requires, and that fails on ts-morph.
for (const [file, loaded] of Object.entries(require.cache)) {
  if (/@babel[\\/]register[\\/]/.test(file)) loaded.exports.revert?.();
}

// The fixer edits text, so jscodeshift's parser and printer are not used and no other byte changes.
module.exports = async function zod(file, api, options) {
  const { transform } = await import('../dist/transform.js');
  return transform(file, api, options);
};
