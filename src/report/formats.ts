import { formatJson } from './json.js';
import type { Report } from './report.js';
import { formatText } from './text.js';

export const FORMATS = {
  text: formatText,
  json: formatJson,
} satisfies Record<string, (report: Report) => string>;

export type Format = keyof typeof FORMATS;
