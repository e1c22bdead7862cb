import { randomUUID } from 'node:crypto';

const LINE =
  '<a:Line><b:ID>17</b:ID><b:Name>Größe &amp; Co</b:Name><b:Sum unit="EUR">9.95</b:Sum></a:Line>\n';

/** An invoice of small elements, unlike any other. */
export function newInvoice(bytes: number) {
  const lines = LINE.repeat(bytes / Buffer.byteLength(LINE));
  return Buffer.from(
    `<FatturaElettronica xmlns:a="urn:a" xmlns:b="urn:b"><b:ID>${randomUUID()}</b:ID>${lines}</FatturaElettronica>`,
  );
}
