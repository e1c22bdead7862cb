import { Injectable } from '@nestjs/common';
import { Database, inOrderOf } from '#database';
import { FAILURE_CONDITIONS } from '../records/failures.js';
import { SIGNATURE_COLUMNS, type SignatureRow } from '../records/signature-row.js';

export interface ExpiredSignature extends SignatureRow {
  /** Whether the signature still has its document and its options. */
  isKept: boolean;
  encryptedOptions: Buffer | null;
  imageBlobId: string | null;
  requestDigest: string | null;
  /** The `details.reason` with which its retry failed, if it did. */
  retryFault: string | null;
}

@Injectable()
export class ExpiredSignatures {
  constructor(private readonly database: Database) {}

  /** Returns the expired ones among these signatures, in the order given and without duplicates. */
  async among(ids: string[]): Promise<ExpiredSignature[]> {
    const distinct = [...new Set(ids)];
    const rows = await this.database.query<ExpiredSignature>(
      `SELECT ${SIGNATURE_COLUMNS}, (retryable_until > queue_now()) IS TRUE AS "isKept",
         encrypted_options AS "encryptedOptions", image_blob_id AS "imageBlobId",
         request_digest AS "requestDigest",
         (SELECT error #>> '{details,reason}' FROM signatures WHERE id = s.retry_id) AS "retryFault"
       FROM signatures s
       WHERE id = ANY ($1) AND ${FAILURE_CONDITIONS.expired}`,
      [distinct],
    );
    return inOrderOf(distinct, rows).filter((row) => row !== undefined);
  }
}
