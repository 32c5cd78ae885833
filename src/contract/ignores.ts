import type { Finding } from '../analyze/finding.js';
import type { Place } from '../languages/language.js';
import type { IgnoreComment } from './comments.js';
import type { Ignore } from './contract.js';

export type Excuse = Ignore | IgnoreComment;

/** All that excuse a finding. `tool` is the name of its tool, if it has one. */
export function excusesFor(
  { rule, place }: Finding & { readonly place?: Place },
  tool: string | undefined,
  excuses: readonly Excuse[],
): Excuse[] {
  return excuses.filter((excuse) => {
    if ('next' in excuse)
      return excuse.hasReason && place !== undefined && isOn(excuse.next, place);
    if (excuse.rule !== undefined && excuse.rule !== rule) return false;
    return excuse.tool === undefined || (tool !== undefined && matches(excuse.tool, tool));
  });
}

function isOn(line: Place, { file, offset }: Place): boolean {
  return file === line.file && offset >= line.offset && offset <= line.end;
}

/** Each part between stars is taken at its first place, which is never the worse choice. */
function matches(pattern: string, name: string): boolean {
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop();
  if (last === undefined) return name === first;
  let at = first.length;
  for (const part of parts) {
    const found = name.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return name.startsWith(first) && name.slice(at).endsWith(last);
}
