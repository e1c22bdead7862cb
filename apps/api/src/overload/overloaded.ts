import { Unavailable } from '#errors';

export class Overloaded extends Unavailable {
  constructor(resource: 'time' | 'memory') {
    const message =
      resource === 'time'
        ? 'This process has more requests than it can serve. Please retry.'
        : 'Too many bytes are being sent at once. Please retry.';
    super(message, { reason: 'overloaded' });
  }
}
