import type { FileChange, RunResult, ToolResult } from '../run/results.js';
import type { Project, Snapshot } from './project.js';

export function changesOf({ patches }: RunResult): FileChange[] {
  return patches.flatMap(({ changes }) => changes);
}

/**
 * Fixes the tools of one file, so that each file that changes is as `fix` would leave it. Other
 * tools are left alone, unless `fix` edits one of these files for them too.
 */
export async function fixFile(uri: string, project: Project): Promise<Snapshot> {
  const { files } = await project.diagnose();
  const isHere = ({ tool, findings }: ToolResult): boolean =>
    [tool, ...findings].some(({ place }) => files.uriOf(place.file) === uri);
  const own = await project.run({ fix: true, choose: (each) => (isHere(each) ? {} : undefined) });
  const changes = changesOf(own.result);
  const isAlone = own.result.tools.every((each) => each.findings.length === 0 || isHere(each));
  if (changes.length === 0 || isAlone) return own;

  const whole = await project.run({ fix: true });
  const texts = new Map(changesOf(whole.result).map(({ file, after }) => [file, after]));
  return changes.every(({ file, after }) => texts.get(file) === after) ? own : whole;
}
