import { ApiError, QuillgateError } from '#client';
import { CommandError } from '../command-error.js';

/** A failure as a report shows it. */
export interface Cause {
  message: string;
  /** The API's number, or the system's name for it. */
  code?: number | string;
  reason?: unknown;
}

/**
 * Whether the error comes from the service, the system or the input. Any other error is a bug, and
 * is shown with its stack.
 */
export function isExpected(error: unknown): error is Error {
  return (
    error instanceof QuillgateError ||
    error instanceof CommandError ||
    (error instanceof Error && 'syscall' in error)
  );
}

export function asCommandError(error: unknown): never {
  throw isExpected(error) ? new CommandError(error.message) : error;
}

export function causeOf(error: Error): Cause {
  const { message, code } = error as Cause;
  return { message, code, reason: error instanceof ApiError ? error.details.reason : undefined };
}
