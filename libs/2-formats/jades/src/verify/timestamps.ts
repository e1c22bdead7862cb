import {
  type AnySignature,
  type ArchiveStamp,
  joined,
  type Material,
  type Stamp,
  UnsupportedAlgorithm,
} from '#pki';
import { archiveTail, type Component, stampedText, tokensOf } from '../read/components.js';
import type { JadesSignature } from '../read/jades-signature.js';
import { isObject } from '../read/json.js';

const REFERENCES = ['xRefs', 'rRefs', 'axRefs', 'arRefs'];

interface Placed extends Stamp {
  /** Its index among the components. */
  place: number;
}

export interface Timestamps extends Pick<AnySignature, 'signatureTimestamps' | 'otherTimestamps'> {
  archiveTimestamps: (ArchiveStamp & Placed)[];
}

/**
 * @param data The signed data as timestamps cover it. Without it, those that do are left out.
 * @param materials The validation data in the protected header, and then that of each component.
 */
export function timestampsOf(
  signature: JadesSignature,
  data: Buffer | undefined,
  materials: Material[],
): Timestamps {
  const { components, encodedValue, signed } = signature;
  const stamps = (name: string, covered: (earlier: Component[]) => Buffer): Placed[] =>
    components.flatMap((component, place) => {
      if (component.name !== name) return [];
      function* stamped(): Generator<Buffer> {
        yield covered(components.slice(0, place));
        if (name !== 'sigTst' && isObject(component.written))
          throw new UnsupportedAlgorithm('it does not cover the canonical JSON of RFC 8785');
      }
      return tokensOf(component.value).map((token) => ({ token, stamped, place }));
    });
  const textOf = (earlier: Component[], ...names: string[]): string =>
    stampedText(earlier.filter(({ name }) => names.includes(name)));

  const onValue = [
    ...stamps('sigTst', () => Buffer.from(encodedValue)),
    ...stamps('sigRTst', (earlier) =>
      Buffer.from(`${encodedValue}.${textOf(earlier, 'sigTst', ...REFERENCES)}`),
    ),
  ];
  const archives = data
    ? stamps('arcTst', (earlier) => Buffer.concat([data, archiveTail(signature, earlier)]))
    : [];
  // A timestamp is judged at the time that the chain proves, so the chain must cover it. One that
  // stands beside or after an archive timestamp only has to be intact.
  const isLink = ({ place }: Placed, index: number): boolean =>
    archives[index - 1]?.place !== place;
  const isCovered = ({ place }: Placed): boolean => place < (archives[0]?.place ?? Infinity);
  const onContent = data && signed.adoTst !== undefined ? tokensOf(signed.adoTst) : [];
  return {
    signatureTimestamps: onValue.filter(isCovered),
    archiveTimestamps: archives
      .filter(isLink)
      .map((stamp) => ({ ...stamp, archived: joined(...materials.slice(0, stamp.place + 1)) })),
    otherTimestamps: [
      ...stamps('rfsTst', (earlier) => Buffer.from(textOf(earlier, ...REFERENCES))),
      ...onContent.map((token) => ({ token, stamped: data! })),
      ...onValue.filter((stamp) => !isCovered(stamp)),
      ...archives.filter((stamp, index) => !isLink(stamp, index)),
    ],
  };
}
