import {
  CheckFailed,
  type Cms,
  type Judgement,
  judgeSigner,
  NO_MATERIAL,
  pemBlocks,
  readCms,
  reportOn,
  type SignatureReport,
  Tag,
  type Trust,
  unreadable,
} from '#pki';

/** Returns an entry for each signer. Any content that the CMS encloses is ignored. */
export async function verifyDetached(
  document: Buffer,
  signature: Buffer,
  trust: Trust,
): Promise<SignatureReport[]> {
  const failed = (error: unknown): Judgement => ({ reasons: [unreadable(error)] });
  let cms: Cms;
  try {
    cms = readCms(signature[0] === Tag.sequence ? signature : fromPem(signature));
  } catch (error) {
    return [reportOn(failed(error), trust.now)];
  }
  const { signers, material } = cms;
  const setting = { trust, material: NO_MATERIAL, covering: [], archived: NO_MATERIAL };
  const reports: SignatureReport[] = [];
  for (const info of signers) {
    const judgement = await judgeSigner({ info, material }, document, setting).catch(failed);
    reports.push(reportOn(judgement, trust.now));
  }
  return reports;
}

function fromPem(file: Buffer): Buffer {
  const blocks = pemBlocks(file.toString('latin1'));
  const [block, ...others] = blocks.filter(({ label }) => /CMS|PKCS ?#?7/.test(label));
  if (!block) throw new CheckFailed('it is neither DER nor PEM with a CMS or PKCS7 block');
  if (others.length > 0) throw new CheckFailed('it has several PEM blocks, where one is expected');
  return block.content;
}
