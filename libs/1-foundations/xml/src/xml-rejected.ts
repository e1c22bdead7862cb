export type XmlRejectionReason =
  'not-xml' | 'doctype-forbidden' | 'too-complex' | 'changes-forbidden' | 'profile-mismatch';

/** The file as a whole is refused. The message never quotes the file, so it can be logged. */
export class XmlRejected extends Error {
  override readonly name = 'XmlRejected';

  constructor(
    readonly reason: XmlRejectionReason,
    message: string,
  ) {
    super(message);
  }
}

export function tooComplex(cause: string): XmlRejected {
  return new XmlRejected('too-complex', `The XML is too complex: ${cause}.`);
}

/** A document that was opened as `quick` needs more work than the event loop can spare. */
export class BudgetExceeded extends Error {}

/** One signature cannot be checked. The message is a clause, and may quote the file. */
export class SignatureFault extends Error {
  constructor(
    readonly kind: 'malformed' | 'unsupported' | 'missing-data',
    message: string,
  ) {
    super(message);
  }
}

export function malformed(clause: string): SignatureFault {
  return new SignatureFault('malformed', clause);
}

export function unsupported(what: string): SignatureFault {
  return new SignatureFault('unsupported', `it uses the unsupported ${what.slice(0, 200)}`);
}
