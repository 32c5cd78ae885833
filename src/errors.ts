/** What the user asked for makes no sense. The run exits with 2. */
export class UsageError extends Error {}
