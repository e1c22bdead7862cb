/** A task that was run as `quick` has too much work for the event loop. It starts again in a thread. */
export class NotQuick extends Error {}
