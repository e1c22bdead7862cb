import type { X509Certificate } from 'node:crypto';
import { materialOf } from '#pki';
import { malformed, type XmlElement } from '#xml';

export const TSL = 'http://uri.etsi.org/02231/v2#';

const ETSI_PREFIX =
  /^http:\/\/uri\.etsi\.org\/TrstSvc\/(Svctype|TrustedList\/(Svcstatus|SvcInfoExt))\/(.*?)\/?$/;

/** Follows names in any namespace, since extensions have several. */
export function below(parent: XmlElement, ...path: string[]): XmlElement[] {
  return path.reduce(
    (found, name) => found.flatMap(({ children }) => children.filter((it) => it.name === name)),
    [parent],
  );
}

export function textsBelow(parent: XmlElement, ...path: string[]): string[] {
  return below(parent, ...path).map(({ text }) => text.trim());
}

/** Of a name in several languages, the English one or else the first. */
export function englishName(names: XmlElement): string {
  const all = names.all('Name');
  const english = all.find((it) => /^en\b/i.test(it.attribute('lang', XML) ?? ''));
  return (english ?? all[0])?.text.trim().replace(/\s+/g, ' ') ?? '';
}

const XML = 'http://www.w3.org/XML/1998/namespace';

export function shortUri(uri: string): string {
  return uri.trim().replace(ETSI_PREFIX, '$3');
}

/** A time without a zone is in UTC, like all of a list's times. */
export function timeIn({ name, text }: XmlElement): Date {
  const [, local, zone = 'Z'] =
    /^(\d{4}-\d\d-\d\dT[\d:.]+)(Z|[+-]\d\d:\d\d)?$/.exec(text.trim()) ?? [];
  const time = new Date(`${local}${zone}`);
  if (Number.isNaN(time.getTime())) throw malformed(`its ${name} is not a time`);
  return time;
}

/** One certificate that cannot be read is left out, and does not cost a country its whole list. */
export function readable(certificates: Buffer[]): X509Certificate[] {
  return materialOf({ certificates, ocspResponses: [], crls: [] }).certificates;
}

export function certificatesBelow(parent: XmlElement, ...path: string[]): X509Certificate[] {
  const texts = textsBelow(
    parent,
    ...path,
    'ServiceDigitalIdentity',
    'DigitalId',
    'X509Certificate',
  );
  return readable(texts.map((text) => Buffer.from(text, 'base64')));
}
