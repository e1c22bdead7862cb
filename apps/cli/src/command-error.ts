/** Ends a command with only its message, and no stack trace. */
export class CommandError extends Error {}
