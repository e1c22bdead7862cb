import { Injectable } from '@nestjs/common';
import { LongTermChecks, type Standing } from '#credentials';
import { InvalidField } from '#errors';
import { type FormatName, formatNamed } from '#formats';
import type { Level } from '../records/signature-row.js';
import { TimestampAuthority } from './timestamp-authority.js';

/** Refuses a request for a level that cannot be reached, since a level is never lowered later. */
@Injectable()
export class LevelChecks {
  constructor(
    private readonly authority: TimestampAuthority,
    private readonly longTerm: LongTermChecks,
  ) {}

  async assertReachable(
    level: Level,
    formats: FormatName[],
    credential: Pick<Standing, 'id' | 'version'> | undefined,
  ): Promise<void> {
    if (level === 'B') return;
    const format = formats.map(formatNamed).find(({ levels }) => !levels.includes(level));
    if (format) {
      throw new InvalidField('level', `must be ${format.levels.join(' or ')} for ${format.name}`);
    }
    if (!this.authority.exists) {
      throw new InvalidField('level', 'must be B: this service has no timestamp authority');
    }
    const obstacle = level !== 'T' && credential && (await this.longTerm.obstacleOf(credential));
    if (obstacle) {
      const cause = obstacle.replace(/\.$/, '');
      throw new InvalidField('level', `must be B or T with this credential. ${cause}`);
    }
  }
}
