import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { RevocationChecks } from '#credentials';
import { Lifecycle } from '#lifecycle';

const EVERY_MS = 1000;

/** Checks the credentials that are new, renewed, or due again. */
@Injectable()
export class RevocationLoop implements OnApplicationBootstrap {
  constructor(
    private readonly checks: RevocationChecks,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.repeat('check-revocations', EVERY_MS, () => this.checks.beginDue());
  }
}
