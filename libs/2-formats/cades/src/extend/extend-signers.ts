import {
  type Content,
  type DigestAlgorithm,
  type DocumentAccess,
  type Element,
  enclosedData,
  type ExtendingFile,
  NotQuick,
  Oid,
  readCms,
  readSignerInfo,
  type SignerInfo,
  type TaskContext,
} from '#pki';
import { raiseCades } from '../raise-cades.js';
import { answering, type Pass, replay } from './replay.js';

/** A larger CMS may take longer to read than the event loop can spare. */
const QUICK_BYTES = 2 ** 15;

type Means = Pick<ExtendingFile, 'timestamp' | 'signatureData' | 'timestampData'> & {
  /** The digest of the signed content. */
  digestOf: (algorithm: DigestAlgorithm) => Promise<Buffer>;
};

interface Step {
  cms: Buffer;
  index: number;
  level: ExtendingFile['level'];
  answers: unknown[];
}

type Raised = Pass<{ cms: Buffer; isLast: boolean }>;

/**
 * Takes every signer of a binary CMS to the level.
 *
 * @param document Runs `raiseSigner`, which must then be among the format's tasks. Without it, all
 *   the work is done on the event loop.
 */
export async function extendCadesSigners(
  basic: Buffer,
  { level, timestamp, signatureData, timestampData, digestOf }: Means & Pick<Step, 'level'>,
  document?: DocumentAccess,
): Promise<Buffer> {
  const means: Means = { timestamp, signatureData, timestampData, digestOf };
  let raised = { cms: basic, isLast: false };
  for (let index = 0; !raised.isLast; index++) {
    const step = { cms: raised.cms, index, level };
    raised = await answering(means, (answers) =>
      document ? document.run(raiseSigner, { ...step, answers }) : raise({ ...step, answers }),
    );
  }
  return raised.cms;
}

export function raiseSigner(_: Content, step: Step, { quick }: TaskContext): Promise<Raised> {
  if (quick && step.cms.length > QUICK_BYTES) throw new NotQuick();
  return raise(step);
}

function raise({ cms, index, level, answers }: Step): Promise<Raised> {
  return replay(answers, async (ask) => {
    const read = readCms(cms);
    const infos = withCountersigners(read.signers[index]!);
    const known = enclosedData(read, [...read.signers, ...infos.slice(1)]);
    const signers = read.material.certificates
      .filter((certificate) => infos.some(({ identifies }) => identifies(certificate)))
      .map(({ raw }) => raw);
    const raising = {
      level,
      timestamp: ask<Means['timestamp']>('timestamp'),
      timestampData: ask<Means['timestampData']>('timestampData'),
      digestOf: ask<Means['digestOf']>('digestOf'),
      signatureData: (token: Buffer) =>
        ask<Means['signatureData']>('signatureData')(token, signers, known),
    };
    return {
      cms: await raiseCades(cms, raising, index),
      isLast: index === read.signers.length - 1,
    };
  });
}

function withCountersigners(info: SignerInfo): SignerInfo[] {
  const read = (value: Element): SignerInfo[] => withCountersigners(readSignerInfo({}, value));
  return [info, ...info.unsignedAttribute(Oid.countersignature).flatMap(read)];
}
