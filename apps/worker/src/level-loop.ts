import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Lifecycle } from '#lifecycle';
import { LevelWork } from '#signatures';

const TAKE_EVERY_MS = 1000;
const RENEW_EVERY_MS = 2000;

/** Takes up signed values that are due for another attempt, or that a dead worker left. */
@Injectable()
export class LevelLoop implements OnApplicationBootstrap {
  constructor(
    private readonly levels: LevelWork,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.repeat('take-signed', TAKE_EVERY_MS, () => this.levels.takeDue());
    this.lifecycle.repeat('renew-signed', RENEW_EVERY_MS, () => this.levels.renewLeases());
  }
}
