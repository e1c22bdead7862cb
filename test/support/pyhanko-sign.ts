import { realpathSync } from 'node:fs';
import { runOnFiles, type TestIdentity } from './openssl-pki.js';

const PREFIX = new URL('../../node_modules/.cache/validators', import.meta.url);
const SCRIPT = `
import io, sys
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign import fields, signers, timestamps

file = open("in.pdf", "rb")
stamper = timestamps.HTTPTimeStamper(sys.argv[1])
for name, pades in ("First", False), ("Second", True):
    signer = signers.SimpleSigner.load("key", "certificate", ["chain"], prefer_pss=pades)
    subfilter = fields.SigSeedSubFilter.PADES if pades else None
    details = signers.PdfSignatureMetadata(field_name=name, subfilter=subfilter, md_algorithm="sha256")
    writer = IncrementalPdfFileWriter(file)
    file = signers.sign_pdf(writer, details, signer, timestamper=stamper if pades else None)
file = signers.PdfTimeStamper(stamper).timestamp_pdf(IncrementalPdfFileWriter(file), "sha256")
sys.stdout.buffer.write(file.getvalue())
`;

/** Adds `adbe.pkcs7.detached`, then PAdES level T with RSA-PSS, then a document timestamp. */
export function pyhankoSign(file: Buffer, signer: TestIdentity, timestampUrl: string) {
  return runOnFiles(`${realpathSync(PREFIX)}/bin/python`, ['-I', '-c', SCRIPT, timestampUrl], {
    'in.pdf': file,
    key: signer.privateKeyPem,
    certificate: signer.certificatePem,
    chain: signer.chainPem,
  });
}
