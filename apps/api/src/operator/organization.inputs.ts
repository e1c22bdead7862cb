import {
  LIMIT_NAMES,
  type LimitChanges,
  type LimitName,
  MAX_BATCH_SIZE,
  type OrganizationChanges,
} from '#accounts';
import { Tier } from '#database';
import { Email } from '../dashboard/dashboard.inputs.js';
import { Choice, Flag, Pairs, Text } from '../input/fields.js';

const MAX_LIMIT = 1_000_000_000;
const OTHER_MAXIMUMS: Partial<Record<string, number>> = {
  'batch-size': MAX_BATCH_SIZE,
  'storage-bytes': Number.MAX_SAFE_INTEGER,
};

const LIMITS = {
  schema: { type: 'integer', minimum: 1, maximum: Number.MAX_SAFE_INTEGER, nullable: true },
  faultOf: (entries: [string, unknown][]): string | undefined => {
    for (const [name, value] of entries) {
      if (!LIMIT_NAMES.includes(name as LimitName)) {
        return `has no limit named ${JSON.stringify(name.slice(0, 100))}`;
      }
      const max = OTHER_MAXIMUMS[name] ?? MAX_LIMIT;
      const fits = Number.isInteger(value) && (value as number) >= 1 && (value as number) <= max;
      if (value !== null && !fits) return `"${name}" must be a whole number from 1 to ${max}`;
    }
    return undefined;
  },
};

export class NewOrganizationInput {
  @Text({ max: 200 })
  name!: string;

  @Choice(Object.values(Tier))
  tier!: Tier;

  @Pairs(LIMITS, { optional: true, description: "Overrides of the tier's limits, by name." })
  limits?: LimitChanges;

  @Email({ optional: true, description: 'Whom to invite to the dashboard as its owner.' })
  ownerEmail?: string;
}

export class OwnerLinkInput {
  @Email()
  email!: string;
}

export class OrganizationChangesInput implements OrganizationChanges {
  static readonly isChange = true;

  @Text({ optional: true, max: 200 })
  name?: string;

  @Choice(Object.values(Tier), { optional: true })
  tier?: Tier;

  @Flag({ optional: true, description: 'Refuses its calls, and starts none of its signatures.' })
  suspended?: boolean;

  @Flag({ optional: true, description: 'Members must have a second factor to use the dashboard.' })
  requireSecondFactor?: boolean;

  @Pairs(LIMITS, {
    optional: true,
    nullable: true,
    description: "Changes the overrides named. `null` restores the tier's value.",
  })
  limits?: LimitChanges | null;
}
