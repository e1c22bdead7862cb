import { X509Certificate } from 'node:crypto';
import { runOnFiles, type TestIdentity } from './openssl-pki.js';

type Signer = Pick<TestIdentity, 'privateKeyPem' | 'certificatePem'>;

/** URIs are given by their ends. The default is a granted CA/QC for signatures and seals. */
export interface TestPeriod {
  name?: string;
  type?: string;
  status?: string;
  since?: Date | string;
  uses?: string[];
  /** `criteria` is the XML in a CriteriaList. The default is met by every signing certificate. */
  rules?: { qualifiers: string[]; assert?: string; criteria?: string }[];
  /** The content of one more critical extension. */
  extension?: string;
}

export interface TestService extends TestPeriod {
  certificatePem: string;
  history?: TestPeriod[];
}

export interface TestList {
  /** The default is `EU` for a list of lists, and `LU` for any other. */
  territory?: string;
  /** The end of its TSLType, if it is not of the EU. */
  type?: string;
  version?: number;
  sequence?: number;
  /** In 30 days by default. Null closes the list. */
  nextUpdate?: Date | null;
  services?: TestService[];
  /** They make it a list of lists. The one with its own territory names its own signers. */
  pointers?: { territory: string; url: string; signers: Pick<Signer, 'certificatePem'>[] }[];
  /** URLs that end in `.xml`, the newest first. */
  pivots?: string[];
  notice?: string;
}

const ETSI = 'http://uri.etsi.org/TrstSvc';
const INFO = `${ETSI}/TrustedList/SvcInfoExt`;
const DSIG = 'http://www.w3.org/2000/09/xmldsig#';
const EXCLUSIVE = 'http://www.w3.org/2001/10/xml-exc-c14n#';
const NAMESPACES =
  'xmlns="http://uri.etsi.org/02231/v2#" xmlns:x="http://uri.etsi.org/02231/v2/additionaltypes#" ' +
  `xmlns:q="${ETSI}/SvcInfoExt/eSigDir-1999-93-EC-TrustedList/#" ` +
  'xmlns:xades="http://uri.etsi.org/01903/v1.3.2#"';
const FOR_SIGNING =
  '<q:KeyUsage><q:KeyUsageBit name="nonRepudiation">true</q:KeyUsageBit></q:KeyUsage>';

const tag = (name: string, ...content: (string | number)[]) =>
  `<${name}>${content.join('')}</${name}>`;
const named = (name: string, text: string) => tag(name, `<Name xml:lang="en">${text}</Name>`);
const uri = (text: string) => `<URI xml:lang="en">${text.replaceAll('&', '&amp;')}</URI>`;
const critical = (content: string) => `<Extension Critical="true">${content}</Extension>`;
const identity = (pem: string) =>
  tag(
    'ServiceDigitalIdentity',
    tag('DigitalId', tag('X509Certificate', pem.replace(/-----.*/g, ''))),
  );

/** As `QGW_TRUSTED_LISTS` names a signer. */
export function signerHash({ certificatePem }: Pick<Signer, 'certificatePem'>) {
  return new X509Certificate(certificatePem).fingerprint256.replaceAll(':', '').toLowerCase();
}

/** Signs with xmlsec1. `covering` is the reference's URI: `#scheme` leaves the services out. */
export function signedList(
  list: TestList,
  signer: Signer,
  { covering = '', hash = 'sha256' } = {},
) {
  const isEc = new X509Certificate(signer.certificatePem).publicKey.asymmetricKeyType === 'ec';
  const digest = hash === 'sha1' ? `${DSIG}sha1` : `http://www.w3.org/2001/04/xmlenc#${hash}`;
  const signature = `<Signature xmlns="${DSIG}"><SignedInfo>
    <CanonicalizationMethod Algorithm="${EXCLUSIVE}"/>
    <SignatureMethod Algorithm="http://www.w3.org/2001/04/xmldsig-more#${isEc ? 'ecdsa' : 'rsa'}-sha256"/>
    <Reference URI="${covering}"><Transforms>
      <Transform Algorithm="${DSIG}enveloped-signature"/><Transform Algorithm="${EXCLUSIVE}"/>
    </Transforms><DigestMethod Algorithm="${digest}"/><DigestValue/></Reference>
    </SignedInfo><SignatureValue/><KeyInfo><X509Data/></KeyInfo></Signature>`;
  const template = `<?xml version="1.0" encoding="UTF-8"?>
<TrustServiceStatusList ${NAMESPACES} TSLTag="http://uri.etsi.org/19612/TSLTag">
${schemeOf(list)}${providersOf(list)}${signature}</TrustServiceStatusList>`;
  const args = '--sign --privkey-pem key,leaf --id-attr:Id SchemeInformation --output out template';
  const files = { template, key: signer.privateKeyPem, leaf: signer.certificatePem };
  return runOnFiles('xmlsec1', args.split(' '), files);
}

function schemeOf(list: TestList) {
  const { pointers, pivots = [], notice = 'https://journal.example/notice' } = list;
  const { territory = pointers ? 'EU' : 'LU', version = 6, sequence = 1 } = list;
  const { nextUpdate = new Date(Date.now() + 30 * 86_400_000) } = list;
  const type = (isListOfLists: boolean) =>
    tag('TSLType', `${ETSI}/TrustedList/TSLType/EU${isListOfLists ? 'listofthelists' : 'generic'}`);
  const others = (pointers ?? []).map((pointer) =>
    tag(
      'OtherTSLPointer',
      tag('ServiceDigitalIdentities', ...pointer.signers.map((it) => identity(it.certificatePem))),
      tag('TSLLocation', pointer.url),
      tag(
        'AdditionalInformation',
        tag('OtherInformation', type(pointer.territory === territory)),
        tag('OtherInformation', tag('SchemeTerritory', pointer.territory)),
        tag('OtherInformation', tag('x:MimeType', 'application/vnd.etsi.tsl+xml')),
      ),
    ),
  );
  return `<SchemeInformation Id="scheme">${[
    tag('TSLVersionIdentifier', version),
    tag('TSLSequenceNumber', sequence),
    list.type ? tag('TSLType', `${ETSI}/TrustedList/TSLType/${list.type}`) : type(!!pointers),
    tag('SchemeInformationURI', ...[...pivots, notice].map(uri)),
    tag('SchemeTerritory', territory),
    tag('PointersToOtherTSL', ...others),
    tag('ListIssueDateTime', new Date().toISOString()),
    tag('NextUpdate', nextUpdate ? tag('dateTime', nextUpdate.toISOString()) : ''),
  ].join('\n')}</SchemeInformation>`;
}

function providersOf({ services = [] }: TestList) {
  const entries = services.map(({ certificatePem, history = [], ...current }) =>
    tag(
      'TSPService',
      tag('ServiceInformation', periodOf(current, identity(certificatePem))),
      tag('ServiceHistory', ...history.map((it) => tag('ServiceHistoryInstance', periodOf(it)))),
    ),
  );
  const about = tag('TSPInformation', named('TSPName', 'Test Provider'));
  const provider = tag('TrustServiceProvider', about, tag('TSPServices', entries.join('\n')));
  return services.length > 0 ? tag('TrustServiceProviderList', provider) : '';
}

function periodOf(period: TestPeriod, digitalIdentity = '') {
  const { name = 'Test Service', type = 'CA/QC', status = 'granted', rules = [] } = period;
  const { since = '2016-06-30T22:00:00Z', uses = ['ForeSignatures', 'ForeSeals'] } = period;
  const elements = rules.map(({ qualifiers, assert = 'all', criteria = FOR_SIGNING }) =>
    tag(
      'q:QualificationElement',
      tag('q:Qualifiers', ...qualifiers.map((it) => `<q:Qualifier uri="${INFO}/${it}"/>`)),
      `<q:CriteriaList assert="${assert}">${criteria}</q:CriteriaList>`,
    ),
  );
  return [
    tag('ServiceTypeIdentifier', `${ETSI}/Svctype/${type}`),
    named('ServiceName', name),
    digitalIdentity,
    tag('ServiceStatus', `${ETSI}/TrustedList/Svcstatus/${status}`),
    tag('StatusStartingTime', new Date(since).toISOString()),
    tag(
      'ServiceInformationExtensions',
      ...uses.map((use) => critical(tag('AdditionalServiceInformation', uri(`${INFO}/${use}`)))),
      rules.length > 0 ? critical(tag('q:Qualifications', ...elements)) : '',
      period.extension ? critical(period.extension) : '',
    ),
  ].join('');
}

/** The `extensions` of an identity whose certificate has these QC statements. */
export function qcStatements(...names: ('qualified' | 'qscd' | 'esign' | 'eseal' | 'web')[]) {
  const sequence = (...hex: string[]) =>
    `30${(hex.join('').length / 2).toString(16).padStart(2, '0')}${hex.join('')}`;
  const statement = (number: number, ...info: string[]) =>
    sequence(`060604008e46010${number}`, ...info);
  const types = (['esign', 'eseal', 'web'] as const).flatMap((name, index) =>
    names.includes(name) ? [`060704008e4601060${index + 1}`] : [],
  );
  return `1.3.6.1.5.5.7.1.3=DER:${sequence(
    names.includes('qualified') ? statement(1) : '',
    names.includes('qscd') ? statement(4) : '',
    types.length > 0 ? statement(6, sequence(...types)) : '',
  )}`;
}
