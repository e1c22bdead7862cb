/** The file as a whole is refused. The message never quotes the file, so it can be logged. */
export class JadesRejected extends Error {
  override readonly name = 'JadesRejected';

  constructor(
    readonly reason: 'changes-forbidden' | 'damaged' | 'too-complex',
    message: string,
  ) {
    super(message);
  }
}

export function tooComplex(what: string): JadesRejected {
  return new JadesRejected('too-complex', `The file has more than ${what}.`);
}
