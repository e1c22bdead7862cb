import {
  CheckFailed,
  type Findings,
  pemBlocks,
  readCms,
  reportOn,
  standingAlone,
  Tag,
  type Trust,
  unreadable,
  type VerificationSubject,
} from '#pki';
import { decoded, looksLikeCms } from '../encodings.js';
import { judgeCms } from './judge-cms.js';

/** Any content that the CMS encloses is ignored. */
export async function verifyDetached(
  { document, name }: VerificationSubject,
  signature: Buffer,
  trust: Trust,
): Promise<Findings> {
  try {
    const cms = readCms(binaryOf(signature));
    return { signatures: await judgeCms(cms, document, standingAlone(trust), name) };
  } catch (error) {
    return { signatures: [reportOn({ reasons: [unreadable(error)] }, trust.now)] };
  }
}

export function binaryOf(file: Buffer): Buffer {
  if (file[0] === Tag.sequence) return file;
  const blocks = pemBlocks(file.toString('latin1'));
  const [block, ...others] = blocks.filter(({ label }) => /CMS|PKCS ?#?7/.test(label));
  if (others.length > 0) throw new CheckFailed('it has several PEM blocks, where one is expected');
  if (block) return block.content;
  if (looksLikeCms(file)) return decoded(file).bytes;
  throw new CheckFailed('it is neither DER nor PEM with a CMS or PKCS7 block');
}
