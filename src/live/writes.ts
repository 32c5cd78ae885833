import { relative } from 'node:path';
import { least } from '../collections.js';
import type { Workspace } from '../languages/language.js';
import { memoize } from '../memo.js';
import type { Write } from '../run/ledger.js';
import { namesIn, type Annotation } from './annotations.js';

type Clue = Pick<Annotation, 'pointer'> & Partial<Annotation>;

/** Finds, by the names around them, which writes in unread source a server's tools came from. */
export interface WriteIndex {
  /** The write that most likely gave a tool an annotation, whose header may not be known. */
  readonly origin: (tool: string, annotation: Clue) => Write | undefined;
  /** How far from a write its file has a name, in any case and with any separators. */
  readonly distance: (write: Write, name: string | undefined) => number;
  /** Whether a field of this name is beside the write. */
  readonly isOn: (write: Write, field: string) => boolean;
  /** Whether it seems to be in a test, which repeats what the server writes. */
  readonly isInTest: (write: Write) => boolean;
}

/** An attribute stands within so many characters of the field that it is on. */
const FIELD_REACH = 150;
/** A tool's or a type's name comes before its fields, so one that follows counts as further off. */
const FOLLOWING = 4;
const FIELD_WEIGHT = 10;
/** Stands for a name that is not in the file, so that distances can be added. */
const FAR = 1e6;
/** `a_test.go`, `tests/a.rs`, `testdata/a.yaml`, `ToolTests.cs`. */
const TEST_PATH = /(?:(?<![a-z])test|Test)(?:s|data)?(?![a-z])/;

export function indexWrites(writes: readonly Write[], workspace: Workspace): WriteIndex {
  const around = memoize(({ place }: Write) => {
    const text = workspace.peek(place.file);
    return [flatten(text.slice(0, place.offset)), flatten(text.slice(place.end))] as const;
  });

  function distance(write: Write, name: string | undefined, following = FOLLOWING): number {
    const word = flatten(name ?? '');
    if (word === '') return Infinity;
    const [before, after] = around(write);
    const [back, ahead] = [before.lastIndexOf(word), after.indexOf(word)];
    return Math.min(
      back < 0 ? Infinity : before.length - back - word.length,
      ahead < 0 ? Infinity : ahead * following,
    );
  }

  const fieldDistance = (write: Write, name?: string): number => distance(write, name, 1);

  const isOn = (write: Write, field?: string): boolean =>
    fieldDistance(write, field) <= FIELD_REACH;

  function origin(tool: string, { header, pointer, isRepeated }: Clue): Write | undefined {
    const { property, definition } = namesIn(pointer);
    const named = writes.filter((write) => header === undefined || write.header === header);
    const all = named.length > 0 ? named : writes.filter((write) => write.header === undefined);
    const onField = all.filter((write) => isOn(write, property));
    const candidates = onField.length > 0 ? onField : all;
    // Other writes of a header are in other tools. Otherwise the rivals are this tool's other fields.
    const weight = named.length > 0 && header !== undefined && !isRepeated ? 0 : FIELD_WEIGHT;
    return least(
      candidates,
      (write) =>
        Math.min(distance(write, definition ?? tool), FAR) +
        weight * Math.min(fieldDistance(write, property), FAR),
    );
  }

  const isInTest = ({ place: { file, offset } }: Write): boolean =>
    TEST_PATH.test(relative(workspace.root, file)) ||
    workspace.peek(file).lastIndexOf('#[cfg(test)]', offset) >= 0;

  return { origin, distance, isOn, isInTest };
}

/** `find_orders` is `FindOrders` in another part of the code. */
function flatten(text: string): string {
  return text.replace(/[_-]/g, '').toLowerCase();
}
