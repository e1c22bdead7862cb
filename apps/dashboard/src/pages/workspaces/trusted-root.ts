import { Certificate } from 'pkijs';

const COMMON_NAME = '2.5.4.3';

export interface TrustedRoot {
  /** Its PEM text. */
  id: string;
  name: string;
  /** The rest of its subject. */
  holder: string;
  notAfter?: string;
}

export function trustedRootOf(pem: string): TrustedRoot {
  try {
    const der = Uint8Array.from(atob(pem.replace(/-----.*?-----/g, '')), (c) => c.charCodeAt(0));
    const { subject, notAfter } = Certificate.fromBER(der);
    const attributes = subject.typesAndValues;
    const named = attributes.find(({ type }) => type === COMMON_NAME) ?? attributes.at(-1)!;
    return {
      id: pem,
      name: named.value.getValue(),
      holder: attributes
        .filter((each) => each !== named)
        .map(({ value }) => value.getValue())
        .join(', '),
      notAfter: notAfter.value.toISOString(),
    };
  } catch {
    // The service may accept a certificate that this parser rejects. It must still be possible to
    // remove it.
    return { id: pem, name: 'A certificate that cannot be shown', holder: '' };
  }
}
