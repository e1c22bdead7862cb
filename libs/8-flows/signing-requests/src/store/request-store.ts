import { Injectable } from '@nestjs/common';
import { Batcher, Database, type Rows, type Sql, StatementRefused, write } from '#database';
import { Gone, NotFound, WrongState } from '#errors';
import { Vault } from '#vault';
import { fromJson, updateRow } from './columns.js';
import { RECIPIENT_MOVES, REQUEST_MOVES } from './states.js';
import type {
  Completion,
  HeldFile,
  Person,
  RecipientForm,
  RequestContent,
  RequestDocument,
  StoredRecipient,
  StoredRequest,
} from './stored-request.js';

/** The kind of leased work that advances a request. */
export const ADVANCE_WORK = 'signing-request';

const PARTS = {
  documents: { orderBy: { position: 'asc' } },
  recipients: { orderBy: { position: 'asc' }, omit: { encryptedPictures: true } },
} as const;

type RecipientRow = Omit<Rows.Recipient, 'encryptedPictures'>;
type RequestRow = Rows.SigningRequest & {
  documents: Rows.SigningRequestDocument[];
  recipients: RecipientRow[];
};

type RequestJson = { version: string; request: object; documents: object[]; recipients: object[] };
type RequestKey = { id: string; workspaceId?: string };

/** A request as it was read without its lock. */
export interface Sighting {
  request: StoredRequest;
  version: string;
}

export type RequestChanges = Partial<Omit<StoredRequest, 'content' | 'documents' | 'recipients'>>;
export type RecipientChanges = Partial<Omit<StoredRecipient, 'form'>> & {
  /** Packed pictures, in base64. */
  pictures?: string[] | null;
};

/** Reads and changes requests. A change needs the lock, and also updates the object it is given. */
@Injectable()
export class RequestStore {
  private readonly sightings = new Batcher((ids: string[]) => this.readAll(ids), {
    inCallersShare: true,
  });

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  /** Throws `NotFound`, or `Gone` for an erased request. */
  get(where: RequestKey, sql: Sql = this.database): Promise<StoredRequest> {
    return this.read(sql, where, false);
  }

  lock(tx: Sql, where: RequestKey): Promise<StoredRequest> {
    return this.read(tx, where, true);
  }

  /** As `get`, in a statement that the organization's concurrent calls share. */
  async see(organizationId: string, id: string): Promise<Sighting> {
    const found = await this.sightings.add(id, { partition: organizationId });
    return { request: this.openJson(found), version: found!.version };
  }

  /**
   * Changes a request without reading it again, in as few round trips as `change` allows. If someone
   * else has changed it since, this stores nothing and answers false. The sighting is then of no use.
   */
  async changeSeen(
    { request, version }: Sighting,
    change: (tx: Sql) => Promise<void>,
  ): Promise<boolean> {
    try {
      await this.database.pipelined(async (tx) => {
        await write(tx, 'SELECT lock_unchanged_request($1, $2)', [request.id, version]);
        await change(tx);
      });
      return true;
    } catch (error) {
      if (error instanceof StatementRefused && error.reason === 'request-changed') return false;
      throw error;
    }
  }

  /** Newest first, without the erased. */
  async getMany(ids: string[]): Promise<StoredRequest[]> {
    const rows = await this.database.prisma.signingRequest.findMany({
      where: { id: { in: ids } },
      include: PARTS,
      orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
    });
    return rows.filter((row) => !row.erasedAt).map((row) => this.open(row));
  }

  /** Throws `WrongState` for a status that may not follow the present one. */
  async update(tx: Sql, request: StoredRequest, changes: RequestChanges): Promise<void> {
    if (changes.status && !REQUEST_MOVES[request.status].includes(changes.status)) {
      throw new WrongState(`The signing request is ${request.status}.`);
    }
    await updateRow(tx, 'signing_requests', request.id, changes);
    Object.assign(request, changes);
  }

  async updateRecipient(
    tx: Sql,
    recipient: StoredRecipient,
    { pictures, ...changes }: RecipientChanges,
  ): Promise<void> {
    if (changes.status && !RECIPIENT_MOVES[recipient.status].includes(changes.status)) {
      throw new WrongState(`The recipient is ${recipient.status}.`);
    }
    const { person, completion, ...plain } = changes;
    const encrypt = (value: object): Buffer<ArrayBuffer> =>
      this.vault.encryptJson(value, recipient.id);
    await updateRow(tx, 'recipients', recipient.id, {
      ...plain,
      encryptedPerson: person && encrypt(person),
      encryptedCompletion: completion && encrypt(completion),
      encryptedPictures: pictures && encrypt(pictures),
    });
    Object.assign(recipient, changes);
  }

  async picturesOf({ id }: StoredRecipient): Promise<string[]> {
    const [row] = await this.database.query<{ encryptedPictures: Buffer | null }>(
      'SELECT encrypted_pictures AS "encryptedPictures" FROM recipients WHERE id = $1',
      [id],
    );
    if (!row) throw new Gone('signing request');
    return row.encryptedPictures
      ? (this.vault.decryptJson(row.encryptedPictures, id) as string[])
      : [];
  }

  /** Takes references of its own to the blobs, and releases those of the file as it stood. */
  async replaceFile(tx: Sql, document: RequestDocument, file: HeldFile): Promise<void> {
    const { requestId, position } = document;
    await write(
      tx,
      `UPDATE signing_request_documents SET blob_ids = $3, size = $4, sha256 = $5
       FROM swap_blobs($3, $6) WHERE request_id = $1 AND position = $2`,
      [requestId, position, file.blobIds, file.size, file.sha256, document.blobIds],
    );
    Object.assign(document, file);
  }

  /** Takes references of its own to the blobs. */
  async setEvidence(tx: Sql, request: StoredRequest, file: HeldFile): Promise<void> {
    await this.swapBlobs(tx, file.blobIds, request.evidenceBlobIds);
    await this.update(tx, request, {
      evidenceBlobIds: file.blobIds,
      evidenceSize: file.size,
      evidenceSha256: file.sha256,
    });
  }

  /** Has a worker advance the request, even if one is at it and has read it already. */
  async schedule(tx: Sql, { id, organizationId }: StoredRequest): Promise<void> {
    await write(tx, 'SELECT restart_work($1, $2, $3)', [ADVANCE_WORK, id, organizationId]);
  }

  /** For a request that no worker has yet. */
  async scheduleAt(tx: Sql, { id, organizationId }: StoredRequest, dueAt: Date): Promise<void> {
    await write(tx, 'SELECT schedule_work($1, $2, $3, $4)', [
      ADVANCE_WORK,
      id,
      organizationId,
      dueAt,
    ]);
  }

  async swapBlobs(tx: Sql, retained: string[], released: string[]): Promise<void> {
    await write(tx, 'SELECT swap_blobs($1, $2)', [retained, released]);
  }

  private async read(sql: Sql, where: RequestKey, locks: boolean): Promise<StoredRequest> {
    const [{ found }] = (await sql.query('SELECT read_signing_request($1, $2, $3) AS found', [
      where.id,
      where.workspaceId,
      locks,
    ])) as [{ found: RequestJson | null }];
    return this.openJson(found);
  }

  private async readAll(ids: string[]): Promise<(RequestJson | null)[]> {
    const rows = await this.database.query<{ found: RequestJson | null }>(
      // The subquery hides the list's length. Postgres would plan each short batch afresh.
      'SELECT signing_request_json(id, NULL) AS found FROM unnest((SELECT $1::text[])) id',
      [ids],
    );
    return rows.map(({ found }) => found);
  }

  private openJson(found: RequestJson | null): StoredRequest {
    if (!found) throw new NotFound('signing request');
    const row = fromJson<Rows.SigningRequest>(found.request);
    if (row.erasedAt) throw new Gone('signing request');
    return this.open({
      ...row,
      documents: found.documents.map(fromJson<Rows.SigningRequestDocument>),
      recipients: found.recipients.map(fromJson<RecipientRow>),
    });
  }

  private open({ encryptedContent, documents, recipients, ...row }: RequestRow): StoredRequest {
    const content = this.vault.decryptJson(encryptedContent!, row.id) as RequestContent;
    return {
      ...row,
      level: row.level as StoredRequest['level'],
      content,
      documents: documents.map((it) => ({ ...it, name: content.documentNames[it.position]! })),
      recipients: recipients.map((recipient) => this.openRecipient(recipient)),
    };
  }

  private openRecipient(recipient: RecipientRow): StoredRecipient {
    const { encryptedPerson, encryptedForm, encryptedCompletion, ...row } = recipient;
    const decrypt = (value: Uint8Array): unknown => this.vault.decryptJson(value, row.id);
    let person: Person | undefined;
    let form: RecipientForm | undefined;
    let completion: Completion | null | undefined;
    // Most steps need these of one recipient at most, so each is decrypted when it is first read.
    return {
      ...(row as Omit<StoredRecipient, 'person' | 'form' | 'completion'>),
      get person() {
        return (person ??= decrypt(encryptedPerson) as Person);
      },
      set person(value) {
        person = value;
      },
      get form() {
        return (form ??= decrypt(encryptedForm) as RecipientForm);
      },
      get completion() {
        if (completion !== undefined) return completion;
        return (completion = encryptedCompletion && (decrypt(encryptedCompletion) as Completion));
      },
      set completion(value) {
        completion = value;
      },
    };
  }
}
