import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { verifyDocument } from '#formats';
import { requestTimestamp } from '#pki';
import { canonicalize, subtreeOf, withXml } from '#xml';
import { formatCorpus } from '../support/format-corpus.js';
import { derOf } from '../support/openssl-cms.js';
import { createTestIdentity, type TestIdentity } from '../support/openssl-pki.js';
import { opensslTimestampReply, TIMESTAMPING } from '../support/openssl-tsa.js';
import { xmlsecSign } from '../support/xml-validators.js';

const DSIG = 'http://www.w3.org/2000/09/xmldsig#';
const FILTER2 = 'http://www.w3.org/2002/06/xmldsig-filter2';
const INCLUSIVE = 'http://www.w3.org/TR/2001/REC-xml-c14n-20010315';
const EXCLUSIVE = 'http://www.w3.org/2001/10/xml-exc-c14n#';
const C14N11 = 'http://www.w3.org/2006/12/xml-c14n11';
const SHA256 = '<ds:DigestMethod Algorithm="http://www.w3.org/2001/04/xmlenc#sha256"/>';

let signer: TestIdentity;
beforeAll(async () => void (signer = await createTestIdentity({ keyType: 'ec' })));

const transform = (algorithm: string, content = '') =>
  `<ds:Transform Algorithm="${algorithm}">${content}</ds:Transform>`;
const xpath = (test: string) =>
  transform('http://www.w3.org/TR/1999/REC-xpath-19991116', `<ds:XPath>${test}</ds:XPath>`);
const filter = (...steps: [string, string][]) =>
  transform(
    FILTER2,
    steps
      .map(([name, path]) => `<XPath xmlns="${FILTER2}" Filter="${name}">${path}</XPath>`)
      .join(''),
  );
const ENVELOPED = transform(`${DSIG}enveloped-signature`);
const reference = (uri: string, transforms = '') =>
  `<ds:Reference URI="${uri}">${transforms && `<ds:Transforms>${transforms}</ds:Transforms>`}${SHA256}<ds:DigestValue/></ds:Reference>`;

function signature(references: string, { objects = '', method = EXCLUSIVE } = {}) {
  return `<ds:Signature xmlns:ds="${DSIG}"><ds:SignedInfo><!--i--><ds:CanonicalizationMethod Algorithm="${method}"/>
    <ds:SignatureMethod Algorithm="http://www.w3.org/2001/04/xmldsig-more#ecdsa-sha256"/>${references}</ds:SignedInfo>
    <ds:SignatureValue/><ds:KeyInfo><ds:X509Data/></ds:KeyInfo>${objects}</ds:Signature>`;
}
const PART =
  '<part Id="p" x:a="1&#10;"><!--c--><sum>100</sum><x:b xmlns:y="urn:y"/>&#13;<![CDATA[<]]></part>';
const around = (markup: string, attributes = '') =>
  `<root xmlns:x="urn:x" xmlns:u="urn:unused"${attributes}>${PART}${markup}</root>`;
const signed = async (template: string, beside = {}) =>
  String(await xmlsecSign(template, signer, beside));

const verify = (document: string | Buffer, detached?: string) =>
  verifyDocument(
    {
      document: Buffer.from(document),
      signature: detached === undefined ? undefined : Buffer.from(detached),
    },
    { trustedRoots: [derOf(signer.rootPem)], now: new Date(), includeContent: true },
  );
const codesOf = async (...subject: Parameters<typeof verify>) =>
  (await verify(...subject)).signatures.flatMap(({ reasons }) => reasons.map(({ code }) => code));

describe('what xmlsec1 signs', () => {
  const methods = [
    INCLUSIVE,
    `${INCLUSIVE}#WithComments`,
    C14N11,
    `${C14N11}#WithComments`,
    EXCLUSIVE,
    `${EXCLUSIVE}WithComments`,
  ];
  it.each(methods)('is intact with %s', async (method) => {
    const references =
      reference("#xpointer(id('p'))", transform(method)) +
      reference('#xpointer(/)', ENVELOPED + transform(method));
    const file = await signed(
      `<?p?>${around(signature(references, { method }), ' xml:lang="de" xml:base="a/" xml:id="r"')}<!--e-->`,
    );
    expect(await codesOf(file)).toEqual([]);
    expect(await codesOf(file.replace('<!--c-->', '<!--d-->'))).toEqual(
      method.endsWith('Comments') ? ['content-changed'] : [],
    );
  });

  it.each([
    [
      'a prefix list',
      '#p',
      transform(EXCLUSIVE, `<InclusiveNamespaces xmlns="${EXCLUSIVE}" PrefixList="u #default"/>`),
      [],
    ],
    [
      'here()',
      '',
      xpath(
        'count(ancestor-or-self::* | here()/ancestor::ds:Signature) > count(ancestor-or-self::*)',
      ),
      [],
    ],
    ['a test of namespaces', '#p', xpath("name() != 'u'"), []],
    ['a test that drops a parent', '#p', xpath('not(self::sum)'), ['content-unsigned']],
    ['a test that drops an attribute', '#p', xpath("name() != 'x:a'"), ['content-unsigned']],
    ['id()', '', filter(['intersect', "id('p')"]), []],
    [
      'three filters',
      '',
      filter(['intersect', '//part'], ['subtract', '//part/*'], ['union', '//sum']),
      ['content-unsigned'],
    ],
    [
      'a filter after canonicalization',
      '#p',
      transform(INCLUSIVE) + filter(['subtract', '//x:b']),
      ['content-unsigned'],
    ],
  ])('is intact with %s, and says what that leaves out', async (_, uri, transforms, codes) => {
    const file = await signed(around(signature(reference(uri, transforms))));
    expect(await codesOf(file)).toEqual(codes);
    expect(await codesOf(file.replace('>100<', '>900<'))).toContain('content-changed');
  });

  it('is checked through its manifest', async () => {
    const objects = `<ds:Object><ds:Manifest Id="m">${reference('#p').replace('<ds:DigestValue/>', '<ds:DigestValue>DIGEST</ds:DigestValue>')}</ds:Manifest></ds:Object>`;
    const direct = await verify(await signed(around(signature(reference('#p')))));
    const digest = createHash('sha256').update(direct.contents![0]!.content).digest('base64');
    const file = await signed(
      around(signature(reference('#m'), { objects: objects.replace('DIGEST', digest) })),
    );
    expect(await verify(file)).toMatchObject({ verdict: 'VALID', contents: direct.contents });
    expect(await verify(file.replace('>100<', '>900<'))).toMatchObject({
      verdict: 'INVALID',
      contents: [],
    });
  });

  it('is checked as a detached signature, against the given document alone', async () => {
    const detached = await signed(signature(reference('data.xml', transform(EXCLUSIVE))), {
      'data.xml': '<a  b="1"/>',
    });
    expect(await codesOf("<a b='1'></a>", detached)).toEqual([]);
    expect(await codesOf('<a b="2"/>', detached)).toEqual(['content-changed']);
    expect(await codesOf(detached)).toEqual(['content-missing']);
    expect(await codesOf('other', await signed(around(signature(reference('#p')))))).toEqual([
      'content-unsigned',
    ]);
  });

  it.each(['v1.1.1', 'v1.2.2', 'v1.3.2'])(
    'is bound to its certificate in XAdES %s',
    async (version) => {
      const naming = (certificate: Buffer) => {
        const digest = `${SHA256}<ds:DigestValue>${createHash('sha256').update(certificate).digest('base64')}</ds:DigestValue>`;
        return `<ds:Object><QualifyingProperties xmlns="http://uri.etsi.org/01903/${version}#"><SignedProperties Id="s">
        <SignedSignatureProperties><SigningTime>2020-01-02T03:04:05+01:00</SigningTime><SigningCertificate><Cert>
        <CertDigest>${version === 'v1.1.1' ? digest.replaceAll('ds:', '') : digest}</CertDigest></Cert></SigningCertificate>
        </SignedSignatureProperties></SignedProperties></QualifyingProperties></ds:Object>`;
      };
      const made = (pem: string, references = reference('#p') + reference('#s')) =>
        signed(around(signature(references, { objects: naming(derOf(pem)) })));
      expect((await verify(await made(signer.certificatePem))).signatures).toMatchObject([
        { verdict: 'VALID', level: 'B', claimedTime: '2020-01-02T02:04:05.000Z' },
      ]);
      expect(await codesOf(await made(signer.rootPem))).toEqual(['certificate-substituted']);
      expect(await codesOf(await made(signer.certificatePem, reference('#p')))).toEqual([
        'signature-malformed',
      ]);
    },
  );
});

describe.each(['v1.1.1', 'v1.2.2', 'v1.3.2'])('a timestamp of XAdES %s', (version) => {
  let authority: TestIdentity;
  beforeAll(async () => {
    authority = await createTestIdentity({ keyType: 'ec', extensions: TIMESTAMPING });
  });
  const ofData = transform(EXCLUSIVE);
  const formsOf = (file: string, ids: string[]) =>
    withXml(Buffer.from(file), (document) =>
      ids.map((id) =>
        canonicalize(subtreeOf(document.byId(id)!), { mode: 'exclusive', withComments: false }),
      ),
    );
  /** Over the elements with these ids. It lists those of `listed`, where "r…" is a reference. */
  async function stamp(name: string, file: string, ids: string[], listed = ids) {
    const digest = createHash('sha256')
      .update(Buffer.concat(await formsOf(file, ids)))
      .digest();
    const { token } = await requestTimestamp(digest, (it) => opensslTimestampReply(authority, it));
    const list = listed.map((id) =>
      version === 'v1.1.1'
        ? `<HashDataInfo uri="#${id}"><Transforms>${ofData}</Transforms></HashDataInfo>`
        : `<Include URI="#${id}"${id.startsWith('r') ? ' referencedData="true"' : ''}/>`,
    );
    const method =
      version === 'v1.1.1' ? '' : `<ds:CanonicalizationMethod Algorithm="${EXCLUSIVE}"/>`;
    return `<${name} Id="${name}">${list.join('')}${method}<EncapsulatedTimeStamp>${token.toString('base64')}</EncapsulatedTimeStamp></${name}>`;
  }
  function made(onContent = '') {
    const objects = `<ds:Object><QualifyingProperties xmlns="http://uri.etsi.org/01903/${version}#">
      <SignedProperties Id="s"><SignedDataObjectProperties>${onContent}</SignedDataObjectProperties></SignedProperties>
      <UnsignedProperties><UnsignedSignatureProperties> </UnsignedSignatureProperties></UnsignedProperties>
      </QualifyingProperties></ds:Object>`;
    const references = ['p', 's'].map((id) =>
      reference(`#${id}`, ofData).replace(' ', ` Id="r${id}" `),
    );
    const template = signature(references.join(''), { objects })
      .replace('<ds:SignedInfo', '$& Id="i"')
      .replace('<ds:SignatureValue', '$& Id="v"')
      .replace('<ds:KeyInfo', '$& Id="k"');
    return signed(around(template));
  }
  const adding = (file: string, property: string) =>
    file.replace('</UnsignedSignatureProperties>', `${property}$&`);

  it('counts only over the value, and as an archive only over everything', async () => {
    const basic = await made();
    const wrong = adding(basic, await stamp('SignatureTimeStamp', basic, ['p']));
    expect(await codesOf(wrong)).toEqual(['timestamp-broken']);
    const file = adding(basic, await stamp('SignatureTimeStamp', basic, ['v']));
    expect((await verify(file)).signatures).toMatchObject([
      { reasons: [], level: 'T', provenTime: expect.any(String) },
    ]);
    const rest = ['i', 'v', 'k', 'SignatureTimeStamp'];
    const whole = await stamp('ArchiveTimeStamp', file, ['p', 's', ...rest], ['rp', 'rs', ...rest]);
    expect(await codesOf(adding(file, whole))).toEqual([]);
    const partial = await stamp('ArchiveTimeStamp', file, ['s', ...rest], ['rs', ...rest]);
    expect(await codesOf(adding(file, partial))).toEqual(['timestamp-broken']);
  });

  it.each(['AllDataObjectsTimeStamp', 'IndividualDataObjectsTimeStamp'])(
    'must match the content, and does not date the signature: %s',
    async (name) => {
      const over = async (file: string) => made(await stamp(name, file, ['p'], ['rp']));
      expect((await verify(await over(around('')))).signatures).toMatchObject([
        { reasons: [], level: 'B', provenTime: null },
      ]);
      expect(await codesOf(await over(around('').replace('100', '900')))).toEqual([
        'timestamp-broken',
      ]);
    },
  );
});

describe('wrapping', () => {
  const FORGED = '<part><sum>900</sum></part>';
  let file: string;
  beforeAll(
    async () =>
      void (file = await signed(around(signature(reference('#p', transform(EXCLUSIVE)))))),
  );
  const original = () => /<part[^]*<\/part>/.exec(file)![0];

  it.each<[string, () => string, string]>([
    ['a neighbour', () => file.replace('<part', `${FORGED}$&`), 'content-unsigned'],
    ['text beside it', () => file.replace('<part', '900$&'), 'content-unsigned'],
    [
      'a style sheet',
      () => file.replace('<root', '<?xml-stylesheet href="a"?>$&'),
      'content-unsigned',
    ],
    [
      'a new parent',
      () => file.replace(original(), '<cancelled>$&</cancelled>'),
      'content-unsigned',
    ],
    [
      'the original in an Object',
      () =>
        file
          .replace(original(), FORGED)
          .replace('</ds:Signature>', `<ds:Object>${original()}</ds:Object>$&`),
      'content-unsigned',
    ],
    [
      'an Object of text',
      () => file.replace('</ds:Signature>', '<ds:Object>900</ds:Object>$&'),
      'content-unsigned',
    ],
    ['data in KeyInfo', () => file.replace('</ds:KeyInfo>', `${FORGED}$&`), 'content-unsigned'],
    ['a repeated id', () => file.replace('</root>', '<part id="p"/>$&'), 'signature-malformed'],
    [
      'a second SignedInfo',
      () => file.replace('<ds:KeyInfo', '<ds:SignedInfo/>$&'),
      'signature-malformed',
    ],
    [
      'an empty signature',
      () => file.replace('</root>', `<Signature xmlns="${DSIG}"/>$&`),
      'signature-malformed',
    ],
    ['an HMAC', () => file.replace('ecdsa-sha256', 'hmac-sha256'), 'algorithm-unsupported'],
    [
      'XSLT',
      () =>
        file.replace(
          '</ds:Transforms>',
          `${transform('http://www.w3.org/TR/1999/REC-xslt-19991116')}$&`,
        ),
      'algorithm-unsupported',
    ],
    [
      'a reference to a file',
      () => file.replace('"#p"', `"${import.meta.url}"`),
      'content-missing',
    ],
  ])('with %s is not valid, and hands out no forgery', async (_, forge, code) => {
    expect(await codesOf(forge())).toContain(code);
    const { verdict, contents } = await verify(forge());
    expect(verdict).not.toBe('VALID');
    expect(contents!.map(({ content }) => content).join()).not.toContain('900');
  });

  it('cannot hide text or elements in base64', async () => {
    const objects = '<ds:Object Id="o">QQ==</ds:Object>';
    const enveloping = await signed(
      signature(reference('#o', transform(`${DSIG}base64`)), { objects }),
    );
    expect(await verify(enveloping)).toMatchObject({
      verdict: 'VALID',
      contents: [{ content: Buffer.from('A') }],
    });
    expect(await codesOf(enveloping.replace('>QQ==', '$&Qg=='))).toEqual(['signature-malformed']);
    expect(await codesOf(enveloping.replace('>QQ==', '$&<sum a="900"/>'))).toEqual([
      'content-unsigned',
    ]);
  });

  it('answers any rearrangement with a report or a refusal', async () => {
    const { contents } = await verify(file);
    const pieces = file.split(/(?=<)/);
    const index = fc.nat(pieces.length - 1);
    await fc.assert(
      fc.asyncProperty(index, index, fc.nat(6), fc.boolean(), async (from, to, length, keeps) => {
        const changed = [...pieces];
        changed.splice(
          to,
          0,
          ...(keeps ? changed.slice(from, from + length) : changed.splice(from, length)),
        );
        const report = await verify(changed.join('')).catch((error: Error) => {
          expect(['XmlRejected', 'PdfRejected']).toContain(error.name);
        });
        if (report?.verdict === 'VALID') expect(report.contents).toEqual(contents);
      }),
      { seed: 19, numRuns: 200 },
    );
  });
});

describe('a file is refused', () => {
  const DOCTYPE = '<!--<a>--><!DOCTYPE a [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><a>&b;</a>';
  const many = (count: number, write: (index: number) => string) =>
    Array.from({ length: count }, (_, index) => write(index)).join('');
  it.each([
    ['with a DOCTYPE', () => DOCTYPE, 'doctype-forbidden'],
    [
      'with a DOCTYPE in UTF-16',
      () => Buffer.from(`\ufeff${DOCTYPE}`, 'utf16le'),
      'doctype-forbidden',
    ],
    ['in UTF-7', () => '<?xml version="1.0" encoding="UTF-7"?>+ADw-a/>', 'not-xml'],
    ['with an unknown prefix', () => '<a><b:c/></a>', 'not-xml'],
    ['nested 257 deep', () => '<a>'.repeat(257) + '</a>'.repeat(257), 'too-complex'],
    ['nested 100,000 deep', () => '<a>'.repeat(1e5) + '</a>'.repeat(1e5), 'too-complex'],
    ['with too many elements', () => `<a>${'<b/>'.repeat(3e6)}</a>`, 'too-complex'],
    [
      'with crowded namespaces',
      () => `<a${many(2000, (n) => ` xmlns:n${n}="urn:n"`)}>${'<b/>'.repeat(2000)}</a>`,
      'too-complex',
    ],
    [
      'with a costly XPath',
      () =>
        around(
          '<b/>'.repeat(500) +
            signature(reference('', xpath('count(//*[count(//*[count(//*)])])'))),
        ),
      'too-complex',
    ],
    [
      'with an XPath that reads all the text for each node',
      () =>
        around(
          '<b/>'.repeat(2e4) + 'x'.repeat(1e5) + signature(reference('', xpath("contains(/,'y')"))),
        ),
      'too-complex',
    ],
    [
      'with an XPath that copies the text many times',
      () =>
        around(
          'x'.repeat(1e6) +
            signature(reference('', filter(['union', `/*[concat(/${',/'.repeat(1500)})]`]))),
        ),
      'too-complex',
    ],
    [
      'with many references to comments',
      () =>
        `<a><b Id="b">${'<!---->'.repeat(1e4)}</b>${signature(reference('#b').repeat(2000))}</a>`,
      'too-complex',
    ],
    [
      'with very many unsigned properties',
      () =>
        around(
          signature(reference('#p'), {
            objects: `<ds:Object><QualifyingProperties xmlns="http://uri.etsi.org/01903/v1.3.2#"><UnsignedProperties>
        <UnsignedSignatureProperties>${'<a/>'.repeat(513)}</UnsignedSignatureProperties></UnsignedProperties></QualifyingProperties></ds:Object>`,
          }),
        ),
      'too-complex',
    ],
    [
      'with many references to all of it',
      () => around('x'.repeat(1e5) + signature(reference('').repeat(1000))),
      'too-complex',
    ],
    [
      'whose canonical form explodes',
      () =>
        `<a xmlns:n="urn:${'n'.repeat(5e4)}">${'<n:b/>'.repeat(5e4)}${signature(reference('', transform(EXCLUSIVE)))}</a>`,
      'too-complex',
    ],
  ])('%s', async (_, make, reason) => {
    await expect(verify(make())).rejects.toMatchObject({ name: 'XmlRejected', reason });
    expect((await verify('<a/>')).verdict).toBe('UNSIGNED');
  });
});

const files = formatCorpus('xades');
describe.skipIf(files.length === 0)("other people's XAdES", () => {
  it.each(files)('$file is as labelled', async ({ file, read, signatures, intact, traits }) => {
    const report = await verify(read());
    const entries = report.signatures.filter(({ kind }) => kind === 'signature');
    expect(entries.map((entry) => entry.intact)).toEqual(Array(signatures).fill(intact));
    if (!intact) return expect(report).toMatchObject({ verdict: 'INVALID', contents: [] });
    const counters = report.signatures.filter(({ kind }) => kind === 'countersignature');
    expect(counters.map((entry) => entry.intact)).toEqual(
      traits.includes('countersignature') ? [true] : [],
    );
    expect(entries[0]!.timestampTime === null).toBe(traits.includes('level-B'));
    expect(await codesOf(read())).not.toContain('timestamp-broken');
    // Only this file has an unsigned part: the attribute "URI" of its envelope.
    expect((await codesOf(read())).includes('content-unsigned')).toBe(file.includes('SK_DIT'));
    if (!traits.includes('level-LTA')) return;
    // Only an archive timestamp covers this, so its imprint was computed.
    const changed = read()
      .toString('latin1')
      .replace(/<\/(\w+:)?RevocationValues>/, ' $&');
    expect(await codesOf(Buffer.from(changed, 'latin1'))).toContain('timestamp-broken');
  });
});
