import { InputError } from '../../language.js';
import type { Project } from '../project/project.js';
import { toData } from './containers.js';
import { bounded } from './limits.js';
import { exportOf, loadModule } from './modules.js';
import type { Observer } from './observer.js';
import { createMachine } from './program.js';
import { Unknown } from './values.js';

const nothing = (): undefined => undefined;
const no = (): boolean => false;

/** Looks for nothing, so that only what the exported value needs is evaluated. */
const INDIFFERENT: Observer = {
  progress: () => 0,
  matters: no,
  seeks: no,
  needsProbe: no,
  needsFile: no,
  needsEffects: () => false,
  needsBase: () => false,
  adopts: no,
  needsCallee: no,
  library: (_, __, outside) => outside,
  owns: no,
  member: nothing,
  text: nothing,
  record: nothing,
  read: nothing,
  lookUp: nothing,
  store: nothing,
  call: nothing,
  abandon: nothing,
};

/** What a configuration module exports, as data. A part that cannot be read is undefined. */
export function evaluateDefaultExport(project: Project, file: string): unknown {
  const machine = createMachine(project, () => INDIFFERENT);
  const module = loadModule(machine, file);
  if (module instanceof InputError) return undefined;
  const { source } = module;
  const data = bounded(machine, source, () =>
    toData(machine, exportOf(machine, module, 'default'), source, nothing),
  );
  return data instanceof Unknown ? undefined : data;
}
