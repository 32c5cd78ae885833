import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { writeNotices } from './notices.js';

/** Writes the page as one file, whose policy lets it run its own script and load nothing. */
export async function buildPlayground(target) {
  const { outputFiles, metafile } = await build({
    entryPoints: ['playground/main.ts', 'playground/styles/index.css'],
    outdir: 'page',
    write: false,
    bundle: true,
    minify: true,
    target: ['chrome120', 'firefox126', 'safari17'],
    mainFields: ['module', 'main'],
    metafile: true,
    logLevel: 'warning',
  });
  const [script, style] = ['.js', '.css'].map(
    (extension) => outputFiles.find(({ path }) => path.endsWith(extension)).text,
  );
  const hash = createHash('sha256').update(script).digest('base64');
  // CodeMirror writes its own style sheet as it starts, so styles cannot be named by a hash.
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;

  // The page is passed on alone, so it carries the licences of what it bundles.
  writeNotices(Object.keys(metafile.inputs), target);
  const licences = `${readFileSync('LICENSE', 'utf8')}\n---\n\n${readFileSync(target, 'utf8')}`;

  const parts = {
    head: `<meta http-equiv="Content-Security-Policy" content="${policy}" /><style>${style}</style>`,
    licences: licences.replaceAll('&', '&amp;').replaceAll('<', '&lt;'),
    script: `<script>${script}</script>`,
  };
  const template = readFileSync('playground/index.html', 'utf8');
  writeFileSync(
    target,
    template.replace(/<!-- build:(\w+) -->/g, (_, part) => parts[part]),
  );
}
