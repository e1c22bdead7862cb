import type { OwnOrganization } from '#accounts';
import { Tier } from '#database';
import { ReadOnly, Text } from '../input/fields.js';

class ReadOnlyFields implements Partial<OwnOrganization> {
  static readonly isChange = true;

  @ReadOnly()
  id?: string;

  @ReadOnly({ type: String, enum: Object.values(Tier) })
  tier?: Tier;

  @ReadOnly({ type: 'object', additionalProperties: { type: 'integer' } })
  limits?: OwnOrganization['limits'];

  @ReadOnly({ type: Boolean })
  requireSecondFactor?: boolean;

  @ReadOnly({ type: String, format: 'date-time' })
  createdAt?: Date;
}

export class OwnOrganizationInput extends ReadOnlyFields {
  @Text({ max: 200 })
  name!: string;
}

export class OwnOrganizationChangesInput extends ReadOnlyFields {
  @Text({ optional: true, max: 200 })
  name?: string;
}
