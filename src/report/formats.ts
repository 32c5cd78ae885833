import { formatGithub } from './github.js';
import { formatJson } from './json.js';
import type { Report } from './report.js';
import { formatSarif } from './sarif.js';
import { formatText } from './text.js';

export const FORMATS = {
  text: formatText,
  json: formatJson,
  sarif: formatSarif,
  github: formatGithub,
} satisfies Record<string, (report: Report) => string>;

export type Format = keyof typeof FORMATS;
