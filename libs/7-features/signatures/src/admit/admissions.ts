import { Injectable } from '@nestjs/common';
import type { Submitter } from '#accounts';
import { Config } from '#config';
import { CredentialStandings, faultOf, type Standing } from '#credentials';
import { CredentialRejected, InvalidField } from '#errors';
import { type FormatChoice, isSlowToDraw } from '#formats';
import type { KeyClaim } from '#idempotency';
import type { Deadline } from '#lifecycle';
import { Outbound } from '#outbound';
import { Redis, RedisUnavailable } from '#redis';
import { BUILT_IN_SIGNER, SignerRemoved } from '#signers';
import { Traces } from '#telemetry';
import { LevelChecks } from '../levels/level-checks.js';
import { NO_CREDENTIAL } from '../records/signature-row.js';
import { Scheduler } from '../schedule/scheduler.js';
import { BacklogFull, SignerBusy } from '../signature-errors.js';
import type { Admission, Admitted } from './admission.js';
import { AdmissionStore } from './admission-store.js';
import { digestsOf, narrowingFor } from './algorithm-checks.js';
import { IMAGE_FIELD } from './appearance-picture.js';
import { CodeAdmissions } from './code-admissions.js';
import { DocumentIntake, formatsOf, type Intake, takesPdfOptions } from './document-intake.js';
import { EncryptedOptions } from './encrypted-options.js';
import {
  encryptOwnAppearances,
  type OwnAppearances,
  type StoredOptions,
} from './own-appearances.js';
import {
  formatOptionsOf,
  queueingOf,
  type SignatureOptions,
  withoutAbsent,
} from './signature-request.js';
import { STAMP_WAIT_MS, StampChecks } from './stamp-checks.js';
import { TemplateReader } from './template-reader.js';

export const ANSWER_WITHIN_SECONDS = 25;
/** The last second is for writing the answer. */
export const MAX_WAIT_SECONDS = ANSWER_WITHIN_SECONDS - 1;
const CALLBACKS_PER_SIGNATURE = 10;

export interface AdmissionRequest {
  options: SignatureOptions;
  documents: Intake[];
  code?: string;
  batchId?: string;
  /** With it, and for the service's own signatures, no template adds to `options`. */
  retry?: { of: string; earlierBatches: number };
  claim: KeyClaim | undefined;
  /** When the request's last byte came. */
  received: Deadline;
}

/** Accepts signatures: checks them, commits them, and has the scheduler look at them. */
@Injectable()
export class Admissions {
  constructor(
    private readonly credentials: CredentialStandings,
    private readonly templates: TemplateReader,
    private readonly intake: DocumentIntake,
    private readonly store: AdmissionStore,
    private readonly withCode: CodeAdmissions,
    private readonly scheduler: Scheduler,
    private readonly levels: LevelChecks,
    private readonly stamps: StampChecks,
    private readonly encrypted: EncryptedOptions,
    private readonly outbound: Outbound,
    private readonly redis: Redis,
    private readonly config: Config,
    private readonly traces: Traces,
  ) {}

  admit(caller: Submitter, request: AdmissionRequest): Promise<Admitted> {
    return this.traced(request, () => this.checkAndCommit(caller, request));
  }

  /** An extension uses no key. It takes its turn at the built-in signer, which is always there. */
  admitWithoutKey(
    caller: Submitter,
    request: AdmissionRequest,
    stored: Pick<Admission, 'encryptedOptions' | 'image' | 'documents'>,
  ): Promise<Admitted> {
    return this.traced(request, () => {
      const terms = this.queueTermsOf(caller, request, request.options);
      const admission = {
        ...terms,
        ...stored,
        credentialId: NO_CREDENTIAL,
        signer: BUILT_IN_SIGNER,
      };
      return this.commit(admission, request, undefined);
    });
  }

  private traced(
    { documents }: AdmissionRequest,
    admit: () => Promise<Admitted>,
  ): Promise<Admitted> {
    const attributes = { 'quillgate.documents': documents.length };
    return this.traces.step('admit', { attributes, kind: 'PRODUCER' }, async () => {
      if (!this.redis.isUp) throw new RedisUnavailable();
      return admit();
    });
  }

  private async checkAndCommit(caller: Submitter, request: AdmissionRequest): Promise<Admitted> {
    const { options: asked, retry } = request;
    const workspaceId = caller.workspace.id;
    const hasReference = request.documents.some(({ reference }) => reference);
    const isComplete = retry !== undefined || caller.actor.type === 'service';
    const template = isComplete ? {} : await this.templates.optionsFor(caller, asked, hasReference);
    const options = { ...template, ...withoutAbsent(asked) };
    const queueTerms = this.queueTermsOf(caller, request, options);
    const { level } = queueTerms;
    const credential = await this.credentials.of(workspaceId, options.credentialId);
    const refusal = this.refusalOf(credential, request);
    // A repeated reference needs nothing of the credential.
    if (refusal && !request.documents.every(({ reference }) => reference)) throw refusal;

    const terms = { credentialId: credential.id, level, options, asked };
    const choices = await formatsOf(caller, request.documents, terms);
    const formats = choices.map(({ format }) => format);
    await this.levels.assertReachable(level, formats, credential);
    const algorithms = digestsOf(
      request.documents,
      options,
      await this.credentials.algorithmsOf(
        credential,
        options.signatureScheme,
        narrowingFor(options),
      ),
      (index) => (request.batchId ? `documents.${index}` : 'document'),
    );

    const { owns, ...stored } = await this.storedOptionsOf(caller, request, options, choices);
    const { documents, dropUnused } = await this.intake.prepare(
      caller,
      request.documents,
      choices,
      algorithms,
      terms,
    );
    const admission: Admission = {
      ...queueTerms,
      credentialId: credential.id,
      signer: credential.signer,
      ...stored,
      documents: documents.map((document, index) => ({ ...document, own: owns[index] })),
    };

    let admitted: Admitted | undefined;
    try {
      return (admitted = await this.commit(admission, request, refusal));
    } finally {
      dropUnused(admitted?.admitted === documents.length);
    }
  }

  /** Checks and encrypts the request's options, and those of each document with its own appearance. */
  private async storedOptionsOf(
    caller: Submitter,
    { options: asked, documents, retry, received }: AdmissionRequest,
    options: SignatureOptions,
    choices: FormatChoice[],
  ): Promise<StoredOptions & OwnAppearances> {
    const order = { organizationId: caller.organization.id, startBy: received.plus(STAMP_WAIT_MS) };
    const store = async (
      given: SignatureOptions,
      isTextNew: boolean,
      place = '',
    ): Promise<StoredOptions> => {
      // A template's text and a retry's were checked when they were given.
      if (isTextNew && !retry) await this.stamps.check({ ...order, place }, given);
      const encrypted = await this.encrypted.encrypt(caller, given, received, place + IMAGE_FIELD);
      return { ...encrypted, isDrawn: isSlowToDraw(given) };
    };
    // A template's image and other PDF options are not stored for a format that ignores them.
    const shared = choices.some(takesPdfOptions)
      ? await store(options, Boolean(asked.appearance ?? options.reason ?? options.location))
      : await store(
          formatOptionsOf(options, [...new Set(choices.map(({ format }) => format))]),
          false,
        );
    const own = await encryptOwnAppearances(documents, (each, index) =>
      store({ ...options, ...each }, true, `documents.${index}.`),
    );
    return { ...shared, ...own };
  }

  /** @param options The request's, merged with its template's. */
  private queueTermsOf(
    caller: Submitter,
    { code, retry, batchId, claim }: AdmissionRequest,
    options: SignatureOptions,
  ): Omit<Admission, 'credentialId' | 'signer' | 'documents'> {
    const callbackUrl =
      options.callback && this.outbound.checkUrl('callback.url', options.callback.url);
    const queueing = queueingOf(caller, options, code !== undefined);
    const lanePrefix = queueing.priority === 'bulk' ? 'bulk-' : '';
    return {
      ...queueing,
      level: options.level ?? 'B',
      organizationId: caller.organization.id,
      workspaceId: caller.workspace.id,
      apiKeyId: caller.actor.id,
      batchId,
      metadata: options.metadata ?? {},
      quota: caller.limits[`${lanePrefix}backlog`],
      maxAgeSeconds: caller.limits[`${lanePrefix}backlog-age`],
      storageQuota: caller.limits['storage-bytes'],
      monthQuota: caller.limits['signatures-month'],
      callback: callbackUrl ? { url: callbackUrl, most: CALLBACKS_PER_SIGNATURE } : undefined,
      idempotency: claim,
      retry: retry && { ...retry, mostCallbacks: CALLBACKS_PER_SIGNATURE },
      traceparent: this.traces.traceparent,
    };
  }

  private async commit(
    admission: Admission,
    { code, received }: AdmissionRequest,
    refusal: Error | undefined,
  ): Promise<Admitted> {
    const deadline = received.plus(MAX_WAIT_SECONDS * 1000);
    if (refusal) return this.reuseOnly(admission, deadline, refusal);
    if (code !== undefined) return this.withCode.admit(admission, code, deadline);
    const admitted = await this.store.commit(admission, deadline);
    this.scheduler.fillSlots(admission.signer);
    return admitted;
  }

  /** With no room for a new signature, it passes only if every document's exists. */
  private async reuseOnly(
    admission: Admission,
    deadline: Deadline,
    refusal: Error,
  ): Promise<Admitted> {
    try {
      return await this.store.commit({ ...admission, quota: 0 }, deadline);
    } catch (error) {
      throw error instanceof BacklogFull ? refusal : error;
    }
  }

  private refusalOf(credential: Standing, { code, batchId }: AdmissionRequest): Error | undefined {
    if (!this.config.signers.some(({ name }) => name === credential.signer)) {
      return new SignerRemoved(credential.signer);
    }
    if (credential.requiresOtp && code === undefined) {
      const remedy = batchId ? 'so it cannot sign a batch' : 'in certificateOtp';
      const message = `The credential demands a one-time code for each signature, ${remedy}.`;
      return new CredentialRejected('otp-required', message);
    }
    // Else any text would take a request past all turns.
    if (!credential.requiresOtp && code !== undefined) {
      return new InvalidField('certificateOtp', 'is only for a credential that demands a code');
    }
    if (code !== undefined && credential.heldSeconds) return new SignerBusy(credential.heldSeconds);
    return faultOf(credential);
  }
}
