/** How far the reader goes. Each is well above real use, and docs/pydantic.md states them. */
export const LIMITS = {
  /** Characters in one file. */
  fileSize: 8 * 1024 * 1024,
  /** Levels of blocks, of one expression, and of types inside types. */
  nesting: 100,
  /** Calls and imports inside one another. */
  calls: 40,
  /** Expressions and statements evaluated for one top-level statement, or for one schema. */
  steps: 500_000,
  /** Characters in a computed string, members of a computed list, and nodes in one schema. */
  growth: 200_000,
} as const;
