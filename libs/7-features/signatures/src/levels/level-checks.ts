import { Injectable } from '@nestjs/common';
import { LongTermChecks, type Standing } from '#credentials';
import { InvalidField } from '#errors';
import { type Format, type Level, LEVELS } from '../records/signature-row.js';
import { TimestampAuthority } from './timestamp-authority.js';

const LEVELS_OF: Record<Format, readonly Level[]> = {
  pades: LEVELS,
  cades: ['B', 'T', 'LT'],
  raw: ['B'],
};

/** A level is never lowered, so one that cannot be had is refused before anything is accepted. */
@Injectable()
export class LevelChecks {
  constructor(
    private readonly authority: TimestampAuthority,
    private readonly longTerm: LongTermChecks,
  ) {}

  async assertReachable(
    level: Level,
    formats: Format[],
    credential: Pick<Standing, 'id' | 'version'> | undefined,
  ): Promise<void> {
    if (level === 'B') return;
    const format = formats.find((each) => !LEVELS_OF[each].includes(level));
    if (format) {
      throw new InvalidField('level', `must be ${LEVELS_OF[format].join(' or ')} for ${format}`);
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
