import {
  readSignature,
  type Resolve,
  SignatureFault,
  type XmlDocument,
  type XmlElement,
  XmlRejected,
} from '#xml';

/** Data outside the file cannot change with it, so any stand-in will do. */
const ANY_DATA: Resolve = () => Buffer.from('<outside/>');

/**
 * Throws `changes-forbidden` if a signature of `before` covers other bytes in `after`.
 *
 * @param added The one signature that only `after` has, if any.
 */
export function checkStillValid(before: XmlDocument, after: XmlDocument, added?: XmlElement): void {
  const kept = after.signatures.filter((it) => it !== added);
  for (const [index, signature] of before.signatures.entries()) {
    const [was, is] = [signature, kept[index]!].map(coveredState);
    if (was === undefined || was !== is) {
      const fault =
        was === undefined
          ? 'cannot be checked, so a change might break it'
          : 'covers the place that would change, and would break';
      const remedy = added ? ' Use a detached signature instead.' : '';
      throw new XmlRejected(
        'changes-forbidden',
        `${added ? 'An earlier' : 'Another'} signature ${fault}.${remedy}`,
      );
    }
  }
}

function coveredState(element: XmlElement): string | undefined {
  try {
    const { signedBytes, references, manifestReferences, faults } = readSignature(
      element,
      ANY_DATA,
    );
    const inside = [...references, ...manifestReferences].filter(({ outside }) => !outside);
    if (faults.length > 0) return undefined;
    return [signedBytes, ...inside.map(({ digest }) => digest)]
      .map((it) => it.toString('base64'))
      .join();
  } catch (error) {
    if (error instanceof SignatureFault) return undefined;
    throw error;
  }
}
