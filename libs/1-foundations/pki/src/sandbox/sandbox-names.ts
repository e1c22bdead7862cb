import { der, oid, sequence, Tag } from '../asn1/der.js';

const COMMON_NAME = '2.5.4.3';
const ORGANIZATION = '2.5.4.10';
const UNIT = '2.5.4.11';
/** RFC 5280's ub-common-name, in characters. Strict validators refuse more. */
const MAX_COMMON_NAME = 64;

export function authorityName(installation: string): Buffer {
  return sandboxName(`Quillgate sandbox test CA ${installation}`);
}

export function timestampAuthorityName(): Buffer {
  return sandboxName('Quillgate sandbox timestamp authority');
}

/**
 * Viewers show only the common name. The warning comes first in it, so that a long name cannot push
 * it out.
 */
export function credentialName(name: string): Buffer {
  const oneLine = name.replace(/[\p{Cc}\s]+/gu, ' ').trim();
  const characters = Array.from(
    `Quillgate sandbox: ${oneLine}`.trimEnd().slice(0, 2 * (MAX_COMMON_NAME + 1)),
  );
  if (characters.length > MAX_COMMON_NAME) characters.splice(MAX_COMMON_NAME - 1, Infinity, '…');
  return sandboxName(characters.join(''));
}

function sandboxName(commonName: string): Buffer {
  return sequence(
    attribute(ORGANIZATION, 'Quillgate sandbox'),
    attribute(UNIT, 'For testing only'),
    attribute(COMMON_NAME, commonName),
  );
}

function attribute(type: string, text: string): Buffer {
  return der(Tag.set, sequence(oid(type), der(Tag.utf8String, Buffer.from(text))));
}
