const { readdirSync, readFileSync } = require('node:fs');

for (const file of readdirSync('.', { recursive: true })) {
  if (file.endsWith('.py')) readFileSync(file, 'utf8');
}
