import type { Tool } from '../languages/language.js';

/** The name of a server's tool list. No file has it, since files go by absolute paths. */
export const SERVER = '<server>';

/** Whether a server lists the tool. Beside its source, the tool's place is in that. */
export function isListed({ place, list }: Tool): boolean {
  return place.file === SERVER || list === SERVER;
}
