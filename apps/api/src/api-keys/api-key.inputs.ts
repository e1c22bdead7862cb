import type { ApiKeyChanges, NewApiKey } from '#accounts';
import { KeyRole, Priority } from '#database';
import { Choice, Flag, Integer, Text } from '../input/fields.js';

const optional = true;

class KeyOptions {
  @Choice(Object.values(KeyRole), { optional, description: 'At first `integration`.' })
  role?: KeyRole;

  @Choice(Object.values(Priority), { optional, description: 'At first `interactive`.' })
  priority?: Priority;

  @Flag({ optional, description: 'Its POSTs get their 202 at once.' })
  asyncDefault?: boolean;

  @Integer(60, 86_400, {
    optional,
    nullable: true,
    description: 'How long its signatures may wait to start. `null`: 900, or 86,400 for bulk.',
  })
  expiresSecondsDefault?: number | null;
}

export class NewApiKeyInput extends KeyOptions implements NewApiKey {
  @Text({ max: 200 })
  name!: string;

  @Text({
    optional,
    description: "Default: the caller's, or for the operator the organization's oldest.",
  })
  workspaceId?: string;
}

export class ApiKeyChangesInput extends KeyOptions implements ApiKeyChanges {
  static readonly isChange = true;

  @Text({ optional, max: 200 })
  name?: string;
}

export class RevocationQuery {
  @Flag({
    optional,
    description: "Also cancels the key's unstarted signatures, even if it was deleted before.",
  })
  cancelWaiting?: boolean;
}
