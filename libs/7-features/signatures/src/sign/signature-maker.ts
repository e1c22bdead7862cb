import { Injectable } from '@nestjs/common';
import type { OpenCredential } from '#credentials';
import { Blobs } from '#documents';
import { DocumentRejected } from '#errors';
import { embedCms, type PreparedPades } from '#pades';
import { SIGNATURE_TIMESTAMP_ROOM, type SignFunction } from '#pki';
import { Threads } from '#threads';
import { EncryptedOptions } from '../admit/encrypted-options.js';
import type { Signed } from '../levels/signed-values.js';
import type { Claim, Success } from '../schedule/claim.js';
import { prepareSignature } from './pdf-tasks.js';
import { certificateOf } from './signing-certificate.js';
import { StoredDocument } from './stored-document.js';

/** The signed file at level B. For a higher level, all that raising it takes. */
export type Made = Success | { signed: Signed; document: StoredDocument };

/** Makes the signature in the format asked for, with one use of the key. */
@Injectable()
export class SignatureMaker {
  constructor(
    private readonly blobs: Blobs,
    private readonly threads: Threads,
    private readonly options: EncryptedOptions,
  ) {}

  /** @param onLongWait As for `Threads.inTurn`. */
  async make(
    claim: Claim,
    credential: OpenCredential,
    sign: SignFunction,
    onLongWait: () => Promise<void>,
  ): Promise<Made> {
    if (claim.documentSize === 0) throw new DocumentRejected('empty', 'The document is empty.');
    const document = new StoredDocument(claim, this.blobs, this.threads);
    const { cms, chain } = credential;
    const pdf =
      claim.format === 'pades'
        ? await this.prepare(claim, document, credential, onLongWait)
        : undefined;
    const digest = pdf?.digest ?? claim.documentSha256;
    const value = await {
      pades: () => cms.build(digest, sign),
      cades: () => cms.build(digest, sign, new Date()),
      raw: () => sign({ digestAlgorithm: 'SHA-256', digest }),
    }[claim.format]();
    if (claim.level !== 'B') return { signed: { cms: value, chain, pdf }, document };
    const result = await document.signedWith(pdf ? embedCms(pdf, value) : value);
    return { result, certificate: certificateOf(chain) };
  }

  private async prepare(
    claim: Claim,
    document: StoredDocument,
    { cms, chain }: OpenCredential,
    onLongWait: () => Promise<void>,
  ): Promise<PreparedPades> {
    const timestamped = claim.level !== 'B';
    const input = {
      ...(await this.options.open(claim)),
      signingTime: new Date(),
      chain,
      timestamped,
      maxCmsSize: cms.maxSize + (timestamped ? SIGNATURE_TIMESTAMP_ROOM : 0),
    };
    return document.run(prepareSignature, input, { onLongWait });
  }
}
