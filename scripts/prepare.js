import { execSync } from 'node:child_process';

// Before npm builds a package from a git URL, it installs that package's development dependencies.
// Under `npm install -g`, which pre-commit runs, that step inherits the flag and leaves them out.
if (process.env.npm_config_global === 'true') {
  execSync('npm ci --global=false --include=dev --ignore-scripts', { stdio: 'inherit' });
}
await import('./build.js');
