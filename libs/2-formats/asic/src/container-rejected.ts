/** The file as a whole is refused. The message never quotes the file, so it can be logged. */
export class ContainerRejected extends Error {
  override readonly name = 'ContainerRejected';

  constructor(
    readonly reason: 'changes-forbidden' | 'damaged' | 'not-a-pdf' | 'too-complex',
    message: string,
  ) {
    super(message);
  }
}

export function damaged(cause: string): ContainerRejected {
  return new ContainerRejected('damaged', `The container is damaged: ${cause}.`);
}

export function tooComplex(cause: string): ContainerRejected {
  return new ContainerRejected('too-complex', `The container is too complex: ${cause}.`);
}

export function unchangeable(cause: string): ContainerRejected {
  return new ContainerRejected('changes-forbidden', `The container cannot be changed: ${cause}.`);
}
