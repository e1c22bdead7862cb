import type { Signature } from '#api-types';
import { STATES, stateOf } from './signature-state.js';

export const DONE: Record<Signature['kind'], string> = {
  signature: STATES.DONE,
  extension: 'Extended',
};

export const FORMATS: Record<Signature['format'], string> = {
  pades: 'PAdES',
  cades: 'CAdES',
  xades: 'XAdES',
  asice: 'ASiC-E',
  asics: 'ASiC-S',
  jades: 'JAdES',
  raw: 'Raw',
};

export const PACKAGINGS = {
  enveloped: 'Enveloped: inside the XML',
  enveloping: 'Enveloping: around the file',
  detached: 'Detached: beside the file',
};

export const SIGNATURE_FORMATS = { xades: FORMATS.xades, cades: FORMATS.cades };
export const SERIALIZATIONS = { json: 'JSON', compact: 'Compact: level B only' };

export const PROFILES = { facturae: 'Facturae', fatturapa: 'FatturaPA', ubl: 'UBL' };

/** What follows the document's name in the name of the result. */
export const EXTENSIONS: Record<Signature['format'], string> = {
  pades: '',
  cades: '.p7s',
  xades: '.xml',
  asice: '.asice',
  asics: '.asics',
  jades: '.jades.json',
  raw: '.sig',
};

export const LEVELS: Record<Signature['level'], string> = {
  B: 'B: the signature alone',
  T: 'T: with a timestamp',
  LT: 'LT: with validation data',
  LTA: 'LTA: for archiving',
};

export const LANES: Record<Signature['priority'], string> = {
  interactive: 'Interactive',
  bulk: 'Bulk',
};

export const CERTIFICATIONS = {
  'no-changes': 'No changes allowed',
  'form-filling': 'Form filling allowed',
  annotations: 'Forms and comments allowed',
};

export function stateLabelOf(signature: Signature): string {
  return signature.status === 'DONE' ? DONE[signature.kind] : STATES[stateOf(signature)];
}

export function titleOf({ id, document }: Signature): string {
  return document.name ?? document.reference ?? id;
}

export const DIGESTS = { 'SHA-256': 'SHA-256', 'SHA-384': 'SHA-384', 'SHA-512': 'SHA-512' };

export const SCHEMES = { pkcs1: 'PKCS#1 v1.5', pss: 'PSS' };

export const COMMITMENTS = {
  proofOfOrigin: 'Proof of origin',
  proofOfReceipt: 'Proof of receipt',
  proofOfDelivery: 'Proof of delivery',
  proofOfSender: 'Proof of sender',
  proofOfApproval: 'Proof of approval',
  proofOfCreation: 'Proof of creation',
};
