import { certificateIdsOf } from '#pki';
import type { XmlElement } from '#xml';
import { type IndexedService, nameOfId } from '../service-index.js';
import type { Criterion, Period, QualifierRule, Service } from '../service.js';
import { below, certificatesBelow, englishName, shortUri, textsBelow, timeIn } from './elements.js';

const KNOWN_EXTENSIONS = new Set([
  'AdditionalServiceInformation',
  'ExpiredCertsRevocationInfo',
  'Qualifications',
  'TakenOverBy',
]);

type Origin = Pick<Service, 'provider' | 'isOutsideEu'>;

export function readServices(list: XmlElement, isOfEu: boolean): IndexedService[] {
  return below(list, 'TrustServiceProviderList', 'TrustServiceProvider').flatMap((element) => {
    const about = element.one('TSPInformation');
    const provider = englishName(about.one('TSPName'));
    const origin: Origin = isOfEu ? { provider } : { provider, isOutsideEu: true };
    return below(element, 'TSPServices', 'TSPService').map((it) => readService(it, origin));
  });
}

function readService(element: XmlElement, origin: Origin): IndexedService {
  const current = element.one('ServiceInformation');
  const certificates = certificatesBelow(current);
  const history = below(element, 'ServiceHistory', 'ServiceHistoryInstance').map(readPeriod);
  const periods = [readPeriod(current), ...history.sort((a, b) => b.since - a.since)];
  const givesTime = periods.some(({ type }) => type.startsWith('TSA'));
  const ids = givesTime ? certificates.flatMap(certificateIdsOf) : [];
  return {
    names: [...certificates.map(({ subject }) => subject), ...ids.map(nameOfId)],
    service: {
      ...origin,
      certificates: certificates.map(({ raw }) => raw.toString('base64')),
      periods,
    },
  };
}

function readPeriod(element: XmlElement): Period {
  const extensions = below(element, 'ServiceInformationExtensions', 'Extension');
  const isObscure = extensions.some(
    (it) =>
      isTrue(it.attribute('Critical')) &&
      it.children.some(({ name }) => !KNOWN_EXTENSIONS.has(name)),
  );
  return {
    since: timeIn(element.one('StatusStartingTime')).getTime(),
    name: englishName(element.one('ServiceName')),
    type: shortUri(element.one('ServiceTypeIdentifier').text),
    status: shortUri(element.one('ServiceStatus').text),
    uses: extensions
      .flatMap((it) => textsBelow(it, 'AdditionalServiceInformation', 'URI'))
      .map(shortUri),
    rules: extensions
      .flatMap((it) => below(it, 'Qualifications', 'QualificationElement'))
      .map(readRule),
    ...(isObscure && { isObscure }),
  };
}

function readRule(element: XmlElement): QualifierRule {
  const qualifiers = below(element, 'Qualifiers', 'Qualifier');
  return {
    qualifiers: qualifiers.map((it) => shortUri(it.attribute('uri') ?? '')),
    criteria: readCriteria(element.one('CriteriaList')),
  };
}

function readCriteria(list: XmlElement): Criterion {
  const assert = list.attribute('assert');
  const other = (name: string): XmlElement[] => below(list, 'otherCriteriaList', name);
  return {
    assert: assert === 'atLeastOne' || assert === 'none' ? assert : 'all',
    of: [
      ...below(list, 'KeyUsage').map((it) => ({ keyUsage: bitsIn(it) })),
      ...below(list, 'PolicySet').map((it) => ({ policies: oidsIn(it, 'PolicyIdentifier') })),
      ...other('ExtendedKeyUsage').map((it) => ({ purposes: oidsIn(it, 'KeyPurposeId') })),
      ...other('CertSubjectDNAttribute').map((it) => ({
        subjectAttributes: oidsIn(it, 'AttributeOID'),
      })),
      ...below(list, 'CriteriaList').map(readCriteria),
    ],
  };
}

function bitsIn(keyUsage: XmlElement): Record<string, boolean> {
  const bits = below(keyUsage, 'KeyUsageBit');
  return Object.fromEntries(bits.map((it) => [it.attribute('name') ?? '', isTrue(it.text)]));
}

function oidsIn(parent: XmlElement, name: string): string[] {
  return textsBelow(parent, name, 'Identifier').map((text) => text.replace(/^urn:oid:/i, ''));
}

function isTrue(text = ''): boolean {
  return ['true', '1'].includes(text.trim());
}
