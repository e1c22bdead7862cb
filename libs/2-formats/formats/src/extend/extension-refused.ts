import { type ReasonCode, VERIFICATION_REASONS } from '#pki';

/** The file cannot be extended. The message never quotes the file, since it outlives an erasure. */
export class ExtensionRefused extends Error {
  override readonly name = 'ExtensionRefused';

  constructor(
    readonly reason: string,
    message: string,
  ) {
    super(message);
  }
}

/** @param lead Says what cannot be done. */
export function refusalFor(
  code: ReasonCode,
  lead: string,
  reason: string = code,
): ExtensionRefused {
  return new ExtensionRefused(reason, `${lead} (${code}). ${VERIFICATION_REASONS[code].message}`);
}
