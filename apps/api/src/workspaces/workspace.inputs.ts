import type { Workspace } from '#accounts';
import { ReadOnly, Text } from '../input/fields.js';

export class NewWorkspaceInput {
  @Text({ max: 200 })
  name!: string;
}

class ReadOnlyFields implements Partial<Workspace> {
  static readonly isChange = true;

  @ReadOnly()
  id?: string;

  @ReadOnly({ type: String, format: 'date-time' })
  createdAt?: Date;
}

export class WorkspaceInput extends ReadOnlyFields {
  @Text({ max: 200 })
  name!: string;
}

export class WorkspaceChangesInput extends ReadOnlyFields {
  @Text({ optional: true, max: 200 })
  name?: string;
}
