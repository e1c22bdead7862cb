import type { X509Certificate } from 'node:crypto';
import { subjectLine, validityOf } from '#pki';
import {
  malformed,
  SignatureFault,
  withXml,
  type XmlDocument,
  type XmlElement,
  XmlRejected,
} from '#xml';
import { indexServices } from '../service-index.js';
import {
  type ListPointer,
  ListRefused,
  type ListSigner,
  type TrustedList,
} from '../trusted-list.js';
import { below, certificatesBelow, textsBelow, timeIn, TSL } from './elements.js';
import { signerOf } from './list-signature.js';
import { readServices } from './read-services.js';

const VERSIONS = ['5', '6'];
const LIST_OF_LISTS = /listofthelists\/?$/i;
/** ETSI TS 119 612, 5.3.3, keeps this type for the states that eIDAS applies in. */
const OF_MEMBER_STATE = /\/TSLType\/EUgeneric\/?$/;
const XML_LIST = 'application/vnd.etsi.tsl+xml';

/**
 * Reads a list, and checks that its signature is intact and covers all of it. Whose signature that
 * may be is for `checkList`. Throws `ListRefused`. A large list takes seconds, so use a thread.
 */
export async function readTrustedList(file: Buffer): Promise<TrustedList> {
  try {
    return await withXml(file, readDocument);
  } catch (error) {
    if (error instanceof XmlRejected) throw new ListRefused('unreadable', error.message);
    if (!(error instanceof SignatureFault)) throw error;
    throw new ListRefused('unreadable', `The list cannot be read: ${error.message}.`);
  }
}

function readDocument(document: XmlDocument): TrustedList {
  const { root } = document;
  if (!root.is(TSL, 'TrustServiceStatusList')) throw malformed('it is another kind of XML');
  const signer = describeSigner(signerOf(document));
  const scheme = root.one('SchemeInformation');
  const field = (name: string): string => scheme.one(name).text.trim();
  if (!VERSIONS.includes(field('TSLVersionIdentifier'))) {
    throw malformed(`its version is not ${VERSIONS.join(' or ')}`);
  }
  const [sequence, territory] = [field('TSLSequenceNumber'), field('SchemeTerritory')];
  if (!/^\d{1,9}$/.test(sequence)) throw malformed('its sequence number is not a number');
  if (!/^[\w-]{1,32}$/.test(territory)) throw malformed('its territory is not a code');
  const nextUpdate = scheme.one('NextUpdate').optional('dateTime');
  const isListOfLists = LIST_OF_LISTS.test(field('TSLType'));
  const services = readServices(root, OF_MEMBER_STATE.test(field('TSLType')));
  return {
    territory,
    isListOfLists,
    sequence: Number(sequence),
    issuedAt: timeIn(scheme.one('ListIssueDateTime')).toISOString(),
    nextUpdate: nextUpdate ? timeIn(nextUpdate).toISOString() : null,
    signer,
    ...(isListOfLists
      ? readLinks(scheme, territory)
      : { ownSigners: [], pointers: [], pivots: [], notice: null }),
    serviceCount: services.length,
    services: indexServices(services),
  };
}

function readLinks(
  scheme: XmlElement,
  ownTerritory: string,
): Pick<TrustedList, 'ownSigners' | 'pointers' | 'pivots' | 'notice'> {
  const ownSigners: ListSigner[] = [];
  const pointers = new Map<string, ListPointer>();
  for (const pointer of below(scheme, 'PointersToOtherTSL', 'OtherTSLPointer')) {
    const about = (name: string): string | undefined =>
      textsBelow(pointer, 'AdditionalInformation', 'OtherInformation', name)[0];
    const territory = about('SchemeTerritory');
    // Many countries also publish their list as a PDF.
    if (!territory || (about('MimeType') ?? XML_LIST) !== XML_LIST) continue;
    const signers = certificatesBelow(pointer, 'ServiceDigitalIdentities').map(describeSigner);
    if (territory === ownTerritory) ownSigners.push(...signers);
    else if (!LIST_OF_LISTS.test(about('TSLType') ?? '') && !pointers.has(territory)) {
      const url = pointer.one('TSLLocation').text.trim();
      pointers.set(territory, { territory, url, signers: signers.map(({ sha256 }) => sha256) });
    }
  }
  const uris = [...new Set(textsBelow(scheme, 'SchemeInformationURI', 'URI'))];
  const isPivot = (uri: string): boolean => uri.endsWith('.xml');
  return {
    ownSigners,
    pointers: [...pointers.values()],
    pivots: uris.filter(isPivot),
    notice: uris.find((uri) => !isPivot(uri)) ?? null,
  };
}

function describeSigner(certificate: X509Certificate): ListSigner {
  return {
    sha256: certificate.fingerprint256.replaceAll(':', '').toLowerCase(),
    subject: subjectLine(certificate),
    notAfter: validityOf(certificate).notAfter.toISOString(),
  };
}
