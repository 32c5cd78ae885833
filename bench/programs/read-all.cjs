// The least that any tool does which looks at a repository's own source.
const { readdirSync, readFileSync } = require('node:fs');

function read(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory() && !/^(?:node_modules|\.git|\.venv)$/.test(entry.name)) read(path);
    else if (entry.isFile() && /\.(?:py|[cm]?[jt]sx?|json)$/.test(path)) readFileSync(path, 'utf8');
  }
}

read('.');
