/** Ends a command with its message alone. */
export class CommandError extends Error {}
