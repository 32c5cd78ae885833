module.exports = (file, api) => void api.jscodeshift(file.source);
module.exports.parser = 'ts';
