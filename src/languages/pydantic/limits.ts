/** How far the reader goes. Each is well above real use, and docs/python-reader.md states them. */
export const LIMITS = {
  /** Characters in one file that has to be parsed. */
  fileSize: 2 * 1024 * 1024,
  /** Characters in a JSON file that the code loads. */
  jsonSize: 512 * 1024,
  /** Nodes in one file's syntax tree. */
  syntaxNodes: 600_000,
  /** Brackets inside one another. This is also Python's own limit. */
  brackets: 200,
  /** Levels of blocks, of one expression, and of types inside types. */
  nesting: 100,
  /** Expressions, blocks and calls that are being evaluated inside one another. */
  stack: 400,
  /** Steps of evaluation in a run, to which each character of parsed source adds `stepsPerChar`. */
  steps: 2_000_000,
  stepsPerChar: 2,
  /** Steps for one call, or one statement of a module, whose text has nothing to do with a tool. */
  aside: 30_000,
  /** Values that an undecided choice is followed through. */
  options: 256,
  /** Characters in a computed string, members of a computed list, and nodes in one schema. */
  growth: 100_000,
} as const;
