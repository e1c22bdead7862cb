import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { samplePdf } from '../../../../../test/support/sample-pdfs.js';
import { PdfDocument } from '../document.js';
import { inspectSignatures } from '../inspect/inspect-signatures.js';

const pdf = samplePdf();
const hex = (digits: string) => Buffer.from(digits, 'hex').toString('latin1');
const between = (before: string, after = '') =>
  Buffer.concat([Buffer.from(before, 'latin1'), pdf, Buffer.from(after, 'latin1')]);

const SIGNED_DATA = '06092a864886f70d010702';
const der = between(hex(`30820400${SIGNED_DATA}a0820300`));
const base64 = der.toString('base64').replace(/.{64}/g, '$&\r\n');
const tarHeader = 'a.pdf'.padEnd(100, '\0') + '0000644\0' + '0001750\0'.repeat(2);

describe.each([
  ['signing', (file: Buffer) => new PdfDocument(file)],
  ['verifying', (file: Buffer) => inspectSignatures(file)],
])('%s', (_, open) => {
  it.each([
    ['DER', 'CMS', der],
    ['BER', 'CMS', between(hex(`3080${SIGNED_DATA}a080`))],
    ['timestamped data', 'CMS', between(hex('3080060b2a864886f70d010910011fa080'))],
    ['base64', 'CMS', Buffer.from(base64)],
    ['PEM', 'CMS', Buffer.from(`A note\n-----BEGIN PKCS7-----\n${base64}\n-----END PKCS7-----\n`)],
    ['a stored entry', 'ZIP', between(`PK\x03\x04${'\0'.repeat(26)}a.pdf`, 'PK\x05\x06')],
    ['a member', 'tar', between(tarHeader.padEnd(512, '\0'), '\0'.repeat(1024))],
    ['stored gzip', 'compressed', gzipSync(pdf, { level: 0 })],
    ['a message', 'mail', between('From: a@example.com\r\nMIME-Version: 1.0\r\n\r\n')],
    ['a form part', 'MIME', between('--b\r\nContent-Type: application/pdf\r\n\r\n', '--b--')],
    ['a declared document', 'XML', between('\xef\xbb\xbf<?xml version="1.0"?><a>', '</a>')],
    ['a bare element', 'XML', between('<ds:Object Id="a"><![CDATA[', ']]></ds:Object>\n')],
    ['a string', 'JSON', between('{"payload":"', '"}')],
  ])('does not take %s for a PDF, and names %s', (_, name, file) => {
    expect(() => open(file)).toThrow(
      expect.objectContaining({ reason: 'not-a-pdf', message: expect.stringContaining(name) }),
    );
  });

  it.each([
    '\xef\xbb\xbf\r\n',
    '0\r\n',
    '\0'.repeat(128),
    'HTTP/1.1 200 OK\r\nContent-Type: application/pdf\r\n\r\n',
    '<br />\n<b>Warning</b>: Undefined variable<br />\n',
    '\x1b%-12345X@PJL ENTER LANGUAGE=PDF\r\n',
  ])('takes a PDF after junk %#', (junk) => {
    expect(() => open(between(junk))).not.toThrow();
  });
});
