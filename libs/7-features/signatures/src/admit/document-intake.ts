import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Submitter } from '#accounts';
import { bulkTurns, freeBytes, newId } from '#data';
import { Blobs, type Content, Documents, type DropUnused, SharedOffloads } from '#documents';
import { InvalidField, InvalidRequest } from '#errors';
import {
  BUNDLING_FORMAT,
  chooseFormat,
  type FormatChoice,
  type FormatName,
  formatNamed,
  packagingOf,
} from '#formats';
import { algorithmOf, DIGEST_ALGORITHMS, type DigestAlgorithm, OptionRefused } from '#pki';
import { Fingerprints } from '#vault';
import type { Level } from '../records/signature-row.js';
import type { AdmittedDocument } from './admission.js';
import { hashInTurns } from './hash-in-turns.js';
import { optionsFingerprint } from './options-fingerprint.js';
import { identityOfOwn } from './own-appearances.js';
import { type BatchDocumentInput, type SignatureOptions } from './signature-request.js';
import { invalidOption } from './stamp-checks.js';

/** A checked document of a request. */
export interface Intake extends Omit<BatchDocumentInput, 'hash' | 'appearance'> {
  /** Replaces these options of the request, even where it leaves them undefined. */
  own?: Pick<SignatureOptions, 'appearance'>;
  hasHash: boolean;
  /** It stands for the request's `documents`. */
  isBundle?: boolean;
  /** Hex. Not known yet for an upload. */
  sha256?: string;
  /** Hex. A hash that is longer than SHA-256. */
  digest?: string;
  /** A retry's document was checked and stored by its first request. */
  prepared?: AdmittedDocument;
}

/** @param field Where the document stands in the request, for errors. */
export function takeIn(
  { name, reference, content, id, hash, hashAlgorithm, metadata, appearance }: BatchDocumentInput,
  field: string,
): Intake {
  if ([content, id, hash].filter((source) => source !== undefined).length !== 1) {
    throw new InvalidField(field, 'must have exactly one of content, id and hash');
  }
  const actual = hash ? algorithmOf(hash) : 'SHA-256';
  if (hashAlgorithm && hashAlgorithm !== actual) {
    const { bytes } = DIGEST_ALGORITHMS[hashAlgorithm];
    throw hash
      ? new InvalidField(`${field}.hash`, `must be a ${hashAlgorithm} digest: ${bytes} bytes`)
      : new InvalidField(`${field}.hashAlgorithm`, 'is only for a hash. Use digestAlgorithm');
  }
  const hex = (content?.sha256 ?? hash)?.toString('hex');
  return {
    name,
    reference,
    content,
    id,
    metadata,
    own: appearance && { appearance },
    hasHash: hash !== undefined,
    ...(actual === 'SHA-256' ? { sha256: hex } : { digest: hex }),
    hashAlgorithm,
  };
}

/** The fields by which two requests' documents are compared. */
export function identityOf({ content, own, hashAlgorithm, ...identity }: Intake): object {
  return { ...identity, own: own && identityOfOwn(own) };
}

/** What the documents of one request share. */
export interface Terms {
  credentialId: string;
  level: Level;
  /** The request's options, merged with its template's. */
  options: SignatureOptions;
  /** The request's own options. */
  asked: SignatureOptions;
}

export function formatOf(intake: Intake, terms: Pick<Terms, 'options' | 'asked'>): FormatChoice {
  const { prepared } = intake;
  if (prepared) return { format: prepared.format, packaging: prepared.packaging ?? null };
  return checkingOptions(() => choose(intake, terms));
}

/** The options that documents share are checked once. */
export async function formatsOf(
  caller: Submitter,
  intakes: Intake[],
  terms: Terms,
): Promise<FormatChoice[]> {
  const shared = new Map<boolean, FormatChoice>();
  const choices: FormatChoice[] = [];
  for (const [index, intake] of intakes.entries()) {
    const { hasHash, prepared, own } = intake;
    if (prepared) {
      choices.push(formatOf(intake, terms));
    } else if (own) {
      await bulkTurns.next(caller.organization.id);
      choices.push(checkingOptions(() => choose(intake, terms), `documents.${index}.`));
    } else {
      if (!shared.has(hasHash)) shared.set(hasHash, formatOf(intake, terms));
      choices.push(shared.get(hasHash)!);
    }
  }
  return choices;
}

function choose(
  { hasHash, own, isBundle }: Intake,
  { options, asked }: Pick<Terms, 'options' | 'asked'>,
): FormatChoice {
  if (isBundle) checkBundling(options.format);
  return chooseFormat({ ...options, ...own }, { ...asked, ...own }, hasHash);
}

export function checkBundling(format: FormatName | undefined): void {
  const { name } = BUNDLING_FORMAT;
  if (format === name) return;
  const message = `needs the format ${name}. To sign files separately, use /v1/signature-batches`;
  throw new InvalidField('documents', message);
}

export function takesPdfOptions({ format }: { format: FormatName }): boolean {
  return formatNamed(format).optionNames.includes('appearance');
}

/**
 * Turns a format's refusal of an option into the API's error.
 *
 * @param appearancePlace Where the appearance stands, if it is a document's own.
 */
export function checkingOptions<Result>(check: () => Result, appearancePlace = ''): Result {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof OptionRefused)) throw error;
    throw invalidOption(error, appearancePlace);
  }
}

export interface Prepared {
  documents: AdmittedDocument[];
  /** Deletes what was stored for documents that were then not admitted. */
  dropUnused: DropUnused;
}

/** Makes documents ready to be stored. The content is kept only if the packaging needs it. */
@Injectable()
export class DocumentIntake {
  constructor(
    private readonly blobs: Blobs,
    private readonly offloads: SharedOffloads,
    private readonly uploads: Documents,
    private readonly fingerprints: Fingerprints,
  ) {}

  async prepare(
    caller: Submitter,
    intakes: Intake[],
    choices: FormatChoice[],
    algorithms: DigestAlgorithm[],
    terms: Terms,
  ): Promise<Prepared> {
    const [organizationId, workspaceId] = [caller.organization.id, caller.workspace.id];
    const documents: AdmittedDocument[] = [];
    // Computed once for the documents that share them, since the options may hold a large image.
    const shared: Record<string, string | false> = {};
    const fingerprintOf = (
      format: FormatName,
      algorithm: DigestAlgorithm,
      own: Intake['own'],
    ): string | false => {
      const compute = (): string | false =>
        optionsFingerprint(this.fingerprints, format, { ...terms.options, ...own }, algorithm);
      return own ? compute() : (shared[format + algorithm] ??= compute());
    };
    for (const [index, intake] of intakes.entries()) {
      const { id, content, reference, prepared, metadata, own } = intake;
      if (prepared) {
        documents.push(prepared);
        continue;
      }
      // Each of these fingerprints covers an image.
      if (reference && own?.appearance?.image) await bulkTurns.next(organizationId);
      const choice = choices[index]!;
      const upload = id === undefined ? undefined : await this.uploads.stored(workspaceId, id);
      const sha256 = upload?.sha256 ?? intake.sha256;
      const algorithm = algorithms[index]!;
      const { needsContent } = packagingOf(choice);
      const lacksDigest = !needsContent && algorithm !== 'SHA-256';
      const digest =
        lacksDigest && content
          ? await this.digestOf(organizationId, content, algorithm)
          : intake.digest;
      const repeatMustMatch = reference && [
        sha256 ?? digest,
        choice.format,
        terms.credentialId,
        terms.level,
        fingerprintOf(choice.format, algorithm, own),
      ];
      documents.push({
        id: newId('sig'),
        ...choice,
        name: intake.name ?? upload?.name ?? undefined,
        size: upload?.size ?? content?.size,
        sha256,
        digest,
        metadata,
        reference,
        requestDigest: reference && this.fingerprints.of('reference', repeatMustMatch),
        blob:
          needsContent && content ? await this.blobs.blobOf(organizationId, content) : undefined,
        // A worker hashes an upload, since a batch of them may take longer than a request can wait.
        blobId: needsContent || lacksDigest ? upload?.blobId : undefined,
      });
    }
    checkRepeatedReferences(documents);
    const blobs = documents.flatMap(({ blob }) => blob ?? []);
    return { documents, dropUnused: await this.offloads.offload(blobs) };
  }

  private async digestOf(
    organizationId: string,
    content: Content,
    algorithm: DigestAlgorithm,
  ): Promise<string> {
    const hash = createHash(DIGEST_ALGORITHMS[algorithm].hash);
    for await (const slice of this.blobs.slicesOf(content)) {
      await hashInTurns(organizationId, hash, slice);
      if (!content.bytes) freeBytes(slice);
    }
    return hash.digest('hex');
  }
}

function checkRepeatedReferences(documents: AdmittedDocument[]): void {
  const digests = new Map<string | undefined, string | undefined>();
  const faults = documents.flatMap(({ reference, requestDigest }, index) => {
    if (!digests.has(reference)) digests.set(reference, requestDigest);
    if (!reference || digests.get(reference) === requestDigest) return [];
    return { field: `documents.${index}.reference`, message: 'is also that of another document' };
  });
  if (faults.length > 0) throw new InvalidRequest(faults);
}
