import {
  type ChangeKind,
  type Place,
  CoverFinder,
  type Covering,
  type FoundSignature,
  inspectSignatures,
  PdfRejected,
  type Renderer,
} from '#pdf';
import {
  hashWith,
  type JudgedTimestamp,
  type Judgement,
  judgeSigner,
  judgeTimestamp,
  type Material,
  materialOf,
  NO_MATERIAL,
  Oid,
  readSoleSigner,
  type Reason,
  reason,
  reportOn,
  type Setting,
  type SignatureEntry,
  signedDataEntry,
  type Trust,
  unreadable,
  verdictOf,
  type VerificationSubject,
} from '#pki';
import { signedBytesIn } from './signed-bytes.js';

const NOT_COMPARED =
  'What was drawn later could not be compared with the signed pages: there is too much of it, ' +
  'or a page cannot be rendered.';

export async function verifyPdf(
  { document: file, name, password }: VerificationSubject,
  trust: Trust,
  loadRenderer: (() => Promise<Renderer>) | undefined,
): Promise<SignatureEntry[]> {
  const signatures = inspectSignatures(file, { password });
  const signedBytesOf = signedBytesIn(file, signatures);
  const material = storeOf(signatures);
  let archived = NO_MATERIAL;
  const timestamps: { found: FoundSignature; judged: JudgedTimestamp }[] = [];
  const reports: SignatureEntry[] = [];
  const doubtedFields = new Set<string>();
  const coverFinder = new CoverFinder(file, password, loadRenderer);

  // The newest first: each is judged at the time that the timestamps after it prove.
  for (const found of signatures.toReversed()) {
    const covering = timestamps.filter((it) => covers(it.found, found)).map((it) => it.judged);
    const setting = { trust, material, covering, archived };
    const signed = signedBytesOf(found);
    let judged: Judgement;
    if (!signed) {
      judged = { reasons: [reason('byte-range-invalid', found.byteRangeFault)] };
    } else if (found.kind === 'signature') {
      judged = await judgeSignature(found, signed, setting);
    } else {
      const timestamp = await judgeTimestamp(found.contents, signed, setting);
      if (timestamp.intact && timestamps.unshift({ found, judged: timestamp }) === 1) {
        archived = found.coversWholeDocument ? material : storeAt(file, endOf(found), password);
      }
      judged = timestamp;
    }
    const isSound = verdictOf(judged.reasons) === 'VALID';
    const { places, isComplete } = await coveredSince(found, coverFinder);
    let seen = isSound ? withStrangersDrawings(found, doubtedFields) : found;
    if (!isComplete) seen = withDoubt(seen, 'other', NOT_COMPARED);
    if (!isSound) doubtedFields.add(found.fieldName);
    const reasons = [
      ...judged.reasons,
      ...reasonsFromCovering(places),
      ...reasonsFromChanges(seen),
    ];
    const signedData = signed ? [signedDataEntry(name, signed)] : [];
    const revisionEnd = signed ? endOf(found) : null;
    reports.unshift(
      reportOn({ ...judged, reasons }, trust.now, { ...seen, signedData, revisionEnd }),
    );
  }
  return reports;
}

async function judgeSignature(
  { subFilter, contents }: FoundSignature,
  signed: Buffer,
  setting: Setting,
): Promise<Judgement> {
  try {
    switch (subFilter) {
      case 'ETSI.CAdES.detached':
      case 'adbe.pkcs7.detached':
        return await judgeSigner(readSoleSigner(contents), signed, setting);
      case 'adbe.pkcs7.sha1': {
        // The CMS signs the document's SHA-1 digest, unless its maker wrote a detached one.
        const cms = readSoleSigner(contents);
        const content = cms.info.content ? hashWith(Oid.sha1, signed) : signed;
        const judged = await judgeSigner(cms, content, setting);
        const weak = reason('algorithm-weak', 'It is signed with SHA-1.');
        return { ...judged, reasons: [...judged.reasons, weak] };
      }
      default:
        return { reasons: [reason('format-unsupported')] };
    }
  } catch (error) {
    return { reasons: [unreadable(error)] };
  }
}

/** Anybody can make a key, and sign with an appearance that covers what was signed before. */
function withStrangersDrawings(found: FoundSignature, doubtedFields: Set<string>): FoundSignature {
  if (!found.drawnOverBy.some((field) => doubtedFields.has(field))) return found;
  return withDoubt(found, 'signature', 'A later signature that is not valid draws on a page.');
}

function withDoubt(found: FoundSignature, kind: ChangeKind, description: string): FoundSignature {
  const change = { kind, verdict: 'unrecognised', description } as const;
  return { ...found, laterChanges: [...found.laterChanges, change] };
}

/** Nothing is drawn for a signature that is invalid by its ranges or its later changes. */
async function coveredSince(found: FoundSignature, finder: CoverFinder): Promise<Covering> {
  const isForbidden = found.laterChanges.some(({ verdict }) => verdict === 'forbidden');
  if (found.byteRangeFault || isForbidden) return { places: [], isComplete: true };
  return finder.find(found.redrawn);
}

function reasonsFromCovering(places: Place[]): Reason[] {
  const [first] = places;
  if (!first) return [];
  const { page, x, y, width, height } = first;
  const where =
    `Content is covered on page ${page}, ${x} points from the left and ${y} from the top, ` +
    `over ${width} by ${height} points${places.length > 1 ? ', and elsewhere' : ''}.`;
  return [{ ...reason('content-covered', where), places }];
}

function reasonsFromChanges({ laterChanges }: FoundSignature): Reason[] {
  return (['forbidden', 'unrecognised'] as const).flatMap((verdict) => {
    const change = laterChanges.find((it) => it.verdict === verdict);
    return change ? [reason(`change-${verdict}`, change.description)] : [];
  });
}

function endOf({ byteRanges }: FoundSignature): number {
  return Math.max(...byteRanges.map(({ start, length }) => start + length));
}

/** All of it, /Contents included, lies before the timestamp's own gap. */
export function covers(timestamp: FoundSignature, signature: FoundSignature): boolean {
  return endOf(signature) <= (timestamp.byteRanges[0]?.length ?? 0);
}

function storeOf([first]: FoundSignature[]): Material {
  return first ? materialOf(first.securityStore) : NO_MATERIAL;
}

/** The document security store as the revision that ends there has it. */
function storeAt(file: Buffer, end: number, password: string | undefined): Material {
  try {
    return storeOf(inspectSignatures(file.subarray(0, end), { password }));
  } catch (error) {
    if (error instanceof PdfRejected) return NO_MATERIAL;
    throw error;
  }
}
