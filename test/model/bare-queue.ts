import { randomBytes } from 'node:crypto';
import type { Config } from '#config';
import { newId } from '#data';
import type { Database, Priority } from '#database';
import { Deadline } from '#lifecycle';
import { Connections } from '../../libs/3-infrastructure/database/src/connections.js';
import type { Admission } from '../../libs/7-features/signatures/src/admit/admission.js';
import { AdmissionStore } from '../../libs/7-features/signatures/src/admit/admission-store.js';
import { SignedValues } from '../../libs/7-features/signatures/src/levels/signed-values.js';
import { Backlog } from '../../libs/7-features/signatures/src/schedule/backlog.js';
import type { Hold, Outcome } from '../../libs/7-features/signatures/src/schedule/claim.js';
import { SignerStates } from '../../libs/7-features/signatures/src/schedule/signer-states.js';
import { Slots } from '../../libs/7-features/signatures/src/schedule/slots.js';

export interface SignerSize {
  name: string;
  capacity: number;
  bulkSlots: number;
  kind?: 'csc';
}

export interface Credential {
  id: string;
  organizationId: string;
  signer: string;
}

export type Terms = Partial<
  Pick<
    Admission,
    'expiresInSeconds' | 'quota' | 'maxAgeSeconds' | 'batchId' | 'slotToken' | 'isDrawn'
  >
> & {
  /** One for each document. */
  references?: string[];
};

export function newIds(count: number) {
  return Array.from({ length: count }, () => newId('sig'));
}

function newBlob() {
  const blob = { id: newId('blob'), organizationId: 'any', size: 64 };
  return { ...blob, encryptedKey: randomBytes(60), ciphertext: randomBytes(64) };
}

export function signed(): Outcome {
  const certificate = { subject: 'CN=Test', notAfter: '2030-01-01T00:00:00.000Z', sha256: '00' };
  return { result: { blob: newBlob(), size: 64, sha256: randomBytes(32) }, certificate };
}

/**
 * The product's queue with no API, worker or Redis around it: nothing happens unless it is called.
 * By default it has one connection, and so one set of cached plans.
 */
export class BareQueue {
  readonly slots: Slots;
  readonly backlog: Backlog;
  readonly database: Database;
  private readonly store: AdmissionStore;

  constructor(url: string, connections = 1) {
    const connection = new Connections(url, { max: connections, timeoutMs: 60_000 });
    this.database = Object.assign(connection, { control: connection }) as Database;
    this.slots = new Slots(this.database);
    this.backlog = new Backlog(this.database);
    this.store = new AdmissionStore(this.database);
  }

  sql<Row = any>(text: string, values?: unknown[]) {
    return this.database.query<Row>(text, values);
  }

  addSigners(signers: SignerSize[]) {
    return this.signerStates(signers).onModuleInit();
  }

  reportForWork(signer: string) {
    return this.signerStates([]).reportForWork(signer);
  }

  /** Also makes its organization, with one workspace of the same id. */
  async addCredential({ id, organizationId, signer }: Credential) {
    await this.sql(
      `WITH organization AS (
         INSERT INTO organizations (id, name, tier) VALUES ($2, $2, 'platform') ON CONFLICT DO NOTHING
       ), workspace AS (
         INSERT INTO workspaces (id, organization_id, name) VALUES ($2, $2, $2) ON CONFLICT DO NOTHING
       )
       INSERT INTO credentials
         (id, workspace_id, kind, signer, subject, not_after, requires_otp, encrypted_secret)
       VALUES ($1, $2, 'csc', $3, 'CN=Test', '2100-01-01', false, '')`,
      [id, organizationId, signer],
    );
  }

  async holdCredential(id: string, seconds: number, hasWrongPin = false) {
    await this.sql(
      `UPDATE credentials SET held_until = queue_now() + make_interval(secs => $2), pin_state = $3
       WHERE id = $1`,
      [id, seconds, hasWrongPin ? 'wrong' : 'accepted'],
    );
  }

  admit(
    credential: Credential,
    priority: Priority,
    ids: string[],
    { references, ...terms }: Terms = {},
  ) {
    const admission: Admission = {
      organizationId: credential.organizationId,
      workspaceId: credential.organizationId,
      apiKeyId: 'key',
      credentialId: credential.id,
      signer: credential.signer,
      priority,
      level: 'B',
      metadata: {},
      expiresInSeconds: 86_400,
      quota: 1_000_000,
      maxAgeSeconds: 86_400,
      storageQuota: 2 ** 40,
      documents: ids.map((id, at) => ({
        id,
        format: 'raw',
        sha256: '00'.repeat(32),
        blob: terms.isDrawn ? newBlob() : undefined,
        reference: references?.[at],
        requestDigest: references?.[at],
      })),
      ...terms,
    };
    return this.store.commit(admission, Deadline.in(60_000));
  }

  /** Frees the slot, and leaves its signature waiting for a timestamp. */
  async storeSigned({ signer, token }: Hold) {
    const [{ tokens }] = await this.sql(`SELECT store_signed($1, $2, '', 10) AS tokens`, [
      signer,
      { [token]: { start: 0, length: 0 } },
    ]);
    return tokens.length === 1;
  }

  endSigned(id: string, outcome: Outcome) {
    return new SignedValues(this.database, undefined as never).end({ id }, outcome);
  }

  /** Admits so many, in the largest requests allowed. */
  async fill(credential: Credential, priority: Priority, count: number) {
    for (let left = count; left > 0; left -= 1000) {
      await this.admit(credential, priority, newIds(Math.min(left, 1000)));
    }
  }

  /** Gathers statistics now, and keeps them however the tables grow. */
  async freezeStatistics() {
    const tables = await this.sql(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);
    for (const { tablename } of tables) {
      await this.sql(`ALTER TABLE ${tablename} SET (autovacuum_enabled = false)`);
      await this.sql(`VACUUM ANALYZE ${tablename}`);
    }
  }

  close() {
    return this.database.pool.end();
  }

  private signerStates(signers: SignerSize[]) {
    const entries = signers.map((signer) => ({ kind: 'software', ...signer }));
    return new SignerStates(this.database, { signers: entries } as Config);
  }
}
