import {
  type Content,
  type DigestAlgorithm,
  type ExtendingFile,
  joinCms,
  NotQuick,
  sequence,
  type SignatureEntry,
  splitCms,
  type TaskContext,
} from '#pki';
import { digestOfContent, readEnveloping } from '../envelope.js';
import { binaryOf } from '../verify/verify-detached.js';
import { extendCadesSigners } from './extend-signers.js';

/** The place of the content in `CmsParts.head`. */
const CONTENT = 2;

/** The result is binary, also for a file in base64 or PEM. */
export async function extendCadesFile(extending: ExtendingFile): Promise<Buffer> {
  const { document, signature } = extending;
  const digestOf = (algorithm: DigestAlgorithm): Promise<Buffer> =>
    signature ? document.digestWith(algorithm) : document.run(enclosedDigest, algorithm);
  const basic = signature ? binaryOf(signature) : await document.run(withoutContent, undefined);
  const cms = await extendCadesSigners(basic, { ...extending, digestOf }, document);
  return signature ? cms : document.run(withContent, cms);
}

/** The signers of the outermost envelope. Those inside it are its content, and cannot change. */
export function outermostSigners(entries: SignatureEntry[]): SignatureEntry[] {
  const signers = entries.filter(({ kind }) => kind === 'signature');
  const contentOf = (entry?: SignatureEntry): string | undefined => entry?.signedData[0]?.sha256;
  const outer = contentOf(signers.at(-1));
  // A signer that cannot be read signs nothing, and may stand anywhere.
  const first = signers.find((entry) => contentOf(entry) === outer);
  return first ? entries.slice(entries.indexOf(first)) : [];
}

export function withoutContent(content: Content, _: undefined, { quick }: TaskContext): Buffer {
  const { bytes, cms } = opened(content, quick);
  const parts = splitCms(bytes);
  const type = cms.signedData.at(CONTENT).at(0).encoded;
  return joinCms({ ...parts, head: parts.head.with(CONTENT, sequence(type)) });
}

export function withContent(content: Content, raised: Buffer, { quick }: TaskContext): Buffer {
  const enclosed = opened(content, quick).cms.signedData.at(CONTENT).encoded;
  const parts = splitCms(raised);
  return joinCms({ ...parts, head: parts.head.with(CONTENT, enclosed) });
}

export function enclosedDigest(
  content: Content,
  algorithm: DigestAlgorithm,
  { quick }: TaskContext,
): Buffer {
  return digestOfContent(opened(content, quick).cms, algorithm);
}

function opened(content: Content, quick: boolean): NonNullable<ReturnType<typeof readEnveloping>> {
  if (quick) throw new NotQuick();
  return readEnveloping(content.whole())!;
}
