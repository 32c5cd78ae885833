import { delimiter, dirname, join, parse } from 'node:path';

/** The files that git tracks in the repository at `top`, and the folders that lead to them. */
export function trackedIn(top: string): ReadonlySet<string> {
  // A repository's configuration may name a program to run as its monitor. With that off, it is
  // safe to read one that another user owns, as the checkout in a CI container often is.
  const settings = ['-c', 'core.fsmonitor=false', '-c', 'safe.directory=*'];
  const folders = (process.env.PATH ?? '').split(delimiter);
  // Few runs come here, and this module brings all of Node's networking with it.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { stdout } = spawnSync('git', [...settings, '-C', top, 'ls-files', '-z'], {
    // Windows looks for a program in the working folder, and npx puts the checkout's on the PATH.
    cwd: parse(top).root,
    env: {
      ...process.env,
      PATH: folders.filter((one) => !one.includes('node_modules')).join(delimiter),
    },
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const tracked = new Set([top]);
  for (const name of (stdout as string | null)?.split('\0') ?? []) {
    for (let path = join(top, name); !tracked.has(path); path = dirname(path)) tracked.add(path);
  }
  return tracked;
}
