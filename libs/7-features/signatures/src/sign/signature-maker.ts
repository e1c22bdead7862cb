import { Injectable } from '@nestjs/common';
import type { OpenCredential } from '#credentials';
import { Blobs } from '#documents';
import { CredentialRejected, DocumentRejected } from '#errors';
import { type FormatChoice, formatNamed, packagingOf } from '#formats';
import {
  type AlgorithmChoice,
  algorithmOf,
  type AlgorithmOptions,
  chooseAlgorithm,
  OptionRefused,
  type SignFunction,
  type Signing,
  type SigningAlgorithm,
} from '#pki';
import { Threads } from '#threads';
import { EncryptedOptions } from '../admit/encrypted-options.js';
import type { Signed } from '../levels/signed-state.js';
import type { Claim, Success } from '../schedule/claim.js';
import { certificateOf } from './signing-certificate.js';
import { StoredDocument } from './stored-document.js';

/** The signed file at level B. For a higher level, what is needed to reach that level. */
export type Made =
  | Success
  | {
      signed: Signed;
      document?: StoredDocument;
      /** What an extension's file turned out to be. */
      choice?: FormatChoice;
    };

/** Makes the signature in the format asked for, with one use of the key. */
@Injectable()
export class SignatureMaker {
  constructor(
    private readonly blobs: Blobs,
    private readonly threads: Threads,
    private readonly options: EncryptedOptions,
  ) {}

  /** @param beforeThread As for `StoredDocument.run`. */
  async make(
    claim: Claim,
    { chain, algorithms }: OpenCredential,
    sign: SignFunction,
    beforeThread: () => Promise<AbortSignal>,
  ): Promise<Made> {
    if (claim.documentSize === 0) throw new DocumentRejected('empty', 'The document is empty.');
    const document = new StoredDocument(claim, this.blobs, this.threads);
    const format = formatNamed(claim.format);
    const options = await this.options.open(claim);
    // Of a document that is not stored, there is one digest to sign.
    const digest = claim.documentBlobId ? null : (claim.documentDigest ?? claim.documentSha256);
    const digestAlgorithm = digest ? algorithmOf(digest) : options.digestAlgorithm;
    const usable = (): SigningAlgorithm[] =>
      format.usableAlgorithms?.(algorithms, chain[0]!) ?? algorithms;
    const signing: Signing<object> = {
      ...algorithmFor(usable, { digestAlgorithm, signatureScheme: options.signatureScheme }),
      packaging: packagingOf(claim),
      level: claim.level,
      options,
      document: {
        run: (task, input, tail) => document.run(task, input, tail, beforeThread),
        digestWith: async (algorithm, appended) =>
          digest ?? document.digestWith(algorithm, appended),
      },
      documentName: claim.documentName ?? undefined,
      chain,
      signingTime: new Date(),
    };
    const prepared = await format.prepare(signing);
    const value = await sign(prepared.toBeSigned);
    if (claim.level !== 'B') {
      return { signed: { state: format.extension!.keep(prepared, value), chain }, document };
    }
    const result = await document.signedWith(await format.embed(prepared, value, signing));
    return { result, certificate: certificateOf(chain) };
  }
}

/** Admission checked this, but the credential may have been renewed with another key since. */
function algorithmFor(
  offered: () => SigningAlgorithm[],
  options: AlgorithmOptions,
): AlgorithmChoice {
  try {
    return chooseAlgorithm(offered(), options);
  } catch (error) {
    if (!(error instanceof OptionRefused)) throw error;
    const message = `The credential's key has changed, and ${error.option} ${error.message}.`;
    throw new CredentialRejected('unsupported-key', message);
  }
}
