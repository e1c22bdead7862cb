export { CheckFailed, faultOf } from './asn1/check-failed.js';
export { der, derInParts, oid, sequence, setOf, Tag } from './asn1/der.js';
export { Element } from './asn1/element.js';
export { Oid } from './asn1/oids.js';
export { hashWith, withKnownSha256, publicKeyOf } from './certificates/algorithms.js';
export {
  describeCertificate,
  subjectLine,
  validityOf,
} from './certificates/describe-certificate.js';
export { issuerAndSerialOf } from './certificates/issuer-and-serial.js';
export { hasPurpose, isIssuedBy, isValidAt } from './certificates/certificate-checks.js';
export { certificateIdsOf } from './cms/signer-info.js';
export { certificateFields } from './certificates/certificate-fields.js';
export { parseCertificate, remembered } from './certificates/parsed-once.js';
export { checkCmsClaims, claimAttributes } from './cms/claim-attributes.js';
export { cmsBuilderOf, createCmsBuilder, type PreparedCms } from './cms/cms-builder.js';
export { type CmsParts, digestAlgorithmOf, joinCms, splitCms } from './cms/cms-parts.js';
export { enclosedData } from './cms/enclosed-data.js';
export { extendCms } from './cms/extend-cms.js';
export { attribute } from './cms/signed-attributes.js';
export { readSignerInfo, type SignerInfo } from './cms/signer-info.js';
export { createCsr } from './csr/create-csr.js';
export { parseSubject, type Subject, SubjectInvalid } from './csr/subject.js';
export type * from './format/bundling.js';
export type * from './format/document-access.js';
export type * from './format/file-extension.js';
export { NotQuick } from './format/not-quick.js';
export { OptionRefused } from './format/option-refused.js';
export type * from './format/packaging.js';
export type * from './format/signature-format.js';
export * from './format/signed-claims.js';
export { asPem, certificatesIn, holdsCertificates } from './import/certificate-files.js';
export { CredentialInvalid } from './import/credential-invalid.js';
export { importPem } from './import/import-pem.js';
export { importPkcs12 } from './import/import-pkcs12.js';
export { type PemBlock, pemBlocks } from './import/pem-blocks.js';
export { checkSigningChain } from './import/signing-chain.js';
export { checkSignatureValue } from './keys/check-signature-value.js';
export { plainEcdsa } from './keys/curves.js';
export {
  algorithmOf,
  DIGEST_ALGORITHMS,
  DIGEST_NAMES,
  type DigestAlgorithm,
} from './keys/digest-algorithms.js';
export { generateKeys, KEY_TYPES, type KeyType } from './keys/generate-keys.js';
export type { KeyMaterial } from './keys/key-material.js';
export { pssParameters } from './keys/pss.js';
export * from './keys/signing-algorithms.js';
export { digestInfo } from './keys/rsa.js';
export { isQuickKey, signWithKey } from './keys/sign-with-key.js';
export { type SignatureScheme, verifyValue } from './keys/verify-value.js';
export * from './long-term/index.js';
export type { Outsider } from './revocation/ocsp.js';
export { needsNoCheck } from './revocation/revocation-sources.js';
export {
  createSandboxAuthority,
  issueSandboxCredential,
  issueSandboxTimestampAuthority,
  type SandboxAuthority,
} from './sandbox/sandbox-authority.js';
export { sandboxCrlFor } from './sandbox/sandbox-crl.js';
export { answerTimestampRequest } from './sandbox/sandbox-timestamps.js';
export type { CmsBuilder, SignFunction, ToBeSigned } from './signing.js';
export * from './timestamps/index.js';
export * from './verify/index.js';
