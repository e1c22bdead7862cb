import { Injectable } from '@nestjs/common';
import { type Caller, deliveryDefaultsOf } from '#accounts';
import { freeBytes, sha256 } from '#data';
import type { Content, StoredFile } from '#documents';
import { InvalidField, Unavailable } from '#errors';
import { Idempotency, type IdempotentCall, type Once } from '#idempotency';
import { ExtensionAdmissions } from '../extend/extension-admissions.js';
import type { ExtensionRequest } from '../extend/extension-request.js';
import { SignatureRecords } from '../records/signature-records.js';
import type { SignatureRow } from '../records/signature-row.js';
import { SignedFiles } from '../records/signed-files.js';
import type { Admitted } from './admission.js';
import {
  type AdmissionRequest,
  Admissions,
  ANSWER_WITHIN_SECONDS,
  MAX_WAIT_SECONDS,
} from './admissions.js';
import { type Bundle, Bundles, takeInBundle } from './bundles.js';
import { checkBundling, identityOf, type Intake, takeIn } from './document-intake.js';
import { OutcomeWaiter } from './outcome-waiter.js';
import type { SignatureRequest } from './signature-request.js';

/** How the client wants its answer. */
export interface Delivery extends IdempotentCall {
  respondAsync?: boolean;
  waitSeconds?: number;
  includeFile: boolean;
  hungUp: AbortSignal;
}

/** A signature as its POST answers it. */
export interface Submitted extends SignatureRow {
  /** A detached signature. */
  content?: Buffer;
  /** The signed file with the document in it, if the answer includes it. */
  file?: StoredFile;
  /** It was made by an earlier request with the same reference. */
  isReused?: boolean;
}

type Accepted = Pick<Admitted, 'first' | 'paused' | 'waitingBefore'>;

interface Memo {
  /** Whose metadata the first answer showed. */
  metadata: 'none' | 'own' | 'reused';
  /** Set if the first answer was a 202. */
  waiting?: { startedAt: string | null; estimatedWaitSeconds: number | null };
}

const NO_OUTCOME = {
  status: 'WAIT_SIGN',
  completedAt: null,
  certificate: null,
  resultBlobId: null,
  resultSize: null,
  resultSha256: null,
  error: null,
} as const;

/** The POST of one signature, or of one extension. */
@Injectable()
export class Submissions {
  constructor(
    private readonly idempotency: Idempotency,
    private readonly admissions: Admissions,
    private readonly bundles: Bundles,
    private readonly extensions: ExtensionAdmissions,
    private readonly waiter: OutcomeWaiter,
    private readonly records: SignatureRecords,
    private readonly files: SignedFiles,
  ) {}

  submit(caller: Caller, request: SignatureRequest, delivery: Delivery): Promise<Once<Submitted>> {
    return this.once(caller, request, delivery, ['signature'], (admission) =>
      this.admissions.admit(caller, admission),
    );
  }

  async extend(
    caller: Caller,
    { signature, ...request }: ExtensionRequest,
    delivery: Delivery,
  ): Promise<Once<Submitted>> {
    if (Boolean(request.document.content) === (request.document.id !== undefined)) {
      throw new InvalidField('document', 'must have exactly one of content and id');
    }
    const detached = signature && (await sha256(signature)).toString('hex');
    return this.once(caller, request, delivery, ['extension', detached], (admission) =>
      this.extensions.admit(caller, admission, signature),
    );
  }

  /** @param identity What a repeat of its Idempotency-Key must match, apart from the request. */
  private async once(
    caller: Caller,
    request: SignatureRequest,
    delivery: Delivery,
    identity: unknown[],
    admit: (admission: AdmissionRequest) => Promise<Admitted>,
  ): Promise<Once<Submitted>> {
    const { document, documents, reference, certificateOtp: code, ...options } = request;
    const { received, includeFile } = delivery;
    const intake = intakeOf(request);
    const content = 'members' in intake ? undefined : intake.content;
    const withContent = (row: SignatureRow): Promise<Submitted> =>
      this.withContent(row, includeFile, content);

    return this.idempotency.once<Submitted, Memo>(caller.workspace.id, delivery, {
      content: [
        ...identity,
        options,
        'members' in intake ? [intake.members.map(identityOf), reference] : identityOf(intake),
      ],
      create: async (claim) => {
        const admitOne = (one: Intake): Promise<Admitted> =>
          admit({ options, documents: [one], code, claim, received });
        const admitted = await ('members' in intake
          ? this.bundles.pack(caller, intake, admitOne)
          : admitOne(intake));
        if (!includeFile) freeBytes(content?.bytes);
        const sent = { hasCode: code !== undefined, content };
        const outcome = await this.outcomeOf(caller, admitted, delivery, sent);
        return { ...outcome, isReused: admitted.admitted === 0 };
      },
      memoOf: ({ status, startedAt, estimatedWaitSeconds, metadata, isReused }) => ({
        metadata: Object.keys(metadata).length === 0 ? 'none' : isReused ? 'reused' : 'own',
        ...(status === 'WAIT_SIGN' && {
          waiting: { startedAt: startedAt?.toISOString() ?? null, estimatedWaitSeconds },
        }),
      }),
      recall: async (id, memo) => {
        const row = await this.records.get(caller.workspace.id, id);
        // The metadata may have been changed since. The repeated request says what it was.
        if (memo?.metadata === 'none') row.metadata = {};
        if (memo?.metadata === 'own') row.metadata = options.metadata ?? row.metadata;
        if (!memo?.waiting || didNotUseCode(row)) return withContent(row);
        const { startedAt, estimatedWaitSeconds } = memo.waiting;
        return {
          ...row,
          ...NO_OUTCOME,
          estimatedWaitSeconds,
          startedAt: startedAt ? new Date(startedAt) : null,
        };
      },
      leavesKeyUnused: didNotUseCode,
    });
  }

  /** Waits for an accepted signature for as long as its POST may. */
  async outcomeOf(
    caller: Caller,
    accepted: Accepted,
    delivery: Delivery,
    { hasCode, content }: { hasCode: boolean; content?: Content },
  ): Promise<Submitted> {
    const { received, hungUp, includeFile } = delivery;
    const seconds = hasCode ? MAX_WAIT_SECONDS : secondsToWait(caller, accepted, delivery);
    const row = await this.waiter.wait(accepted.first, received.plus(seconds * 1000), hungUp);
    return this.withContent(row, includeFile, content);
  }

  /** The signature is accepted, so an outage now must not look like a refusal: it makes a 202. */
  private async withContent(
    row: SignatureRow,
    includeFile: boolean,
    document?: Content,
  ): Promise<Submitted> {
    try {
      const file = await this.files.openFile(row, includeFile, document);
      return { ...row, file, content: await this.files.detachedContent(row) };
    } catch (error) {
      if (error instanceof Unavailable) return { ...row, ...NO_OUTCOME };
      throw error;
    }
  }
}

function intakeOf({ document, documents, reference, format }: SignatureRequest): Intake | Bundle {
  if (documents) {
    if (document) throw new InvalidField('documents', 'must not be given with document');
    // A template's format is checked at admission.
    if (format) checkBundling(format);
    return takeInBundle(documents, reference);
  }
  if (!document) throw new InvalidField('document', 'is required');
  if (reference !== undefined) {
    throw new InvalidField('reference', 'is only for documents. Use document.reference');
  }
  if (document.content?.size === 0) throw new InvalidField('document.content', 'is empty');
  return takeIn(document, 'document');
}

function didNotUseCode({ error }: SignatureRow): boolean {
  return error?.details.reason === 'otp-invalid' || error?.details.reason === 'signer-busy';
}

function secondsToWait(caller: Caller, admitted: Accepted, delivery: Delivery): number {
  const answersAtOnce =
    delivery.respondAsync === true ||
    deliveryDefaultsOf(caller.actor).asyncDefault ||
    admitted.first.priority === 'bulk' ||
    admitted.paused ||
    (admitted.first.estimatedWaitSeconds ?? 0) > ANSWER_WITHIN_SECONDS ||
    admitted.waitingBefore >= caller.limits['sign-concurrent'];
  return answersAtOnce ? 0 : Math.min(delivery.waitSeconds ?? Infinity, MAX_WAIT_SECONDS);
}
