module.exports = (file, api) =>
  void api.jscodeshift.withParser(file.path.endsWith('x') ? 'tsx' : 'ts')(file.source);
