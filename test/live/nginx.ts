import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished, vi } from 'vitest';
import { project } from '../support/project.js';
import { closedPort, PATIENCE } from './support.js';

/** Debian keeps it off an ordinary user's path. */
const NGINX = ['nginx', '/usr/sbin/nginx'].find((file) => spawnSync(file, ['-v']).status === 0);

export const lacksNginx = NGINX === undefined && !process.env.CI;

/** Puts nginx, with its defaults and these directives, in front of `url` until the test ends. */
export async function behindNginx(url: string, directives = '') {
  const port = await closedPort();
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  const folder = project({
    'nginx.conf': `
      daemon off; master_process off; pid nginx.pid; error_log stderr;
      events {}
      http {
        access_log off;
        ${paths.map((name) => `${name}_temp_path ${name};`).join(' ')}
        server {
          listen 127.0.0.1:${port};
          ${directives}
          location / { proxy_pass ${new URL(url).origin}; }
        }
      }`,
  });
  const args = ['-p', folder.dir, '-c', 'nginx.conf', '-e', 'stderr'];
  const nginx = spawn(NGINX ?? 'nginx', args, { stdio: ['ignore', 'ignore', 'inherit'] });
  const exited = once(nginx, 'exit');
  onTestFinished(async () => {
    nginx.kill();
    await exited;
  });
  const front = `http://127.0.0.1:${port}/mcp`;
  await vi.waitFor(() => fetch(front, { method: 'HEAD' }), PATIENCE);
  return front;
}
