import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { LevelWork } from '#signatures';

/** Takes up signed values that are due for another attempt, or that a dead worker left. */
@Injectable()
export class LevelLoop implements OnApplicationBootstrap {
  constructor(private readonly levels: LevelWork) {}

  onApplicationBootstrap(): void {
    this.levels.start();
  }
}
