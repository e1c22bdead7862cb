/**
 * Thrown for signed data from outside that fails a check. The message is a clause: "it has
 * expired".
 */
export class CheckFailed extends Error {
  override readonly name = 'CheckFailed';
}

/** Any other error from a parser means that the bytes have the wrong shape. */
export function faultOf(error: unknown): string {
  return error instanceof CheckFailed ? error.message : 'it is malformed';
}
