import {
  type Cms,
  type Content,
  derInParts,
  DIGEST_ALGORITHMS,
  type DigestAlgorithm,
  Element,
  faultOf,
  hashWith,
  joinCms,
  MAX_SIGNERS,
  missingFrom,
  NoSigner,
  NotQuick,
  oid,
  Oid,
  PastLimit,
  readCms,
  setOf,
  splitCms,
  Tag,
  type TaskContext,
} from '#pki';
import { isFrozen } from './archive/archive-timestamps.js';
import { CadesRejected } from './cades-rejected.js';
import { decoded, isPadding, looksLikeCms } from './encodings.js';

/** If the document is a .p7m that takes a further signer, returns the digest of its content. */
export function digestOfEnclosed(
  content: Content,
  algorithm: DigestAlgorithm,
  { quick }: TaskContext,
): Buffer | undefined {
  if (!looksLikeCms(content.pieces?.pieceAt(0).bytes ?? content.whole())) return undefined;
  const cms = toJoin(content.whole(), quick);
  return cms && digestOfContent(cms, algorithm);
}

export function digestOfContent({ signers }: Cms, algorithm: DigestAlgorithm): Buffer {
  return hashWith(DIGEST_ALGORITHMS[algorithm].oid, signers[0]!.content!);
}

/** Makes a .p7m of the document and a detached signature, which was made as `digestOfEnclosed` said. */
export function envelop(content: Content, signature: Buffer, { quick }: TaskContext): Buffer {
  const file = content.whole();
  const earlier = looksLikeCms(file) && toJoin(file, quick);
  if (earlier) return withSigner(earlier, signature);
  const own = splitCms(signature);
  const enclosed = derInParts(Tag.context0, derInParts(Tag.octetString, [file]));
  const encapsulated = derInParts(Tag.sequence, [oid(Oid.data), ...enclosed]);
  return joinCms({ ...own, head: [...own.head.slice(0, 2), ...encapsulated] });
}

export function takesSigner(cms: Cms): boolean {
  const { signers } = cms;
  return (
    signers[0]!.contentType === Oid.data &&
    signers.length < MAX_SIGNERS &&
    !isFrozen(cms) &&
    hasDigestList(cms)
  );
}

/** Verifying does not need the list, but a further signer's algorithm must be added to it. */
function hasDigestList({ signedData }: Cms): boolean {
  try {
    return signedData.at(1).children.every((it) => it.at(0).oid);
  } catch {
    return false;
  }
}

/** Adds the one signer of `signature`, which signs the same content. */
export function withSigner(earlier: Cms, signature: Buffer): Buffer {
  const own = splitCms(signature);
  const { signedData } = earlier;
  const digests = signedData.at(1).children;
  const digest = Element.parse(own.head[1]!).at(0);
  const isListed = digests.some((it) => it.at(0).oid === digest.at(0).oid);
  const listed = setOf(encodingsOf(isListed ? digests : [...digests, digest]));
  return joinCms({
    ...own,
    head: [signedData.at(0).encoded, listed, signedData.at(2).encoded],
    certificates: united(earlier.certificates, own.certificates),
    revocations: united(earlier.revocations, own.revocations),
    before: encodingsOf(signedData.at(-1).children),
  });
}

/** The CMS, if a signer can be added beside its own. Otherwise it is enclosed like any file. */
function toJoin(file: Buffer, quick: boolean): Cms | undefined {
  if (quick) throw new NotQuick();
  const cms = readEnveloping(file)?.cms;
  return cms && takesSigner(cms) ? cms : undefined;
}

/** Reads a .p7m that is to be written anew. Returns undefined if it has no signer. */
export function readEnveloping(file: Buffer): { cms: Cms; bytes: Buffer } | undefined {
  const { bytes, rest } = decoded(file);
  let cms: Cms;
  try {
    cms = readCms(bytes);
  } catch (error) {
    if (error instanceof NoSigner) return undefined;
    const reason = error instanceof PastLimit ? 'too-complex' : 'damaged';
    throw new CadesRejected(reason, `The signed file cannot be read: ${faultOf(error)}.`);
  }
  if (!cms.signers[0]!.content) {
    throw new CadesRejected(
      'changes-forbidden',
      'The document is a detached signature. Send the file that it signs.',
    );
  }
  if (!isPadding(rest) || !isPadding(bytes.subarray(cms.size))) {
    throw new CadesRejected(
      'changes-forbidden',
      'Data that no one has signed follows the signature in this file.',
    );
  }
  return { cms, bytes: bytes.subarray(0, cms.size) };
}

function encodingsOf(elements: Element[]): Buffer[] {
  return elements.map(({ encoded }) => encoded);
}

function united(earlier: Element[], added: Buffer[]): Buffer[] {
  const present = encodingsOf(earlier);
  return [...present, ...missingFrom(present, added)];
}
