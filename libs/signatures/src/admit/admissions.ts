import { Injectable } from '@nestjs/common';
import type { Caller } from '#accounts';
import { CredentialStandings } from '#credentials';
import { Blobs } from '#documents';
import {
  type Deadline,
  InvalidField,
  newId,
  Redis,
  RedisUnavailable,
  sha256,
  Vault,
} from '#platform';
import { Scheduler } from '../schedule/scheduler.js';
import { AdmissionStore, type Admitted } from './admission-store.js';
import {
  DEFAULT_EXPIRES_SECONDS,
  laneOf,
  pdfOptionsOf,
  type SignatureRequest,
} from './signature-request.js';

/** Accepts signatures: checks them, commits them, and has the scheduler look at them. */
@Injectable()
export class Admissions {
  constructor(
    private readonly credentials: CredentialStandings,
    private readonly blobs: Blobs,
    private readonly store: AdmissionStore,
    private readonly scheduler: Scheduler,
    private readonly vault: Vault,
    private readonly redis: Redis,
  ) {}

  async admit(caller: Caller, request: SignatureRequest, deadline: Deadline): Promise<Admitted> {
    if (request.level && request.level !== 'B') {
      throw new InvalidField('level', 'must be B: this service has no timestamp authority');
    }
    if (!this.redis.isUp) throw new RedisUnavailable();
    const workspaceId = caller.workspace.id;
    const credential = await this.credentials.usable(workspaceId, request.credentialId);
    const priority = laneOf(caller, request);
    const prefix = priority === 'bulk' ? 'bulk-' : '';
    const { name, content } = request.document;

    const admitted = await this.store.commit(
      {
        organizationId: caller.organization.id,
        workspaceId,
        apiKeyId: caller.apiKey.id,
        credentialId: credential.id,
        signer: credential.signer,
        priority,
        level: 'B',
        metadata: request.metadata ?? {},
        sealedOptions: this.vault.sealJson(pdfOptionsOf(request), workspaceId).toString('base64'),
        expiresInSeconds:
          request.expiresInSeconds ??
          caller.apiKey.expiresSecondsDefault ??
          DEFAULT_EXPIRES_SECONDS,
        quota: caller.limits[`${prefix}backlog`],
        maxAgeSeconds: caller.limits[`${prefix}backlog-age`],
        documents: [
          {
            id: newId('sig'),
            format: 'pades',
            name,
            size: content.length,
            sha256: (await sha256(content)).toString('hex'),
            blob: await this.blobs.encrypt(content),
          },
        ],
      },
      deadline,
    );
    this.scheduler.fillSlots(credential.signer);
    return admitted;
  }
}
