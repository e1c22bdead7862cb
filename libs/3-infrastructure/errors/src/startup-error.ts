/** Aborts startup. Its message is printed for the operator, and never holds a secret. */
export class StartupError extends Error {}
