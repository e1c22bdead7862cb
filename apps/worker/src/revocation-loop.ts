import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { RevocationChecks } from '#credentials';

/** Checks the credentials that are new, renewed, or due again. */
@Injectable()
export class RevocationLoop implements OnApplicationBootstrap {
  constructor(private readonly checks: RevocationChecks) {}

  onApplicationBootstrap(): void {
    this.checks.start();
  }
}
