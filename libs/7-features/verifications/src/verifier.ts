import { Injectable } from '@nestjs/common';
import { type Caller, WorkspaceSettings } from '#accounts';
import { TrustedRoots } from '#credentials';
import { MIB, newId, sha256 } from '#data';
import { CommitInDoubt } from '#database';
import { Blobs, Documents, StorageFull } from '#documents';
import { DocumentRejected, InvalidField } from '#errors';
import { Idempotency, type IdempotentCall, type KeyClaim, type Once } from '#idempotency';
import { Gathering } from '#lifecycle';
import type { EnclosedContent } from '#pki';
import { HeldLists } from '#trust';
import { Examiner } from './examiner.js';
import { bundleRoots } from './root-bundle.js';
import { VerificationRecords } from './verification-records.js';
import { type InTurn, VerificationTurns } from './verification-turns.js';
import type { Verification, VerificationRequest } from './verification.js';
import type { Terms } from './verify-task.js';

/**
 * Counted from the request's last byte. It leaves one of the promised 25 seconds for the commit.
 */
const DEADLINE_MS = 24_000;
/** The answer is built in memory, as one JSON text. */
const MAX_CONTENTS_MIB = 128;

interface Subject {
  document: Verification['document'];
  load: () => Promise<Buffer>;
}

@Injectable()
export class Verifier {
  /** A thread finishes reports one by one, and each would get a commit of its own. */
  private readonly reports = new Gathering();

  constructor(
    private readonly settings: WorkspaceSettings,
    private readonly roots: TrustedRoots,
    private readonly lists: HeldLists,
    private readonly documents: Documents,
    private readonly blobs: Blobs,
    private readonly idempotency: Idempotency,
    private readonly turns: VerificationTurns,
    private readonly examiner: Examiner,
    private readonly records: VerificationRecords,
  ) {}

  async verify(
    caller: Caller,
    { document: given, documentPassword: password, signature }: VerificationRequest,
    call: IdempotentCall,
    includeContent = false,
  ): Promise<Once<Verification>> {
    const [organizationId, workspaceId] = [caller.organization.id, caller.workspace.id];
    const { document, load } = await this.subjectOf(caller, given);
    const signatureHash = signature && (await sha256(signature)).toString('hex');
    const deadline = call.received.plus(DEADLINE_MS);

    const examine = async (id: string, inTurn: InTurn): Promise<Verification> => {
      const terms = {
        name: document.name ?? undefined,
        includeContent,
        password,
        signature,
        ...(await this.trustOf(workspaceId)),
      };
      const examination = { organizationId, load, terms, inTurn, deadline };
      const { verdict, signatures, contents } = await this.examiner.examine(examination);
      return {
        id,
        verdict,
        document,
        createdAt: new Date(),
        signatures,
        ...(contents && { contents: inBase64(contents) }),
      };
    };
    return this.idempotency.once(workspaceId, call, {
      content: ['verification', given.name, document.sha256, password, signatureHash],
      create: (claim) =>
        this.turns.admit(
          organizationId,
          document.size + (signature?.length ?? 0),
          async (inTurn) => {
            const id = newId('ver');
            const verification = await this.idempotency.holding(workspaceId, claim, id, () =>
              this.reports.run(organizationId, () => examine(id, inTurn)),
            );
            await this.commit(caller, verification, claim);
            return verification;
          },
        ),
      recall: async (id) => {
        const stored = await this.records.get(workspaceId, id);
        if (!includeContent) return stored;
        // Contents are not stored, so a replay takes them out of the document again.
        const { contents } = await this.turns.admit(organizationId, document.size, (inTurn) =>
          examine(id, inTurn),
        );
        return { ...stored, contents };
      },
    });
  }

  private async subjectOf(
    { organization, workspace }: Caller,
    { name, content, id }: VerificationRequest['document'],
  ): Promise<Subject> {
    if (content && id === undefined) {
      const { size, sha256: hash } = content;
      const document = { name: name ?? null, size, sha256: hash.toString('hex') };
      return { document, load: () => this.blobs.readReceived(content) };
    }
    if (content || id === undefined) {
      throw new InvalidField('document', 'must have exactly one of content and id');
    }
    // An idempotent replay needs only this, so it works even if the upload has since been erased.
    const upload = await this.documents.recall(workspace.id, id);
    return {
      document: { name: name ?? upload.name, size: upload.size, sha256: upload.sha256 },
      load: async () => {
        const { blobId } = await this.documents.stored(workspace.id, id);
        return this.blobs.read(organization.id, blobId);
      },
    };
  }

  private async trustOf(workspaceId: string): Promise<Pick<Terms, 'roots' | 'trustedLists'>> {
    const { trustedRoots, trustedLists } = await this.settings.trustOf(workspaceId);
    return {
      roots: bundleRoots(await this.roots.from(trustedRoots)),
      trustedLists: this.lists.named(trustedLists),
    };
  }

  private async commit(
    caller: Caller,
    verification: Verification,
    claim: KeyClaim | undefined,
  ): Promise<void> {
    try {
      await this.records.add(caller, verification, claim).catch(StorageFull.rethrow);
    } catch (error) {
      if (claim && error instanceof StorageFull)
        await this.idempotency.free(claim, verification.id);
      CommitInDoubt.rethrow(error);
    }
  }
}

function inBase64(contents: EnclosedContent[]): Verification['contents'] {
  if (contents.reduce((sum, { content }) => sum + content.length, 0) > MAX_CONTENTS_MIB * MIB) {
    throw new DocumentRejected(
      'too-complex',
      `The signed contents are larger than ${MAX_CONTENTS_MIB} MiB. Verify without include=content.`,
    );
  }
  return contents.map(({ name, content }) => ({ name, content: content.toString('base64') }));
}
