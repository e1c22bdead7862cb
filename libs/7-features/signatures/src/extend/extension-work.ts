import { Injectable } from '@nestjs/common';
import { WorkspaceSettings } from '#accounts';
import { CertificateSources, TrustedRoots } from '#credentials';
import { Database } from '#database';
import { Blobs } from '#documents';
import {
  checkExtensible,
  type Examination,
  type Examined,
  examineSigned,
  extendSigned,
  type Extension,
} from '#formats';
import { Threads } from '#threads';
import { HeldLists } from '#trust';
import { EncryptedOptions } from '../admit/encrypted-options.js';
import type { Attempt } from '../levels/attempt.js';
import type { Assignment, Claim } from '../schedule/claim.js';
import type { Made } from '../sign/signature-maker.js';
import { rethrowRejection, StoredDocument } from '../sign/stored-document.js';

/**
 * A worker's part in an extension. In its slot, the file is verified where another would be signed.
 * It then waits for its level as any signed value does.
 */
@Injectable()
export class ExtensionWork {
  constructor(
    private readonly settings: WorkspaceSettings,
    private readonly roots: TrustedRoots,
    private readonly lists: HeldLists,
    private readonly sources: CertificateSources,
    private readonly options: EncryptedOptions,
    private readonly blobs: Blobs,
    private readonly threads: Threads,
    private readonly database: Database,
  ) {}

  /** @param signal Ends the wait for a thread. */
  async examine(claim: Claim, signal: AbortSignal): Promise<Made> {
    const document = new StoredDocument(claim, this.blobs, this.threads);
    const examined = await document.runAside(examineSigned, await this.termsOf(claim), signal);
    const { format, packaging } = examined;
    await this.database.query('UPDATE signatures SET format = $2, packaging = $3 WHERE id = $1', [
      claim.id,
      format,
      packaging,
    ]);
    try {
      checkExtensible(examined, claim.level);
    } catch (error) {
      rethrowRejection(error);
    }
    return { signed: { state: examined, chain: [] }, choice: { format, packaging } };
  }

  /** Returns the format's result at the level. */
  async raise(
    { lease, document, timestamps, turn }: Attempt,
    means: Pick<Extension, 'ownData' | 'waitsForOcsp' | 'checkpoint'>,
  ): Promise<Buffer> {
    return extendSigned(timestamps.state as Examined, {
      ...(await this.termsOf(lease)),
      ...means,
      level: lease.level as Extension['level'],
      document,
      sources: this.sources.of(lease.organizationId),
      timestamp: (digest) => timestamps.stampAny(digest),
      beforeEmbedding: (data) => turn.takeFor(data),
      examine: (examination, tail) =>
        document.runAside(examineSigned, examination, undefined, tail),
    }).catch(rethrowRejection);
  }

  private async termsOf(assignment: Assignment): Promise<Omit<Examination, 'document'>> {
    const { organizationId, workspaceId, imageBlobId, documentName } = assignment;
    const { trustedRoots, trustedLists } = await this.settings.of(workspaceId);
    return {
      anchors: {
        trustedRoots: await this.roots.from(trustedRoots),
        trustedLists: this.lists.named(trustedLists),
      },
      name: documentName ?? undefined,
      password: this.options.withoutImage(assignment).password,
      signature: imageBlobId ? await this.blobs.read(organizationId, imageBlobId) : undefined,
    };
  }
}
