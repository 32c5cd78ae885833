import { concatenate } from '../../collections.js';
import { InputError, type Input, type Language, type Reading } from '../language.js';
import { mayHoldAnnotation } from '../mention.js';
import { readFile } from './read.js';
import { SNAPSHOT_FILE } from './start.js';

const MAY_HOLD_TOOLS = /"input_?schema"/i;
/** As the protocol's own schema is, which has a property of that name. */
const IS_A_SCHEMA = /^\s*\{\s*"\$schema"\s*:\s*"https?:\/\/json-schema\.org\//;

export const json: Language = {
  async read(inputs, workspace, { every = false } = {}) {
    const readings: Reading[] = [];
    const passedOver: string[] = [];
    const matters = ({ file, named }: Input): boolean => {
      if (named) return true;
      const text = workspace.peek(file);
      if (mayHoldAnnotation(text)) return true;
      // A test's snapshot repeats tools that are defined elsewhere.
      if (!MAY_HOLD_TOOLS.test(text) || SNAPSHOT_FILE.test(text)) return false;
      if (!every && !IS_A_SCHEMA.test(text)) passedOver.push(file);
      return every;
    };

    for (const input of inputs.filter(matters)) {
      try {
        readings.push(await readFile(input, workspace));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        readings.push({ tools: [], errors: [error] });
      }
    }
    return {
      tools: concatenate(readings.map(({ tools }) => tools)),
      errors: readings.flatMap(({ errors }) => errors),
      ledger: readings.flatMap(({ ledger = [] }) => ledger),
      passedOver,
    };
  },
};
