import { Forbidden } from '#errors';

export class Suspended extends Forbidden {
  constructor() {
    super('suspended', 'The organization is suspended.');
  }
}
