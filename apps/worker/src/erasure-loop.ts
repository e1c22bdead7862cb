import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Organizations, Workspaces } from '#accounts';
import { Credentials } from '#credentials';
import { Documents, StorageUse } from '#documents';
import { Lifecycle } from '#lifecycle';
import { SignatureErasure } from '#signatures';
import { VerificationRecords, VerificationUsage } from '#verifications';
import { WebhookErasure } from '#webhooks';

const EVERY_MS = 1000;
const TENANTS_AT_ONCE = 20;

/** Erases deleted workspaces and organizations, a bounded step of each in every round. */
@Injectable()
export class ErasureLoop implements OnApplicationBootstrap {
  constructor(
    private readonly workspaces: Workspaces,
    private readonly organizations: Organizations,
    private readonly signatures: SignatureErasure,
    private readonly documents: Documents,
    private readonly storage: StorageUse,
    private readonly credentials: Credentials,
    private readonly webhooks: WebhookErasure,
    private readonly verifications: VerificationRecords,
    private readonly verificationUsage: VerificationUsage,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.repeat('erase-tenants', EVERY_MS, () => this.erase());
  }

  private async erase(): Promise<void> {
    for (const id of await this.workspaces.deleted(TENANTS_AT_ONCE)) {
      await this.credentials.eraseWorkspace(id);
      const emptied = [
        await this.signatures.ofWorkspace(id),
        await this.documents.eraseWorkspace(id),
        await this.verifications.eraseWorkspace(id),
        await this.webhooks.ofWorkspace(id),
      ];
      // A request that was under way may still add a row. Its foreign key then fails this round.
      if (emptied.every(Boolean)) await this.workspaces.purge(id);
    }
    for (const id of await this.organizations.deletedAndEmpty(TENANTS_AT_ONCE)) {
      await this.signatures.ofOrganization(id);
      await this.verificationUsage.eraseOrganization(id);
      await this.storage.eraseOrganization(id);
      await this.organizations.purge(id);
    }
  }
}
