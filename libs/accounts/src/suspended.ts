import { Forbidden } from '#platform';

export class Suspended extends Forbidden {
  constructor() {
    super('suspended', 'The organization is suspended.');
  }
}
